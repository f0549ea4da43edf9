"""Run by .ci/board: the installer's mishaps, in order, with the real pip and systemd."""

import os
import re
import shutil
import subprocess
import sys
import tarfile
from pathlib import Path

import pytest

from deploy.layout import SOURCE
from tests.system.container import booted_container
from tests.system.stand_in import CURRENT, HOST, PROCESS, Laptop, StandIn, wait_for

USER_DATA = "sudo cat /etc/edge-emotion/config.toml /var/lib/edge-emotion/drivers/p01.json"
FIXTURES = Path(__file__).parents[1] / "fixtures"
FAKE_NMCLI = """#!/bin/sh
case "$*" in
    *device) echo wifi ;;
    *"radio wifi") echo enabled ;;
    "connection add"*) echo "$*" > /tmp/nmcli-added ;;
    *) exit 10 ;;
esac
"""


@pytest.fixture(scope="module")
def pi(tmp_path_factory):
    pi = StandIn(tmp_path_factory.mktemp("pi"))
    with pi.dressed(Path(os.environ["BOARD_IMAGE"])), booted_container(pi):
        yield pi


@pytest.fixture(scope="module")
def laptop(pi, tmp_path_factory):
    return Laptop(tmp_path_factory.mktemp("laptop"), pi)


@pytest.fixture
def flash(laptop):
    return laptop.flash


def test_a_dry_run_changes_nothing(pi, flash):
    assert "would run useradd" in flash("--dry-run")
    assert pi.run("test -e /opt/edge-emotion || id edge-emotion").returncode == 1


def test_install_reboots_and_self_tests(pi, flash):
    output = flash()
    assert "Rebooting" in output
    assert "The service is running" in output
    assert pi.is_watching()
    assert pi(f"stat -c %U /proc/$({PROCESS})") == "edge-emotion"
    assert "dtparam=i2c_arm=on" in pi("cat /boot/firmware/config.txt")
    where = "import cv2, numpy; print(cv2.__file__, numpy.__file__)"
    assert pi(f"/opt/edge-emotion/current/bin/python -c '{where}'").count("/usr/lib/python3/") == 2
    assert pi("systemd-analyze verify /etc/systemd/system/edge-emotion*.service") == ""
    assert pi("find /var/lib/edge-emotion -perm /o=rwx") == ""
    pi("echo '{}' > /var/lib/edge-emotion/drivers/p01.json")


@pytest.mark.parametrize("stopper", ["KILL", "STOP"], ids=["killed", "hung"])
def test_a_dead_monitor_is_silenced_and_restarted(pi, stopper):
    before = pi(PROCESS)
    pi(f"sudo kill -{stopper} {before}")
    wait_for(lambda: pi(PROCESS) not in ("0", before) and pi.is_watching())
    assert "Control process exited" not in pi("sudo journalctl -u edge-emotion")


def test_reinstall_changes_nothing_and_one_bad_host_stops_no_other(pi, flash):
    before = pi(f"{CURRENT}; {USER_DATA}")
    output = flash(hosts=("nobody@127.0.0.1", HOST), status=1)
    assert "failed on 1 of 2: nobody@127.0.0.1" in output
    assert "is running" in output
    assert "Rebooting" not in output
    assert pi(f"{CURRENT}; {USER_DATA}") == before


def test_an_interrupted_upgrade_leaves_the_old_release_running(pi, flash, laptop):
    before, user_data = pi(f"{CURRENT}; {PROCESS}"), pi(USER_DATA)
    laptop.append("edge_emotion/__init__.py", "# Release 2.\n")
    upgrade = laptop.start_flash()
    wait_for(lambda: pi("ls /opt/edge-emotion/releases/*/bin/pip | wc -l") == "2")
    pi("sudo pkill -KILL -f '[-]-from-ssh|[b]in/pip|[e]nsurepip' || true")
    upgrade.communicate()
    assert upgrade.returncode == 1
    assert pi(f"{CURRENT}; {PROCESS}") == before
    flash()
    assert pi("readlink /opt/edge-emotion/previous") == before.split()[0] != pi(CURRENT)
    assert pi(USER_DATA) == user_data


def test_a_release_that_will_not_start_goes_back_by_itself(pi, flash, laptop, tmp_path):
    before = pi(f"{CURRENT}; readlink /opt/edge-emotion/previous; {USER_DATA}")
    laptop.append("edge_emotion/cli/run.py", "raise SystemExit(3)\n")
    (tmp_path / "c.toml").write_text("[pins]\nvolume = 0.5\n")
    assert "went back to what ran before" in flash("--config", tmp_path / "c.toml", status=1)
    assert pi(f"{CURRENT}; readlink /opt/edge-emotion/previous; {USER_DATA}") == before
    assert pi("ls /opt/edge-emotion/releases | wc -l") == "2"
    assert pi.is_watching()
    shutil.copy(SOURCE / "edge_emotion/cli/run.py", laptop.checkout / "edge_emotion/cli")


def test_only_a_valid_configuration_is_pushed(pi, flash, tmp_path):
    (tmp_path / "c.toml").write_text("[pins]\nvolume = 5\n")
    assert "pins.volume" in flash("--config", tmp_path / "c.toml", status=1)
    (tmp_path / "c.toml").write_text("[pins]\nvolume = 0.5\n")
    flash("--config", tmp_path / "c.toml")
    assert "volume = 0.5" in pi("edge-emotion config")


def test_a_model_and_a_hotspot_are_pushed(pi, flash, tmp_path):
    pi.write("usr/local/bin/nmcli", FAKE_NMCLI, 0o755)
    (tmp_path / "bad.json").write_text("{}")
    assert "anger.fusion_model" in flash("--model", tmp_path / "bad.json", status=1)
    output = flash("--model", FIXTURES / "fusion-format-1.json", "--hotspot")
    assert "http://10.42.0.1:8421/#" in output
    assert "wifi.mode ap" in pi("cat /tmp/nmcli-added")
    assert 'fusion_model = "/etc/edge-emotion/fusion-' in pi("edge-emotion config")
    assert (
        "403"
        in pi.run(
            "python3 -c \"import urllib.request as r; r.urlopen('http://127.0.0.1:8421/api/state')\""
        ).stdout
    )
    pi("sudo edge-emotion config page.enabled=false")


def test_rollback(pi, flash):
    previous = pi("readlink /opt/edge-emotion/previous")
    flash("--rollback")
    assert pi(CURRENT) == previous
    assert pi.is_watching()


def test_uninstall_keeps_the_users_data(pi, flash):
    user_data = pi(USER_DATA)
    flash("--uninstall")
    assert pi.run("test -e /opt/edge-emotion || systemctl cat edge-emotion").returncode != 0
    assert pi("cat /boot/firmware/config.txt") == "[cm4]\notg_mode=1"
    assert pi(USER_DATA) == user_data


def test_a_bundle_installs_with_no_network(pi, flash):
    bundle = pi.root / "home/pi/bundle.tar"
    flash("--bundle", bundle, hosts=())
    with tarfile.open(bundle) as archive:
        litert = [name for name in archive.getnames() if "ai_edge_litert" in name]
    assert [name.split("-")[-3] for name in litert] == ["cp310", "cp311", "cp312", "cp313"]
    pi("tar xf bundle.tar")
    # This board is really x86, so it needs its own builds of the compiled wheels.
    wheels = pi.root / "home/pi/edge-emotion/wheels"
    compiled = [
        "==".join(wheel.name.split("-")[:2])
        for wheel in wheels.glob("*aarch64*")
        if re.search(r"-cp311-|-abi3-", wheel.name) and not wheel.name.startswith("opencv")
    ]
    download = ["download", "--quiet", "--no-deps", "--python-version=3.11", f"--dest={wheels}"]
    subprocess.run([sys.executable, "-m", "pip", *download, *compiled], check=True)
    assert "Reboot to finish" in pi("sudo unshare --net edge-emotion/flash.sh --no-reboot")
    assert pi.is_watching()
