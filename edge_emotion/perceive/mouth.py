"""How open the mouth is, when it can be seen, and whether this is a yawn."""

import math
from operator import itemgetter
from typing import Final, NamedTuple

from edge_emotion.perceive.geometry import LANDMARKS
from edge_emotion.perceive.landmarks import Landmarks, chance

_LIPS: Final = itemgetter(
    *map(LANDMARKS.index, ("upper_lip", "lower_lip", "left_mouth", "right_mouth"))
)
COVER_MEMORY_S: Final = 0.3  # So that one misread frame does not show a mouth through a mask.
# What has only just covered a mouth is seldom a mask. Chosen on validation people.
HAND_LEAN_LOGIT: Final = 5.0
LONGEST_YAWN_S: Final = 8.0  # What stays on the mouth for longer is a mask, or a head on a hand.


class Mouth(NamedTuple):
    opening: float | None  # In face sizes.
    width: float | None
    yawning: float


class MouthReader:
    def __init__(self) -> None:
        self._t = self._seen_t = -math.inf
        self._covered = self._hand = 0.0

    def read(self, t: float, landmarks: Landmarks, lids_down: float) -> Mouth:
        flags, share = landmarks.flags, min(abs(t - self._t) / COVER_MEMORY_S, 1.0)
        self._covered += share * (chance(flags.mouth_covered) - self._covered)
        self._hand += share * (chance(flags.hand_at_mouth + HAND_LEAN_LOGIT) - self._hand)
        self._t = t
        if flags.mouth_covered > 0 or self._covered > 0.5:
            # A hand that comes up to the mouth while the lids go down hides a yawn.
            just_raised = t - self._seen_t < LONGEST_YAWN_S
            return Mouth(None, None, min(self._hand, lids_down) if just_raised else 0.0)
        self._seen_t, side_px = t, landmarks.square.side_px
        upper, lower, left, right = _LIPS(landmarks.points.tolist())
        opening, width = math.dist(upper, lower) / side_px, math.dist(left, right) / side_px
        return Mouth(opening, width, chance(flags.yawn))
