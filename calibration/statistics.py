"""Statistics that a few wild samples cannot move."""

from collections.abc import Sequence

import msgspec
import numpy as np

MAD_TO_DEVIATION = 1.4826


class Level(msgspec.Struct, frozen=True):
    """Where a quantity usually is, and how far it usually strays."""

    centre: float
    spread: float

    @classmethod
    def of(cls, samples: Sequence[float]) -> "Level":
        centre = float(np.median(samples))
        return cls(
            centre, MAD_TO_DEVIATION * float(np.median(np.abs(np.subtract(samples, centre))))
        )


Levels = dict[str, Level]


def pool(drives: Sequence[Levels]) -> Levels:
    """The median level of each quantity over the drives that measured it."""
    pooled = {}
    for name in sorted({name for drive in drives for name in drive}):
        levels = [drive[name] for drive in drives if name in drive]
        centre, spread = np.median([(level.centre, level.spread) for level in levels], axis=0)
        pooled[name] = Level(float(centre), float(spread))
    return pooled


class Learner:
    """Collects samples until it has the amount needed (seconds, blinks), then never changes."""

    def __init__(self, needed: float) -> None:
        self._needed = needed
        self._amount = 0.0
        self._samples: list[dict[str, float]] = []
        self.levels: Levels = {}

    @property
    def progress(self) -> float:
        return min(self._amount / self._needed, 1.0)

    def add(self, sample: dict[str, float], amount: float) -> bool:
        """Returns whether this sample completed the learning."""
        if self.levels:
            return False
        self._samples.append(sample)
        self._amount += amount
        if self._amount < self._needed:
            return False
        self.levels = {name: Level.of([row[name] for row in self._samples]) for name in sample}
        self._samples.clear()
        return True
