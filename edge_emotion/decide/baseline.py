"""What is normal for this driver: when it is learned, and how it corrects each signal.

Each part is learned once, early in a drive, and then stays fixed, so that it cannot follow the
driver into fatigue or anger. Until then the stored drives or the population's values stand in.
"""

import math
from collections import defaultdict
from typing import Final

from calibration.statistics import Learner, Levels, pool
from calibration.store import DriverProfile
from edge_emotion.circumplex import ANGER, EXPRESSIONS
from edge_emotion.decide.fitted import normalised
from edge_emotion.messages import Expression, Face

LEARNING_S: Final = 45.0
POSE_REVIEW_S: Final = 30.0
BLINKS: Final = 30

POPULATION_MOUTH_WIDTH: Final = 0.33
# However a driver's eyes read at rest, shut ones must still count as shut.
MAX_OPEN_LEVEL: Final = 0.5
MIN_CLOSED_LEVEL: Final = 0.85
MAX_OPEN_SAMPLE: Final = 0.75
MAX_STERN_ANGER: Final = 0.8  # Beyond this a face is angry, not stern.
MAX_AFFECT_OFFSET: Final = 0.35
# A change beyond these means that the camera or the seat was moved, or that someone else drives.
POSE_TOLERANCES: Final = {"x": 0.15, "y": 0.12, "size": 0.08, "yaw_deg": 20.0, "pitch_deg": 12.0}
FACE_TOLERANCES: Final = {"mouth_width": 0.06, "eyes_open": 0.3}


def _differ(first: Levels, second: Levels, tolerances: dict[str, float]) -> bool:
    return any(
        abs(first[name].centre - second[name].centre) > tolerance
        for name, tolerance in tolerances.items()
        if name in first and name in second
    )


class Baseline:
    def __init__(self, profile: DriverProfile, *, guided: bool = False) -> None:
        """When guided, the driver was asked to relax, so whatever the face shows is its rest."""
        self._drives = (profile.guided, *profile.drives)
        self._guided = guided
        self._face, self._expression = Learner(LEARNING_S), Learner(LEARNING_S)
        self._blinks, self._eda = Learner(BLINKS), Learner(LEARNING_S)
        self._pose = Learner(POSE_REVIEW_S)
        self._body: dict[str, Learner] = defaultdict(lambda: Learner(LEARNING_S))
        self._events: list[str] = []
        self._calm = True
        self.learned: Levels = {}  # On this drive.
        self.levels = pool(self._drives)

    @property
    def learning(self) -> bool:
        return "eyes_open" not in self.levels

    @property
    def progress(self) -> float:
        return self._face.progress

    @property
    def mouth_width(self) -> float:
        return self.centre("mouth_width", otherwise=POPULATION_MOUTH_WIDTH)

    def centre(self, name: str, otherwise: float) -> float:
        level = self.levels.get(name)
        return otherwise if level is None else level.centre

    def eye_closure(self, face: Face) -> float | None:
        if face.eyes_closed is None:
            return None
        opened = min(self.centre("eyes_open", otherwise=0.0), MAX_OPEN_LEVEL)
        closed = max(self.centre("eyes_shut", otherwise=1.0), MIN_CLOSED_LEVEL)
        return min(max((face.eyes_closed - opened) / (closed - opened), 0.0), 1.0)

    def relative_expression(self, shown: Expression) -> Expression:
        """The expression, with what this driver's resting face shows counted as neutral."""
        shares = [shown.probabilities[0] + 1e-6]
        for name, probability in zip(EXPRESSIONS[1:], shown.probabilities[1:], strict=True):
            level = self.levels.get(name)
            resting = min(level.centre + level.spread, 0.95) if level else 0.0
            shares.append(max(probability - resting, 0.0) / (1 - resting))
            shares[0] += probability - shares[-1]
        valence, arousal = (
            value
            - min(max(self.centre(name, otherwise=0.0), -MAX_AFFECT_OFFSET), MAX_AFFECT_OFFSET)
            for name, value in (("valence", shown.valence), ("arousal", shown.arousal))
        )
        return Expression(tuple(normalised(shares)), valence, arousal, shown.age_s)

    def learn(
        self,
        elapsed_s: float,
        face: Face | None,
        shown: Expression | None,
        eda_us: float | None,
        *,
        drowsy: bool,
        aroused: bool,
    ) -> None:
        self._calm = not drowsy
        if eda_us is not None and not aroused:
            self._add(self._eda, {"log_eda_us": math.log(eda_us)}, elapsed_s)
        if face is None or drowsy:
            return
        if self._pose.add({name: getattr(face, name) for name in POSE_TOLERANCES}, elapsed_s):
            self._review_pose()
        if face.yawning > 0.5:
            return
        if face.eyes_closed is not None and face.eyes_closed < MAX_OPEN_SAMPLE:
            resting = {"eyes_open": face.eyes_closed, "mouth_width": face.mouth_width}
            self._add(self._face, resting, elapsed_s)
        if shown is not None and not self._expression.levels:
            angriest = 0.25 if aroused else MAX_STERN_ANGER
            if self._guided or shown.probabilities[ANGER] < angriest:
                sample = dict(zip(EXPRESSIONS[1:], shown.probabilities[1:], strict=True))
                affect = {"valence": shown.valence, "arousal": shown.arousal}
                self._add(self._expression, sample | affect, elapsed_s)

    def learn_blink(self, measures: dict[str, float], peak: float) -> None:
        if self._calm:
            opened = self.centre("eyes_open", otherwise=0.0)
            closed = self.centre("eyes_shut", otherwise=1.0)
            self._add(self._blinks, measures | {"eyes_shut": opened + peak * (closed - opened)}, 1)

    def learn_body(self, name: str, value: float, elapsed_s: float) -> None:
        self._add(self._body[name], {name: value}, elapsed_s)

    def take_events(self) -> list[str]:
        events, self._events = self._events, []
        return events

    def _add(self, learner: Learner, sample: dict[str, float], amount: float) -> None:
        if not learner.add(sample, amount):
            return
        if _differ(learner.levels, self.levels, FACE_TOLERANCES):
            self._events.append("calibration_mismatch")
            self._drives = ()
        if learner is self._face:
            self._events.append("calibrated")
        self._adopt(learner.levels)

    def _review_pose(self) -> None:
        pose, self._pose = self._pose.levels, Learner(POSE_REVIEW_S)
        moved = _differ(pose, self.levels, POSE_TOLERANCES)
        if moved:
            self._events.append("mounting_moved")
        if moved or "x" not in self.learned:
            self._adopt(pose)

    def _adopt(self, levels: Levels) -> None:
        self.learned = self.learned | levels
        pose = {name: self.learned[name] for name in POSE_TOLERANCES if name in self.learned}
        # Earlier drives outvote one that began tired or angry; only the pose is always today's.
        self.levels = pool([*self._drives, *self._drives, self.learned]) | pose
