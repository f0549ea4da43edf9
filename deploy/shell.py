"""Every change to the machine goes through here, so that a dry run can print it instead."""

from __future__ import annotations

import os
import shlex
import shutil
import subprocess
from pathlib import Path


class DeployError(Exception):
    """Deployment cannot go on. The message says why."""


def ask(*command: str | Path) -> str | None:
    """The output of a command that changes nothing, or None if it fails."""
    try:
        result = subprocess.run(command, capture_output=True, text=True, stdin=subprocess.DEVNULL)
    except OSError:
        return None
    return result.stdout.strip() if result.returncode == 0 else None


def text_of(path: Path) -> str:
    return path.read_text(errors="surrogateescape") if path.is_file() else ""


class Shell:
    def __init__(self, dry_run: bool) -> None:
        self.dry_run = dry_run

    def succeeds(self, *command: str | Path) -> bool:
        if self._only_say(f"run {shlex.join(map(str, command))}"):
            return True
        environment = {**os.environ, "DEBIAN_FRONTEND": "noninteractive"}
        environment.pop("PYTHONPATH", None)  # The checkout must not stand in for what is installed.
        return subprocess.run(command, env=environment, cwd="/").returncode == 0

    def run(self, *command: str | Path) -> None:
        if not self.succeeds(*command):
            raise DeployError(f"this failed: {shlex.join(map(str, command))}")

    def write(self, path: Path, text: str) -> bool:
        """Replace a file in one step. Returns whether it changed."""
        if path.exists() and text_of(path) == text:
            return False
        if not self._only_say(f"write {path}"):
            path.parent.mkdir(parents=True, exist_ok=True)
            draft = path.with_name(f"{path.name}.new")
            draft.write_text(text, errors="surrogateescape")
            self._commit(draft, path)
        return True

    def link(self, path: Path, target: Path) -> None:
        """Point a symbolic link somewhere else in one step."""
        if not self._only_say(f"link {path} to {target}"):
            draft = path.with_name(f"{path.name}.new")
            draft.unlink(missing_ok=True)
            draft.symlink_to(target)
            self._commit(draft, path)

    def remove(self, path: Path) -> None:
        if not os.path.lexists(path) or self._only_say(f"remove {path}"):
            return
        if path.is_dir() and not path.is_symlink():
            shutil.rmtree(path)
        else:
            path.unlink()

    @staticmethod
    def _commit(draft: Path, path: Path) -> None:
        os.sync()  # All that the new name stands for must be on the card before the name is.
        draft.replace(path)
        os.sync()

    def _only_say(self, action: str) -> bool:
        if self.dry_run:
            print(f"would {action}")
        return self.dry_run
