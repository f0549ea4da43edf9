"""Decides how much work to leave out when the board is hot or cannot keep up."""

from bisect import bisect_right
from typing import Final

from edge_emotion.decide.timing import Average
from edge_emotion.perceive.perceiver import Shedding

HOT_C: Final = (78.0, 82.0, 85.0)  # Each adds a level. A Pi throttles itself from 80.
COOLED_BY_C: Final = 3.0
OVERLOADED, RELAXED = 0.9, 0.45  # Shares of the time spent working.
RAISE_AFTER_S, LOWER_AFTER_S = 3.0, 20.0


class Governor:
    def __init__(self) -> None:
        self._load = Average(1.0, head_start_s=1.0)
        self._t = self._changed_t = 0.0
        self.level = Shedding.NONE

    def update(self, t: float, busy_s: float, temperature_c: float | None) -> None:
        elapsed_s, self._t = max(t - self._t, 1e-3), t
        load = self._load.add(min(busy_s / elapsed_s, 1.0), elapsed_s)
        temperature_c = temperature_c or 0.0
        strained = load > OVERLOADED or bisect_right(HOT_C, temperature_c) > self.level
        at_ease = load < RELAXED and bisect_right(HOT_C, temperature_c + COOLED_BY_C) < self.level
        if strained and self.level < max(Shedding) and t - self._changed_t >= RAISE_AFTER_S:
            self.level, self._changed_t = Shedding(self.level + 1), t
        elif at_ease and t - self._changed_t >= LOWER_AFTER_S:
            self.level, self._changed_t = Shedding(self.level - 1), t
