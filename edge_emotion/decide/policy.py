"""The alert policy: signs in, a level and its reason out."""

import math
from typing import Final, NamedTuple

from edge_emotion.decide.drowsiness.signs import Signs
from edge_emotion.decide.settings import AngerSettings, DrowsinessSettings
from edge_emotion.decide.timing import EPSILON_S, blend

ALARM_LINGERS_S: Final = 0.8  # Long enough to be heard by someone whom it has just woken.
WARNING_LINGERS_S: Final = 20.0
ANGER_SMOOTHING_S: Final = 0.7
ANGER_RELEASE_SHARE: Final = 0.7  # Of the threshold.
ANGER_RELEASE_S: Final = 3.0
EDA_RAISED_S: Final = 2.0


class Alert(NamedTuple):
    level: int = 0
    reason: str = ""


class DrowsinessPolicy:
    def __init__(self, settings: DrowsinessSettings) -> None:
        self._settings = settings
        self._alarm = self._warning = Alert()
        self._alarm_t = self._warning_t = self._acknowledged_t = -math.inf

    def acknowledge(self, t: float) -> None:
        """Quiets level 1 for a while. A new microsleep always sounds."""
        if self.judge(t, Signs()).level:
            self._acknowledged_t, self._alarm_t = t, -math.inf

    def is_tired(self, t: float) -> bool:
        """Whether or not the button has quieted the alert."""
        return t - max(self._warning_t, self._alarm_t) < WARNING_LINGERS_S

    def judge(self, t: float, signs: Signs) -> Alert:
        if signs.asleep_s >= self._settings.microsleep_s:
            self._alarm, self._alarm_t = self._sleep_alarm(signs), t
        if t - self._alarm_t < ALARM_LINGERS_S:
            return self._alarm
        if reason := self._fatigue(signs):
            self._warning, self._warning_t = Alert(1, reason), t
        acknowledged = t - self._acknowledged_t < self._settings.acknowledged_s
        warned = t - self._warning_t < WARNING_LINGERS_S
        return self._warning if warned and not acknowledged else Alert()

    def _sleep_alarm(self, signs: Signs) -> Alert:
        level = 3 if signs.asleep_s >= self._settings.sleep_s else 2
        limit_s = self._settings.sleep_s if level == 3 else self._settings.microsleep_s
        reason = f"{'sleep' if level == 3 else 'microsleep'}: eyes closed for {limit_s:g} s"
        if signs.head_dropped:
            reason += ", head dropped"
        return Alert(level, reason + (", then out of view" if signs.out_of_view else ""))

    def _fatigue(self, signs: Signs) -> str | None:
        if signs.perclos is not None and signs.perclos > self._settings.perclos:
            return f"eyes closed for over {self._settings.perclos:.0%} of the last minute"
        if signs.slow_blinks >= self._settings.slow_blinks_per_minute:
            return "repeated slow blinks"
        if signs.yawns >= self._settings.yawns_per_10_minutes:
            return "repeated yawns"
        if signs.nods >= self._settings.nods_per_5_minutes:
            return "repeated nods"
        return None


class AngerPolicy:
    def __init__(self, settings: AngerSettings) -> None:
        self._settings = settings
        self._anger = self._angry_s = self._calm_s = self._raised_s = 0.0
        self._acknowledged_level, self._acknowledged_t = 0, -math.inf
        self._alert = Alert()

    @property
    def face_is_angry(self) -> bool:
        return self._alert.level > 0

    def acknowledge(self, t: float) -> None:
        if self._alert.level:
            self._acknowledged_level, self._acknowledged_t = self._alert.level, t

    def judge(
        self, t: float, elapsed_s: float, anger: float | None, eda_raised: bool | None
    ) -> Alert:
        """`anger` and `eda_raised` are None when the face or the EDA is not usable."""
        self._time_face(elapsed_s, anger)
        self._raised_s = self._raised_s + elapsed_s if eda_raised else 0.0
        angry_s = self._angry_s + EPSILON_S
        if angry_s < self._settings.face_s:
            self._alert = Alert()
        elif self._alert.level == 2 or self._calm_s:
            pass  # An episode keeps its level, so that wavering EDA cannot repeat the chime.
        elif self._raised_s + EPSILON_S >= EDA_RAISED_S:
            self._alert = Alert(2, "angry face with raised skin conductance")
        elif eda_raised is None and angry_s >= self._settings.face_without_eda_s:
            held_s = self._settings.face_without_eda_s
            self._alert = Alert(2, f"angry face for {held_s:g} s, with no usable skin conductance")
        else:
            self._alert = Alert(1, f"angry face for {self._settings.face_s:g} s")
        acknowledged = t - self._acknowledged_t < self._settings.acknowledged_s
        quiet = acknowledged and self._alert.level <= self._acknowledged_level
        return Alert() if quiet else self._alert

    def _time_face(self, elapsed_s: float, anger: float | None) -> None:
        if anger is not None:
            self._anger += (anger - self._anger) * blend(elapsed_s, ANGER_SMOOTHING_S)
        limit = self._settings.angry_face * (ANGER_RELEASE_SHARE if self._alert.level else 1.0)
        if anger is not None and self._anger >= limit:
            self._angry_s, self._calm_s = self._angry_s + elapsed_s, 0.0
            return
        self._calm_s += elapsed_s
        if self._calm_s >= (ANGER_RELEASE_S if self._alert.level else 0.5):
            self._angry_s = 0.0
