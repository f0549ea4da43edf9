"""Puts samples of any rate on one grid, so that later stages need not know the rate."""

import math
from collections.abc import Iterable, Iterator
from typing import Final

from edge_emotion.messages import EdaSample

STEP_S: Final = 0.125
EARLY_S: Final = STEP_S / 100  # Times in files are rounded.
MAX_GAP_S: Final = 1.5
# Kleckner's range for skin, with room at the top for very sweaty palms.
CONTACT_RANGE_US: Final = (0.05, 100.0)


def in_contact(eda_us: float) -> bool:
    return CONTACT_RANGE_US[0] <= eda_us <= CONTACT_RANGE_US[1]


class Grid:
    """Averages fast samples and interpolates slow ones. A break in contact comes out as NaN."""

    def __init__(self) -> None:
        self._slot = 0
        self._start_t = self._end_t = 0.0
        self._sum_us = 0.0
        self._count = 0
        self._previous: tuple[int, float] | None = None

    def steps(self, samples: Iterable[EdaSample]) -> Iterator[EdaSample]:
        lowest_us, highest_us = CONTACT_RANGE_US
        for t, eda_us in samples:
            if not self._start_t <= t < self._end_t:
                if self._count:
                    yield from self._close_slot()
                self._slot = math.floor((t + EARLY_S) / STEP_S)
                self._start_t = self._slot * STEP_S - EARLY_S
                self._end_t = self._start_t + STEP_S
            self._sum_us += eda_us if lowest_us <= eda_us <= highest_us else math.nan
            self._count += 1

    def _close_slot(self) -> Iterator[EdaSample]:
        mean_us = self._sum_us / self._count
        previous_slot, previous_us = self._previous or (self._slot - 1, mean_us)
        slots = self._slot - previous_slot
        self._previous, self._sum_us, self._count = (self._slot, mean_us), 0.0, 0
        if not 0 < slots * STEP_S <= MAX_GAP_S:
            yield self._slot * STEP_S, math.nan
            return
        for step in range(1, slots):
            share = step / slots
            yield (previous_slot + step) * STEP_S, previous_us + share * (mean_us - previous_us)
        yield self._slot * STEP_S, mean_us
