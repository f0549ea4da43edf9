"""Carries the installer to a board over ssh, and runs it there."""

from __future__ import annotations

import re
import shlex
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from deploy.layout import NAME, UNVERIFIED
from deploy.shell import DeployError
from deploy.wheels import pack

REBOOTING = 75  # The board's exit status when it has scheduled a reboot.
REBOOT_PATIENCE_S = 300.0
BOOT_ID = "cat /proc/sys/kernel/random/boot_id"


class Remote:
    def __init__(self, host: str, ssh_options: list[str], workspace: Path) -> None:
        if not re.fullmatch(r"\w[\w.@:%-]*", host):
            raise DeployError(f"{host!r} is not a host or user@host")
        self._host = host
        # One shared connection, so that a password is asked for once.
        sharing = ("ControlMaster=auto", "ControlPersist=20", f"ControlPath={workspace}/%C")
        options = (*ssh_options, *sharing, "ConnectTimeout=10", "ServerAliveInterval=5")
        self._ssh = ["ssh", *(f"-o{option}" for option in options)]

    def output(self, script: str, payload: bytes = b"", quiet: bool = False) -> str | None:
        errors = subprocess.DEVNULL if quiet else None
        command = [*self._ssh, self._host, script]
        result = subprocess.run(command, input=payload, stdout=subprocess.PIPE, stderr=errors)
        return result.stdout.decode().strip() if result.returncode == 0 else None

    def status(self, script: str) -> int:
        terminal = ["-t"] if sys.stdin.isatty() else []  # For sudo's password.
        return subprocess.run([*self._ssh, *terminal, self._host, script]).returncode


def flash_remote(
    host: str, flags: list[str], pushed: dict[str, Path], ssh_options: list[str]
) -> None:
    """`pushed` holds the files to take along, by the name of their option."""
    with tempfile.TemporaryDirectory(dir="/tmp") as workspace:  # A socket's path must be short.
        remote, archive = Remote(host, ssh_options, Path(workspace)), Path(workspace) / "files.tar"
        pack(archive, pushed)
        unpack = f'd=$(mktemp -d -p /var/tmp) && tar -xmC "$d" && echo "$d" && {BOOT_ID}'
        reply = remote.output(unpack, archive.read_bytes())
        if reply is None:
            raise DeployError("cannot reach it over ssh, or cannot copy the files")
        folder, boot_id = reply.splitlines()[-2:]
        options = [f"--{name}={folder}/edge-emotion/{name}" for name in pushed]
        flash = shlex.join([f"{folder}/edge-emotion/flash.sh", "--from-ssh", *flags, *options])
        sudo = "" if "--dry-run" in flags else '$([ "$(id -u)" = 0 ] || echo sudo) '
        status = remote.status(f"{sudo}sh {flash}; s=$?; rm -rf {shlex.quote(folder)}; exit $s")
        if status == REBOOTING:
            _await_self_test(remote, boot_id)
        elif status:
            raise DeployError("flash.sh failed there")


def _await_self_test(remote: Remote, old_boot_id: str) -> None:
    print("Waiting for the board to come back and test itself", flush=True)
    deadline_s = time.monotonic() + REBOOT_PATIENCE_S
    while remote.output(f"test ! -e {UNVERIFIED} && {BOOT_ID}", quiet=True) in (None, old_boot_id):
        if time.monotonic() > deadline_s:
            raise DeployError("it did not come back within five minutes of rebooting")
        time.sleep(3)
    if remote.status(f"systemctl is-active --quiet {NAME}"):
        raise DeployError(f"the service is not running; see `journalctl -u {NAME}`")
    remote.status(f"{NAME} doctor </dev/null")
    print("The service is running.")
