"""The commands that use the devices, each beside a running monitor where that matters."""

import json
import sys
from argparse import Namespace

import pytest
from msgspec.structs import replace

from edge_emotion.cli import calibrate, doctor
from edge_emotion.drivers.keepers import driver_file
from edge_emotion.live import guided_calibration
from edge_emotion.live.trim import load_unworn_share
from edge_emotion.profiling.profiler import Profiler
from firmware_bridge.errors import DeviceError


@pytest.fixture
def examine(rig, capsys, monkeypatch):
    monkeypatch.setattr("edge_emotion.live.doctor.LEAST_FRAMES_PER_S", 0.1)

    def run(**options):
        arguments = Namespace(**{"software": False, "json": False, "resistor": None} | options)
        status = doctor.run(arguments, rig.config, rig.hardware)
        return status, capsys.readouterr().out

    return run


def test_doctor_borrows_the_devices_and_gives_them_back(rig, examine):
    rig.start().until_faults()
    status, report = examine()
    assert status == 0, report
    assert "ok        electrodes: 5.00 uS" in report
    assert "unchecked buzzer" in report
    rig.assert_microsleep_sounds()


def test_doctor_says_what_to_do_about_each_failure(rig, examine):
    rig.camera = "black"
    rig.bus.chips.clear()
    status, report = examine()
    assert status == 1
    assert "FAILED    camera: the picture is black" in report
    assert "i2cdetect" in report


def test_doctor_asks_at_a_terminal(rig, examine, monkeypatch):
    def answer(question):
        if "button" in question:
            rig.pins.press(rig.config.pins.button)
        lit = rig.pins.level(rig.config.pins.anger_led)
        return "n" if lit else "y"

    monkeypatch.setattr("sys.stdin.isatty", lambda: True)
    monkeypatch.setattr("builtins.input", answer)
    status, report = examine()
    assert status == 1
    assert [line for line in report.splitlines() if "FAILED" in line] == [
        "FAILED    anger LED: drove pin 15"
    ]
    assert "ok        button" in report


def test_doctor_gives_json_and_finds_a_latched_button(rig, examine, monkeypatch):
    monkeypatch.setattr("gpiozero.DigitalInputDevice.is_active", True)
    status, report = examine(json=True)
    findings = {finding.pop("part"): finding for finding in json.loads(report)}
    assert status == 1
    assert findings["electrodes"] == {"passed": True, "detail": "5.00 uS", "advice": ""}
    assert findings["buzzer"]["passed"] is None
    assert "1 kilohm" in findings["button"]["advice"]


def test_a_known_resistor_gives_the_eda_scale(rig, examine, monkeypatch):
    monkeypatch.setattr("edge_emotion.live.devices.STEADY_S", 0.3)
    assert examine(resistor=doctor.ohms("200k"))[0] == 0
    status, report = examine(resistor=doctor.ohms("2M"))
    assert (status, "config eda.scale=0.1`" in report) == (1, True)
    rig.config = replace(rig.config, eda=replace(rig.config.eda, scale=0.1))
    assert examine(resistor=doctor.ohms("2000000"))[0] == 0


def test_calibrate_trims_the_sensor_and_stores_the_driver(rig, monkeypatch):
    def follow(instruction, **_):
        rig.eyes_shut = "close your eyes" in instruction
        if "electrodes" in instruction:
            rig.volts = 3.3 * 0.52 if "off" in instruction else 1.4

    monkeypatch.setattr("edge_emotion.decide.baselines.history.History.learning_s", 3.0)
    monkeypatch.setattr("edge_emotion.live.devices.STEADY_S", 0.3)
    monkeypatch.setattr("sys.stdin.isatty", lambda: True)
    monkeypatch.setattr("builtins.input", follow)
    monkeypatch.setattr("builtins.print", follow)
    assert calibrate.run(Namespace(driver="P01"), rig.config, rig.hardware) == 0
    levels = driver_file(rig.config, "P01").load().guided
    assert levels["lids_open"].centre < 0.2 < 0.8 < levels["lids_shut"].centre
    assert load_unworn_share(rig.config) == pytest.approx(0.52, abs=0.001)


def test_a_worn_sensor_is_not_trimmed(rig, monkeypatch):
    monkeypatch.setattr("edge_emotion.live.devices.STEADY_S", 0.3)
    with pytest.raises(DeviceError, match="Take the electrodes off"):
        guided_calibration.trim_front_end(rig.config, rig.hardware)
    assert load_unworn_share(rig.config) == 0.5


def test_profile_times_the_live_camera(rig):
    profile = Profiler(rig.config, rig.hardware).on_camera(4.0)
    assert profile.face_share > 0.9
    assert profile.latency.calls == profile.frames == profile.stages["perceive"].calls
    assert min(profile.threads[name] for name in ("loop", "camera", "ads1115", "chores")) > 0
    assert sum(profile.threads.values()) == pytest.approx(profile.cpu_ms_per_frame, abs=0.01)
    assert not rig.config.storage.trips.exists()


def test_profile_gives_no_latency_without_a_buzzer(rig):
    config = replace(rig.config, pins=replace(rig.config.pins, board="none"))
    assert Profiler(config, rig.hardware).on_camera(2.0).latency is None


def test_run_never_falls_back_to_fake_pins(command, monkeypatch, tmp_path):
    monkeypatch.delenv("GPIOZERO_PIN_FACTORY", raising=False)
    monkeypatch.setitem(sys.modules, "lgpio", None)
    (tmp_path / "car.toml").touch()
    status, _, errors = command("run", "--config", tmp_path / "car.toml")
    assert status == 1
    assert "the LEDs and buzzer cannot be driven" in errors
