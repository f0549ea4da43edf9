"""Slow work that must never hold up a frame: the disk, and the board's health."""

import logging
import threading
from collections.abc import Callable, Sequence
from typing import Final

from firmware_bridge.board import Board, Health

PERIOD_S: Final = 0.5
HEALTH_EVERY: Final = 4
log = logging.getLogger(__name__)


class Chores:
    def __init__(self, board: Board, writers: Sequence[Callable[[], None]]) -> None:
        """Each writer stores whatever is pending, and raises OSError if it cannot."""
        self._board = board
        self._writers = writers
        self._stopping = threading.Event()
        self.health = Health()
        self.storage_failing = False
        self._thread = threading.Thread(target=self._work, name="chores", daemon=True)
        self._thread.start()

    def close(self) -> None:
        self._stopping.set()
        self._thread.join(timeout=5.0)

    def _work(self) -> None:
        rounds, stopping = 0, False
        while not stopping:
            if rounds % HEALTH_EVERY == 0:
                self.health = self._board.health()
            rounds, stopping = rounds + 1, self._stopping.wait(PERIOD_S)
            self.storage_failing = False in [self._write(writer) for writer in self._writers]

    def _write(self, writer: Callable[[], None]) -> bool:
        try:
            writer()
        except OSError as error:
            if not self.storage_failing:
                log.error("cannot write to storage: %s", error)
            return False
        return True
