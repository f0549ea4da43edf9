"""Runs the networks on each frame, as much as the load allows."""

import math
from collections.abc import Callable
from enum import IntEnum
from typing import Final, NamedTuple

import cv2

from edge_emotion.perceive.apex import ApexSpotter
from edge_emotion.perceive.expression import ExpressionReader
from edge_emotion.perceive.eyes import EyeReader
from edge_emotion.perceive.geometry import cut
from edge_emotion.perceive.head import PoseReader
from edge_emotion.perceive.landmarks import Landmarks
from edge_emotion.perceive.mouth import MouthReader
from edge_emotion.perceive.screening import LampScreen
from edge_emotion.perceive.seat import SeatSide
from edge_emotion.perceive.tracker import FaceTracker
from edge_emotion.schema.observations import Face, Observation
from edge_emotion.schema.pictures import Image
from models_quantized.engine import Network

LARGEST_SHORT_SIDE_PX: Final = 900  # Larger frames are halved: crops from them would alias.


class Shedding(IntEnum):
    """How much work is left out under heat or load."""

    NONE = 0
    SLOW_EXPRESSION = 1
    NO_EXPRESSION = 2
    FEWER_FRAMES = 3  # Applied by the loop, which drops frames.


# An anger alert rests on seconds of evidence, so each of the four views is read once a second.
EXPRESSION_PERIODS_S: Final = {Shedding.NONE: 0.24, Shedding.SLOW_EXPRESSION: 0.49}


class Networks(NamedTuple):
    detector: Network
    landmarks: Network
    eyes: Network
    expression: tuple[Network, ...]  # Empty when anger recognition is off.

    @classmethod
    def load(cls, load: Callable[[str], Network], *, expression: bool) -> "Networks":
        readers = tuple(map(load, ("ghost_vgg", "se_resnext") if expression else ()))
        return cls(load("detector"), load("landmarks"), load("eyes"), readers)


def _reduced(frame: Image) -> Image:
    while min(frame.shape) > LARGEST_SHORT_SIDE_PX:
        frame = cv2.resize(frame, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
    return frame


class Perceiver:
    def __init__(
        self, networks: Networks, seat_side: SeatSide, spotter: ApexSpotter | None = None
    ) -> None:
        self._spotter = spotter
        self._lamp = LampScreen()
        self._tracker = FaceTracker(networks.detector, networks.landmarks, seat_side)
        self._pose, self._eyes, self._mouth = PoseReader(), EyeReader(networks.eyes), MouthReader()
        self._expression = ExpressionReader(networks.expression)
        self.landmarks: Landmarks | None = None  # Of the latest lit frame.

    def perceive(
        self, t: float, frame: Image, shedding: Shedding = Shedding.NONE
    ) -> Observation | None:
        """None for a frame that a strobing lamp left unlit, which says nothing of the driver."""
        frame = _reduced(frame)
        if not self._lamp.is_lit(t, frame):
            return None
        self.landmarks = self._tracker.track(t, frame)
        in_doubt = self._tracker.seat.in_doubt(t)
        if self.landmarks is None:
            return Observation(None, seat_in_doubt=in_doubt)
        square = self._lamp.face = self.landmarks.square
        age_s, period_s = t - self._expression.read_t, EXPRESSION_PERIODS_S.get(shedding, math.nan)
        # The two dearest steps share a frame only when there is no recent expression to go on.
        due = age_s >= period_s + 0.1 * self._tracker.ran_detector
        if due and self._expression.view_count:
            self._expression.read_view(t, frame, square)
        face = self._describe(t, frame, self.landmarks)
        apex = (
            self._spotter.look(t, frame, square, face) if self._spotter and not shedding else None
        )
        return Observation(face, apex, in_doubt)

    def perceive_still(self, frame: Image) -> Observation:
        """One picture, searched thoroughly and read in every view. Use a new Perceiver for each."""
        frame = _reduced(frame)
        self.landmarks = self._tracker.find(frame)
        if self.landmarks is None:
            return Observation(None)
        for _ in range(self._expression.view_count):
            self._expression.read_view(0.0, frame, self.landmarks.square)
        face = self._describe(0.0, frame, self.landmarks)
        return Observation(face, seat_in_doubt=self._tracker.seat.in_doubt(0.0))

    def _describe(self, t: float, frame: Image, landmarks: Landmarks) -> Face:
        square, width_px = landmarks.square, frame.shape[1]
        pose = self._pose.read(t, landmarks)
        eyes = self._eyes.read(t, frame, landmarks, pose)
        mouth = self._mouth.read(t, landmarks, eyes.shut + eyes.lowered if eyes else 0.0)
        gaze_deg = eyes.gaze_deg if eyes else None
        return Face(
            x=square.centre.real / width_px,
            y=square.centre.imag / width_px,
            size=square.side_px / width_px,
            yaw_deg=pose.yaw_deg,
            pitch_deg=pose.pitch_deg,
            roll_deg=pose.roll_deg,
            eyes_closed=eyes.shut if eyes else None,
            lids_lowered=eyes.lowered if eyes else None,
            gaze_yaw_deg=None if gaze_deg is None else gaze_deg.real,
            gaze_pitch_deg=None if gaze_deg is None else gaze_deg.imag,
            mouth_open=mouth.opening,
            mouth_width=mouth.width,
            yawning=mouth.yawning,
            brightness=cv2.mean(cut(frame, square, 4))[0] / 255,
            expression=self._expression.latest(t),
        )
