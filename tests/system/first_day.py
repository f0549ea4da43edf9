"""Run by .ci/board: a user's first day, in order, on a virtual board with the real libraries.

Emulation is slow. Given a DEADLINE, in Unix time, flash.sh installs in a container beforehand, and
only the first two tests are sure to run.
"""

import csv
import json
import os
import subprocess
import time
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import pytest

from tests.system.container import booted_container
from tests.system.emulator import VirtualBoard, booted_board
from tests.system.stand_in import CURRENT, HOST, PROCESS, Laptop, wait_for

DEADLINE_S = int(os.environ.get("DEADLINE", "0"))
lengthy = pytest.mark.skipif(bool(DEADLINE_S), reason="only `make board` has the time")
ADC_ADDRESSES = "/sys/module/i2c_stub/parameters/chip_addr"
BOOT_ID = "cat /proc/sys/kernel/random/boot_id"
CAR = """
camera.device = "/dev/v4l/by-id/usb-Virtual-video-index0"
body.temperature = "mlx90614"
speed.source = "obd"
"""


class Lines(NamedTuple):
    buzzer: str
    button: str
    fault_led: str


def simulated(chip, *offsets):
    folder = f"/sys/devices/platform/gpio-sim.{chip}/gpiochip{chip}"
    return Lines(*(f"{folder}/sim_gpio{offset}" for offset in offsets))


PI, JETSON = simulated(1, 12, 24, 27), simulated(0, 41, 125, 122)


@pytest.fixture(scope="module")
def board(tmp_path_factory):
    return VirtualBoard(tmp_path_factory.mktemp("board"))


@pytest.fixture(scope="module")
def laptop(board, tmp_path_factory):
    laptop = Laptop(tmp_path_factory.mktemp("laptop"), board)
    laptop.append("car.toml", CAR)
    return laptop


@pytest.fixture(scope="module", autouse=True)
def power(board, laptop):
    def prepare():
        if DEADLINE_S:
            with booted_container(board):
                laptop.flash("--config", laptop.checkout / "car.toml")

    with booted_board(board, Path(os.environ["BOARD_IMAGE"]), prepare):
        yield
        print(board.run("sudo journalctl --no-pager --lines=60 --unit=edge-emotion").stdout)


@pytest.fixture
def time_left():
    if DEADLINE_S and time.time() > DEADLINE_S:
        pytest.skip("the time is up")


if_there_is_time = pytest.mark.usefixtures("time_left")


def show(board, clip):
    board(f"echo {clip} | sudo tee /run/clip")


def wait_for_fault(board, name, present=True):
    wait_for(lambda: (state := board.state()).startswith("watching") and (name in state) == present)


def wait_for_log(board, words):
    wait_for(lambda: words in board("sudo journalctl --unit=edge-emotion --boot"))


def wait_for_sight(board):
    def sees():
        state = board.state()
        return state.startswith("watching") and not {"camera", "face", "eyes"} & {*state.split()}

    board("sleep 1.5")  # The monitor reports once a second.
    wait_for(sees)


def assert_a_sleeper_is_woken_and_the_button_quiets(board, lines):
    board(f"echo pull-up | sudo tee {lines.button}/pull")
    wait_for_sight(board)
    # Out of sight the alarm goes on, so only the button can be what ends it.
    board(
        "sudo sh -exs",
        f"""
        if await-line {lines.buzzer} 2; then exit 1; fi
        echo asleep >/run/clip
        await-line {lines.buzzer} 5
        sleep 1.5
        echo empty >/run/clip
        sleep 2
        await-line {lines.buzzer} 2
        echo pull-down >{lines.button}/pull
        sleep 0.2
        echo pull-up >{lines.button}/pull
        sleep 0.5
        if await-line {lines.buzzer} 2; then exit 1; fi
        echo awake >/run/clip
        """.encode(),
    )


def doctors_findings(board):
    report = board.run("cd / && edge-emotion doctor --json").stdout
    assert "busy" not in report, report
    return {finding["part"]: finding for finding in json.loads(report.splitlines()[-1])}


@lengthy
def test_flash_installs_reboots_and_tests(board, laptop):
    output = laptop.flash("--config", laptop.checkout / "car.toml")
    assert "Rebooting" in output
    assert "The service is running" in output
    assert "unchecked buzzer: drove pin 32" in output
    assert board(f"stat -c %U /proc/$({PROCESS})") == "edge-emotion"


def test_a_sleeper_drives_the_buzzer_and_the_button_quiets_it(board):
    assert_a_sleeper_is_woken_and_the_button_quiets(board, PI)


def test_doctor_borrows_the_devices_from_a_folder_that_it_cannot_write(board):
    process, findings = board(PROCESS), doctors_findings(board)
    assert [part for part, finding in findings.items() if finding["passed"] is False] == []
    assert findings["camera"]["detail"] == "12 frames a second"
    # The stub's registers overlap, so the result is 0x2A and the configuration's 0xC3: 1.368 V.
    assert findings["electrodes"]["detail"] == "4.67 uS"
    assert findings["speed"]["detail"] == "80 km/h"
    assert findings["temperature"]["detail"] == "on skin"
    wait_for_sight(board)
    assert board(PROCESS) == process


@if_there_is_time
def test_calibrate_and_profile_borrow_them_too(board):
    process = board(PROCESS)
    obey = "case $line in *'close your eyes'*) echo asleep | sudo tee /run/clip ;; esac"
    calibrate = "edge-emotion calibrate --driver P01"
    said = board(
        f'set -o pipefail; {calibrate} | while read -r line; do echo "$line"; {obey}; done'
    )
    show(board, "awake")
    assert "Stored in" in said
    profile = json.loads(board("edge-emotion profile --seconds 3 --json").splitlines()[-1])
    assert profile["face_share"] > 0.9
    assert profile["latency"]["calls"] == profile["frames"]
    assert {"loop", "camera", "ads1115"} <= set(profile["threads"])
    wait_for_sight(board)
    assert board(PROCESS) == process


@if_there_is_time
def test_the_camera_and_the_adc_go_away_and_return(board):
    process = board(PROCESS)
    board(f"sudo systemctl stop camera; echo 0x49,0x5a | sudo tee {ADC_ADDRESSES}")
    wait_for_fault(board, "camera")
    wait_for_fault(board, "eda")
    board(f"sudo await-line {PI.fault_led} 5")
    wait_for(lambda: "/dev/video0" not in board(f"sudo ls -l /proc/{process}/fd"))
    # What is plugged in now is another kind of camera, as most webcams are.
    board("sudo systemctl set-environment FORMAT=YUYV; sudo systemctl start camera")
    board(f"echo 0x48,0x5a | sudo tee {ADC_ADDRESSES}")
    wait_for_sight(board)
    wait_for_fault(board, "eda", present=False)
    for clip, complaint in (("frozen", "repeats one picture"), ("black", "picture is black")):
        show(board, clip)
        wait_for_log(board, complaint)
        wait_for_fault(board, "camera")
    show(board, "awake")
    wait_for_sight(board)
    assert board(PROCESS) == process


@if_there_is_time
def test_a_trip_is_whole_after_a_power_cut(board, command, tmp_path):
    trip = board("cd /var/lib/edge-emotion/trips && ls *.trip | tail -1")
    log = board("sudo journalctl --unit=edge-emotion --boot --output=short-monotonic")
    started = [line for line in log.splitlines() if line.endswith(": watching")][-1]
    boot = board(BOOT_ID)
    ticking = "while :; do cat /proc/uptime; sleep 0.1; done"
    ssh = ["ssh", "-n", *board.ssh_options, HOST, ticking]
    with subprocess.Popen(ssh, stdout=subprocess.PIPE, text=True) as clock:
        first = clock.stdout.readline()
        board.cut_power()
        wait_for(lambda: board.is_up() and board(BOOT_ID) != boot)
        clock.kill()
        cut_s = float((clock.stdout.readlines() or [first])[-1].split()[0])
    driven_s = cut_s - float(started[1 : started.index("]")])

    wait_for(board.is_watching)
    status, out, _ = command("status", *board.ssh_options, "--json", HOST)
    before = json.loads(out)[HOST]
    assert (status, before["state"]) == (0, "watching")
    assert before["unpulled_trips"] == before["trips"] > 1
    assert command("pull", *board.ssh_options, "--to", tmp_path, HOST)[0] == 0
    assert json.loads(board("edge-emotion status --json"))["board"]["unpulled_trips"] <= 1
    assert command("export", next(tmp_path.rglob(trip)), tmp_path / "records.csv")[0] == 0
    with (tmp_path / "records.csv").open(encoding="utf-8-sig") as file:
        times = [float(row["t"]) for row in csv.DictReader(file)]
    assert times[-1] > driven_s - 2
    assert max(later - t for t, later in pairwise(times)) < 2


@lengthy
def test_an_update_and_a_rollback(board, laptop):
    first = board(CURRENT)
    laptop.append("edge_emotion/__init__.py", "# Release 2.\n")
    laptop.flash()
    assert board(CURRENT) != first
    laptop.flash("--rollback")
    assert board(CURRENT) == first
    assert_a_sleeper_is_woken_and_the_button_quiets(board, PI)


@lengthy
def test_a_phone_joins_the_hotspot(board, laptop):
    board("sudo modprobe mac80211_hwsim radios=2 && sudo systemctl start NetworkManager")
    wait_for(lambda: "wlan0" in board.run("nmcli device").stdout)
    board("sudo nmcli radio wifi off")
    assert "radio is off" in laptop.flash("--hotspot", status=1)
    board("sudo nmcli radio wifi on")
    password = laptop.flash("--hotspot").partition(", password ")[2].partition(":")[0]
    wait_for(lambda: "10.42.0.1" in board("ip address show wlan0"))
    phone = f'network={{\nssid="edge-emotion-board"\npsk="{password}"\n}}\n'
    board("cat >phone.conf && sudo wpa_supplicant -B -i wlan1 -c phone.conf", phone.encode())
    wait_for(lambda: "authorized:\tyes" in board("sudo iw dev wlan0 station dump"))


@if_there_is_time
def test_the_same_on_a_jetsons_pins(board):
    board(
        "sudo sh -es",
        rb"""
        systemctl stop edge-emotion
        printf 'NVIDIA Jetson Orin Nano Developer Kit\0' >/run/device-tree/model
        printf 'nvidia,p3768-0000+p3767-0005\0nvidia,tegra234\0' >/run/device-tree/compatible
        systemctl start edge-emotion
        """,
    )
    assert_a_sleeper_is_woken_and_the_button_quiets(board, JETSON)
    assert doctors_findings(board)["buzzer"]["detail"] == "drove pin 32"
    assert_a_sleeper_is_woken_and_the_button_quiets(board, JETSON)
