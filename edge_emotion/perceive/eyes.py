"""What the lids do and where the eyes look, from whichever eyes can be seen."""

import math
from typing import Final, NamedTuple

import numpy as np

from edge_emotion.perceive.geometry import Square, cut, standardise
from edge_emotion.perceive.head import HeadPose
from edge_emotion.perceive.landmarks import Landmarks, chance
from edge_emotion.schema.pictures import Image
from models_quantized.engine import Network

CROP_PX: Final = 32
STATES: Final = ("open", "shut", "unseen", "lowered")  # In the order of the network's output.
SMALLEST_EYE_PX: Final = 10.0
# An eye counts in full up to the first of each pair, and not at all from the second.
FAR_EYE_FADES_DEG: Final = (25.0, 50.0)  # It goes behind the nose.
UNSEEN_FADES: Final = (0.3, 0.8)  # The chance that it is hidden.
PROFILE_DEG: Final = 75.0
UNDER_THE_BROW_DEG: Final = 52.0
LEAST_WEIGHT: Final = 0.5  # Of both eyes together.
SLIGHT_CHANCE: Final = 0.1
OLDEST_READING_S: Final = 0.09  # No older than a camera at ten frames a second would give.


class Eyes(NamedTuple):
    shut: float
    lowered: float
    gaze_deg: complex | None  # Right and down, against the camera. Shut eyes have none.


class _Eye(NamedTuple):
    """One pass of the network. The four chances add up to one."""

    t: float
    opened: float
    shut: float
    unseen: float
    lowered: float
    gaze: complex  # Within the head, in radians.

    def stays_open(self, before: "_Eye") -> bool:
        return max(self.unseen, self.shut, before.shut) < SLIGHT_CHANCE


_UNREAD: Final = _Eye(-math.inf, 0.0, 0.0, 1.0, 0.0, 0j)


def _fade(value: float, starts: float, ends: float) -> float:
    return min(max((ends - value) / (ends - starts), 0.0), 1.0)


class EyeReader:
    def __init__(self, network: Network) -> None:
        self._network = network
        self._input = np.empty((1, 1, CROP_PX, CROP_PX), np.float32)
        self._eyes = [_UNREAD, _UNREAD]
        self._turn = 0

    def read(self, t: float, frame: Image, landmarks: Landmarks, pose: HeadPose) -> Eyes | None:
        squares = landmarks.anchors.eye_squares()
        out_of_sight = abs(pose.yaw_deg) > PROFILE_DEG or pose.pitch_deg > UNDER_THE_BROW_DEG
        if out_of_sight or squares[0].side_px < SMALLEST_EYE_PX:
            return None
        # Open eyes take turns. They shut together, so either shows it, and then both are read.
        first, second, before = self._turn, 1 - self._turn, self._eyes[self._turn]
        self._eyes[first], self._turn = self._read_one(t, frame, squares[first]), second
        is_stale = t - self._eyes[second].t >= OLDEST_READING_S
        if is_stale or not self._eyes[first].stays_open(before):
            self._eyes[second] = self._read_one(t, frame, squares[second])
        return self._together(frame, landmarks, squares, pose)

    def _read_one(self, t: float, frame: Image, square: Square) -> _Eye:
        standardise(cut(frame, square, CROP_PX), self._input[0, 0])
        (logits,), (gaze,) = (output.tolist() for output in self._network(self._input))
        opened, shut, unseen, lowered = map(math.exp, logits)
        total = opened + shut + unseen + lowered
        return _Eye(
            t, opened / total, shut / total, unseen / total, lowered / total, complex(*gaze)
        )

    def _together(
        self, frame: Image, landmarks: Landmarks, squares: tuple[Square, Square], pose: HeadPose
    ) -> Eyes | None:
        flags, upright = landmarks.flags, squares[0].across / squares[0].side_px
        turn_deg = math.degrees(
            math.atan2((landmarks.facing / upright).real, landmarks.toward_camera)
        )
        height_px, width_px = frame.shape
        total, log_shut, lowered_share, gaze = 0.0, 0.0, 0.0, 0j
        for eye, covered in enumerate((flags.left_eye_covered, flags.right_eye_covered)):
            _, opened, shut, unseen, lowered, own_gaze = self._eyes[eye]
            seen, centre = opened + shut + lowered, squares[eye].centre
            # Fingers look like lids from close up, so the view of the whole face has its say.
            weight = _fade(max(unseen, chance(covered)), *UNSEEN_FADES)
            weight *= _fade(turn_deg if eye else -turn_deg, *FAR_EYE_FADES_DEG)
            weight *= 0 <= centre.real < width_px and 0 <= centre.imag < height_px
            total += weight
            log_shut += weight * math.log(shut / seen)
            lowered_share += weight * lowered / (lowered + opened)
            gaze += weight * own_gaze
        if total < LEAST_WEIGHT:
            return None
        shut = math.exp(log_shut / total)  # A geometric mean, so that a wink is not sleep.
        gaze_deg = complex(pose.yaw_deg, pose.pitch_deg) + gaze / total * upright * math.degrees(1)
        return Eyes(shut, (1 - shut) * lowered_share / total, gaze_deg if shut < 0.5 else None)
