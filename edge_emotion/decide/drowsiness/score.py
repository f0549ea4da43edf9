"""A slow drowsiness score, from how the last 30 blinks differ from the driver's alert ones."""

from collections import deque
from typing import Any, Final

import numpy as np
from numpy.typing import NDArray

from calibration.statistics import Levels
from edge_emotion.decide.drowsiness.closures import Closure
from edge_emotion.decide.fitted import Softmax

WINDOW_BLINKS: Final = 30
# UTA-RLDD's four measures, in its order. The least spread keeps a regular blinker's z-scores sane.
LEAST_SPREADS: Final = {
    "blinks_per_s": 0.02,
    "blink_amplitude": 0.05,
    "blink_s": 0.04,
    "blink_opening_per_s": 1.0,
}


def window_features(z_scores: NDArray[Any]) -> NDArray[Any]:
    """Summarises [..., blinks, measures]. The z-scores have wild outliers, hence arcsinh."""
    tamed = np.arcsinh(z_scores)
    return np.concatenate([tamed.mean(-2), tamed.std(-2), np.abs(tamed).mean(-2)], axis=-1)


class BlinkHistory:
    def __init__(self, model: Softmax) -> None:
        self._model = model
        self._blinks: deque[list[float]] = deque(maxlen=WINDOW_BLINKS)
        self._count = 0
        self.score: float | None = None

    def add(self, blink: Closure, watched_s: float, habits: Levels) -> dict[str, float]:
        """Update the score, and return this blink's measures."""
        self._count += 1
        end_t = blink.opened_t or blink.seen_t
        opening_per_s = blink.peak / max(end_t - blink.peak_t, 0.03)
        values = [
            self._count / max(watched_s, 1.0),
            blink.peak,
            end_t - blink.start_t,
            opening_per_s,
        ]
        self._blinks.append(values)
        if len(self._blinks) == WINDOW_BLINKS and "blink_s" in habits:
            centres = [habits[name].centre for name in LEAST_SPREADS]
            spreads = [max(habits[name].spread, least) for name, least in LEAST_SPREADS.items()]
            features = window_features((np.array(self._blinks) - centres) / spreads)
            _, low_vigilance, drowsy = self._model(features.tolist())
            self.score = drowsy + low_vigilance / 2
        return dict(zip(LEAST_SPREADS, values, strict=True))
