"""One small JSON file per driver, which a power cut leaves either old or new."""

import os
import re
from pathlib import Path
from typing import Final, Literal, TypeVar

import msgspec

from calibration.statistics import Levels

DRIVES_KEPT: Final = 7
_DRIVER_NAME: Final = re.compile(r"\w[\w .'-]{0,49}")
Stored = TypeVar("Stored")


class CalibrationError(Exception):
    """A driver's name or stored calibration cannot be used."""


class DriverProfile(msgspec.Struct, frozen=True):
    format_version: Literal[1] = 1
    guided: Levels = {}  # From `calibrate`; it never ages out.
    drives: tuple[Levels, ...] = ()  # Oldest first.

    def with_drive(self, levels: Levels) -> "DriverProfile":
        return DriverProfile(guided=self.guided, drives=(*self.drives, levels)[-DRIVES_KEPT:])


def write_atomically(path: Path, content: bytes, mode: int = 0o640) -> None:
    path.parent.mkdir(mode=0o750, parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.partial")
    partial.unlink(missing_ok=True)
    with partial.open("xb") as file:
        partial.chmod(mode)
        file.write(content)
        file.flush()
        os.fsync(file.fileno())
    rename_durably(partial, path)


def rename_durably(draft: Path, path: Path) -> None:
    draft.replace(path)
    folder = os.open(path.parent, os.O_RDONLY)
    try:
        os.fsync(folder)
    finally:
        os.close(folder)


def load_json(path: Path, kind: type[Stored], advice: str) -> Stored:
    """The defaults, if nothing is stored yet."""
    try:
        return msgspec.json.decode(path.read_bytes(), type=kind)
    except FileNotFoundError:
        return kind()
    except (OSError, msgspec.DecodeError) as error:
        raise CalibrationError(f"{path} cannot be read ({error}). {advice}") from error


def save_json(path: Path, content: object) -> None:
    write_atomically(path, msgspec.json.format(msgspec.json.encode(content)) + b"\n")


class DriverFile:
    def __init__(self, folder: Path, driver: str) -> None:
        if not _DRIVER_NAME.fullmatch(driver):
            raise CalibrationError(
                f"{driver!r} cannot be a driver's name: use up to 50 letters, digits, spaces "
                "and . ' _ -, starting with a letter or digit"
            )
        self.path = folder / f"{driver.casefold()}.json"

    def load(self) -> DriverProfile:
        return load_json(self.path, DriverProfile, "Run `edge-emotion calibrate` to replace it")

    def save(self, profile: DriverProfile) -> None:
        save_json(self.path, profile)
