"""Tells movement of the electrodes from sweat, which rises within limits and dries slowly."""

import math
from collections import deque
from typing import Final

from edge_emotion.decide.eda.grid import STEP_S
from edge_emotion.decide.timing import Average

MAX_SLOPE_US_PER_S: Final = 10.0  # Kleckner's rule.
MAX_FALL_SHARE_PER_S: Final = 0.3
MAX_RISE_SHARE_PER_S: Final = 0.8
NOISE_MARGIN: Final = 6.0
SMALLEST_JUMP_US: Final = 0.1
WINDOW_STEPS: Final = round(5.0 / STEP_S)


class JumpDetector:
    """Rules that hold at any electrode site. It also estimates the sensor's noise."""

    def __init__(self) -> None:
        self._recent_us: deque[float] = deque(maxlen=3)
        self._bend = Average(20.0)

    @property
    def noise_us(self) -> float:
        return self._bend.value / 2

    def restart(self) -> None:
        self._recent_us.clear()

    def is_jump(self, eda_us: float) -> bool:
        self._recent_us.append(eda_us)
        if len(self._recent_us) < 3:
            return False
        first, middle, last = self._recent_us
        change_us, span_s = last - first, 2 * STEP_S
        share_per_s = MAX_RISE_SHARE_PER_S if change_us > 0 else MAX_FALL_SHARE_PER_S
        limit_us = min(share_per_s * first, MAX_SLOPE_US_PER_S) * span_s
        jumped = abs(change_us) > max(limit_us, NOISE_MARGIN * self.noise_us, SMALLEST_JUMP_US)
        # Capped, so that responses and jumps do not pass for noise.
        self._bend.add(min(abs(first - 2 * middle + last), 3 * self._bend.value + 0.02), STEP_S)
        return jumped


class WristMotion:
    """The shape of the last five seconds, for the model fitted on labelled wrist artefacts."""

    def __init__(self) -> None:
        self._falls, self._rises, self._bends = (
            deque([0.0] * WINDOW_STEPS, maxlen=WINDOW_STEPS) for _ in range(3)
        )
        self._restlessness = Average(30.0)
        self._previous_us: float | None = None
        self._previous_slope = 0.0

    def features(self, eda_us: float) -> list[float]:
        slope = (eda_us - (self._previous_us or eda_us)) / STEP_S / math.sqrt(eda_us + 0.1)
        bend = abs(slope - self._previous_slope)
        self._previous_us, self._previous_slope = eda_us, slope
        self._falls.append(max(-slope, 0.0))
        self._rises.append(max(slope, 0.0))
        self._bends.append(bend)
        sizes = [eda_us, self._restlessness.add(min(bend, 1.0), STEP_S)]
        for window in (self._falls, self._rises, self._bends):
            ordered = sorted(window)
            sizes += ordered[-1], ordered[-3], sum(ordered) / WINDOW_STEPS
        return [math.log(size + 0.01) for size in sizes]
