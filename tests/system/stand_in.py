"""A Debian system dressed as a Pi, reached by ssh on loopback, and a laptop to flash it from."""

import os
import shutil
import socket
import subprocess
import time
from contextlib import contextmanager
from pathlib import Path

from deploy.wheels import pack

PATIENCE_S = 900  # It only keeps a broken test from hanging.
HOST = "pi@127.0.0.1"
CURRENT = "readlink /opt/edge-emotion/current"
PROCESS = "systemctl show --value --property=MainPID edge-emotion"
PI_ONLY_PACKAGES = ("python3-picamera2", "python3-lgpio")
INSTALLED = """
Package: {}
Status: install ok installed
Version: 1
Architecture: all
Maintainer: none
Description: stand-in
"""


def wait_for(condition):
    deadline_s = time.monotonic() + PATIENCE_S
    while not condition():
        assert time.monotonic() < deadline_s
        time.sleep(0.5)


class StandIn:
    def __init__(self, scratch):
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self.port = probe.getsockname()[1]
        self.root, key = scratch / "root", scratch / "key"
        subprocess.run(["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", key], check=True)
        self._public_key = key.with_suffix(".pub").read_text()
        options = (
            *(f"Port={self.port}", f"IdentityFile={key}", "BatchMode=yes", "LogLevel=ERROR"),
            *("StrictHostKeyChecking=no", "UserKnownHostsFile=/dev/null"),
            # The first value given wins, so a slow emulator outlasts the product's own time-outs.
            *("ConnectTimeout=60", "ServerAliveInterval=60"),
        )
        self.ssh_options = [f"-o{option}" for option in options]

    def run(self, script, typed=b"", options=()):
        command = ["ssh", *options, *self.ssh_options, HOST, script]
        result = subprocess.run(
            command,
            input=typed,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            timeout=PATIENCE_S,
        )
        result.stdout = result.stdout.decode().strip()
        return result

    def __call__(self, script, typed=b""):
        result = self.run(script, typed)
        assert result.returncode == 0, result.stdout
        return result.stdout

    def is_up(self):
        return self.run("true", options=["-oConnectTimeout=5"]).returncode == 0

    def state(self):
        """What the service last told systemd."""
        return self.run("systemctl show --value --property=StatusText edge-emotion").stdout

    def is_watching(self):
        return self.state().startswith("watching")

    def write(self, name, text, mode=0o644):
        """Into the system's files, from outside."""
        (self.root / name).parent.mkdir(parents=True, exist_ok=True)
        (self.root / name).write_text(text)
        (self.root / name).chmod(mode)

    @contextmanager
    def dressed(self, image):
        """Mounts a copy of the image at `root`, with the Pi's files and a user."""
        upper, work = self.root.with_name("upper"), self.root.with_name("work")
        for folder in (self.root, upper, work):
            folder.mkdir()
        layers = f"lowerdir={image / 'root'},upperdir={upper},workdir={work}"
        subprocess.run(["mount", "-t", "overlay", "-o", layers, "overlay", self.root], check=True)
        try:
            self._dress()
            yield
        finally:
            subprocess.run(["umount", "--lazy", self.root], check=True)
            shutil.rmtree(upper)

    def _dress(self):
        shutil.copytree(Path(__file__).with_name("virtual_pi"), self.root, dirs_exist_ok=True)
        self.write("home/pi/.ssh/authorized_keys", self._public_key)
        set_up = (
            "useradd --password='*' --shell=/bin/bash pi && chown -R pi /home/pi"
            " && groupadd --system gpio && systemctl --quiet enable parts camera car"
        )
        subprocess.run(["chroot", self.root, "sh", "-c", set_up], check=True)
        # It reaches packages just as this machine does.
        shutil.copy("/etc/ssl/certs/ca-certificates.crt", self.root / "etc/ssl/certs")
        self.write("etc/hosts", Path("/etc/hosts").read_text() + "127.0.1.1 board\n")
        shutil.copytree("/etc/apt/apt.conf.d", self.root / "etc/apt/apt.conf.d", dirs_exist_ok=True)
        with (self.root / "var/lib/dpkg/status").open("a") as status:
            for name in PI_ONLY_PACKAGES:
                status.write(INSTALLED.format(name))
                self.write(f"var/lib/dpkg/info/{name}.list", "")


class Laptop:
    """A copy of the source, which tests edit to make new releases."""

    def __init__(self, folder, board):
        pack(folder / "source.tar", {})
        subprocess.run(["tar", "xf", "source.tar"], cwd=folder, check=True)
        self.checkout, self._board = folder / "edge-emotion", board
        # Its python3 is the machine's own, such as 3.15, and not the one that runs these tests.
        (folder / "python3").symlink_to(os.environ["LAPTOP_PYTHON"])
        self._environment = {**os.environ, "PATH": f"{folder}:{os.environ['PATH']}"}

    def start_flash(self, *words, hosts=(HOST,)):
        return subprocess.Popen(
            [self.checkout / "flash.sh", *self._board.ssh_options, *words, *hosts],
            env=self._environment,
            text=True,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
        )

    def flash(self, *words, status=0, hosts=(HOST,)):
        flashing = self.start_flash(*words, hosts=hosts)
        output, _ = flashing.communicate()
        assert flashing.returncode == status, output
        return output

    def append(self, name, text):
        with (self.checkout / name).open("a") as file:
            file.write(text)
