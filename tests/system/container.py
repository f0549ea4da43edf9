"""Boots the stand-in under systemd-nspawn: at full speed, but with no devices."""

import os
import signal
import subprocess
from contextlib import contextmanager

from tests.system.stand_in import wait_for

MOCK_PINS = "[Service]\nEnvironment=GPIOZERO_PIN_FACTORY=mock\n"


@contextmanager
def booted_container(pi):
    """`pi` is dressed already. What only a container needs is taken off again afterwards."""
    console = pi.root.with_name("container.log")
    settings = {
        "etc/ssh/sshd_config.d/test.conf": f"ListenAddress 127.0.0.1:{pi.port}\n",
        "etc/systemd/system/edge-emotion.service.d/pins.conf": MOCK_PINS,
    }
    for name, text in settings.items():
        pi.write(name, text)
    with console.open("w") as log:
        # systemd-nspawn exits with 133 when the system inside reboots.
        boot = f"systemd-nspawn -qbD {pi.root} --register=no --keep-unit --console=pipe"
        loop = f"trap : TERM; while {boot} --resolv-conf=copy-host; [ $? = 133 ]; do :; done"
        machine = subprocess.Popen(
            ["sh", "-c", loop],
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
            start_new_session=True,
        )
        try:
            wait_for(lambda: machine.poll() is not None or pi.is_up())
            assert machine.poll() is None, console.read_text()
            yield
        finally:
            if machine.poll() is None:
                os.killpg(machine.pid, signal.SIGTERM)
                machine.wait(120)
    for name in settings:
        (pi.root / name).unlink()
