"""Keeps a driver's stored calibration in step with what a drive learns."""

from calibration.statistics import Levels
from calibration.store import DriverFile
from edge_emotion.config import Config


def driver_file(config: Config, driver: str) -> DriverFile:
    return DriverFile(config.storage.path / "drivers", driver)


class CalibrationKeeper:
    def __init__(self, file: DriverFile) -> None:
        self._file = file
        self._saved: Levels = {}
        self.profile = file.load()  # As it stood before this drive.

    def save(self, learned: Levels) -> None:
        """However often this is called, the drive is stored as one."""
        if learned != self._saved and "eyes_open" in learned:
            self._file.save(self.profile.with_drive(learned))
            self._saved = learned
