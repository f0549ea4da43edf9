"""Fits the landmark network to a face whose place is roughly known."""

import math
from typing import Final, NamedTuple

import numpy as np

from edge_emotion.perceive.geometry import FaceAnchors, Points, Square, cut, standardise
from edge_emotion.schema.pictures import Image
from models_quantized.engine import Network

CROP_PX: Final = 64
SMALLEST_FACE_PX: Final = 24.0
HOPELESS_LOGIT: Final = -4.0  # Above this, a better placed crop may yet show a face.
REFIT_MOVE_SIDES: Final = 0.08  # A fit from a crop this far off is repeated.
MOST_PASSES: Final = 4


class Flags(NamedTuple):
    """Logits, in the order of the network's output."""

    face: float
    yawn: float
    mouth_covered: float
    hand_at_mouth: float
    left_eye_covered: float
    right_eye_covered: float


class Landmarks(NamedTuple):
    points: Points
    anchors: FaceAnchors
    square: Square  # The face crop.
    facing: complex  # The vector out of the face: right and down in the frame,
    toward_camera: float  # and its third part.
    flags: Flags


def chance(logit: float) -> float:
    return 0.5 + 0.5 * math.tanh(logit / 2)


class LandmarkFitter:
    def __init__(self, network: Network) -> None:
        self._network = network
        self._input = np.empty((1, 1, CROP_PX, CROP_PX), np.float32)

    def fit(self, frame: Image, guess: Square) -> Landmarks | None:
        """Start from a face crop. How like a face the result is, its flags say."""
        face = guess
        for _ in range(MOST_PASSES):
            crop = face.tracking_square()
            standardise(cut(frame, crop, CROP_PX), self._input[0, 0])
            offsets, facing, logits = self._network(self._input)
            flags = Flags(*logits[0].tolist())
            if not flags.face > HOPELESS_LOGIT:
                return None
            points = crop.to_frame(offsets.reshape(-1, 2))
            anchors = FaceAnchors.from_landmarks(points)
            previous, face = face, anchors.face_square()
            if face.sides_from(previous) < REFIT_MOVE_SIDES:
                break
        height_px, width_px = frame.shape
        inside = 0 <= face.centre.real < width_px and 0 <= face.centre.imag < height_px
        if not inside or not SMALLEST_FACE_PX < face.side_px < 2 * max(frame.shape):
            return None
        right, down, toward_camera = facing[0].tolist()
        sideways = complex(right, down) * crop.across / crop.side_px
        return Landmarks(points, anchors, face, sideways, toward_camera, flags)
