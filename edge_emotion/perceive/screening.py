"""Screens out the frames that a strobing lamp left unlit."""

import math
from collections import deque
from typing import Final

import cv2

from edge_emotion.perceive.geometry import Square
from edge_emotion.schema.pictures import Image

UNLIT_SHARE: Final = 0.5  # Of the brighter of the two frames before, so lasting darkness passes.
LONGEST_SKIP_S: Final = 0.25  # A head that falls leaves darkness too, and must be looked for.
SEARCHED_SHARE: Final = 0.35  # Of the frame's width: where a face is likeliest, until one is seen.
ROW_STEP: Final = 7  # Odd, since an interlaced camera may light only every other row.


class LampScreen:
    def __init__(self) -> None:
        self._levels: deque[float] = deque(maxlen=2)
        self._lit_t = -math.inf
        self.face: Square | None = None  # Where the driver was last seen.

    def is_lit(self, t: float, frame: Image) -> bool:
        """Judged on the face alone, since the lamp adds little to bright windows."""
        height_px, width_px = frame.shape
        middle = Square(complex(width_px, height_px) / 2, complex(SEARCHED_SHARE * width_px))
        centre, across = self.face or middle
        reach_px = abs(across) / 2
        rows, columns = (
            slice(max(int(at - reach_px), 0), max(int(at + reach_px), 0) + 1)
            for at in (centre.imag, centre.real)
        )
        level = cv2.mean(frame[rows, columns][::ROW_STEP])[0]
        dark = level < UNLIT_SHARE * max(self._levels, default=0.0)
        self._levels.append(level)
        if dark and t - self._lit_t < LONGEST_SKIP_S:
            return False
        self._lit_t = t
        return True
