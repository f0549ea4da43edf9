"""How closed the eyes are, when they can be seen."""

import math
from typing import Final

import numpy as np

from edge_emotion.perceive.geometry import Image, cut, standardise
from edge_emotion.perceive.tracker import Landmarks
from models_quantized.engine import Network

CROP_PX: Final = 32
SMALLEST_EYE_PX: Final = 10.0
# As the head turns through these values of `facing`, the far eye goes behind the nose.
FAR_EYE_FADES: Final = (0.2, 0.4)
UNSEEN_ODDS: Final = 4.0  # Sunglasses read far above this, and passing glare below.
PROFILE_FACING: Final = 0.75


class EyeReader:
    def __init__(self, network: Network) -> None:
        self._network = network
        self._input = np.empty((2, 1, CROP_PX, CROP_PX), np.float32)

    def closure(self, frame: Image, landmarks: Landmarks) -> float | None:
        squares = landmarks.anchors.eye_squares()
        turn = landmarks.facing.real
        if abs(turn) > PROFILE_FACING or squares[0].side_px < SMALLEST_EYE_PX:
            return None
        for square, tensor in zip(squares, self._input, strict=True):
            standardise(cut(frame, square, CROP_PX), tensor[0])
        height_px, width_px = frame.shape
        weighted = total = 0.0
        rows = self._network(self._input)[0].tolist()
        for side, (centre, _), logits in zip((-1, 1), squares, rows, strict=True):
            opened, closed, unseen = map(math.exp, logits)
            in_frame = 0 <= centre.real < width_px and 0 <= centre.imag < height_px
            if in_frame and unseen < UNSEEN_ODDS * (opened + closed):
                starts, ends = FAR_EYE_FADES
                weight = min(max((ends - side * turn) / (ends - starts), 0.0), 1.0)
                weighted += weight * math.log(closed / (opened + closed))
                total += weight
        # A geometric mean, so that one eye behind glare cannot pass for sleep.
        return math.exp(weighted / total) if total >= 0.5 else None
