"""From one body sensor's samples to contact, a value, and arousal against the driver's baseline."""

import math
from collections.abc import Mapping, Sequence
from typing import Final, NamedTuple

from edge_emotion.decide.baseline import Baseline
from edge_emotion.decide.body.pulse import PulseFinder
from edge_emotion.decide.eda.stream import MAX_ARTEFACT_S, MAX_NO_CONTACT_S
from edge_emotion.decide.fitted import Fitted
from edge_emotion.decide.timing import Average
from edge_emotion.messages import BodyReading, BodySensor, Sample

NOW_S: Final = 5.0
SHOWN_S: Final = 10.0  # A value older than this is unknown.
LATELY_S: Final = 180.0


class Measure(NamedTuple):
    name: str
    on_skin: tuple[float, float]
    largest_change: float  # Beyond this share of its level, a change says no more.


MEASURES: Final[dict[BodySensor, Measure]] = {
    "pulse": Measure("heart_rate_bpm", (30.0, 220.0), 0.4),
    "temperature": Measure("skin_temperature_c", (24.0, 42.0), 0.02),
}


class BodyStream:
    def __init__(self, sensor: BodySensor, baseline: Baseline, fitted: Fitted) -> None:
        self._measure, self._baseline = MEASURES[sensor], baseline
        self._arousal_model = fitted.body_arousal[sensor]
        self._finder = PulseFinder() if sensor == "pulse" else None
        self._now, self._lately = Average(NOW_S), Average(LATELY_S)
        self._latest = math.nan
        self._contact_t = self._clean_t = self._worn_since_t = -math.inf
        self._arousal: float | None = None

    def update(self, t: float, body: Mapping[str, Sequence[Sample]], calm: bool) -> BodyReading:
        lowest, highest = self._measure.on_skin
        samples = body.get(self._measure.name, ())
        if self._finder and (wave := body.get("ppg")):
            samples = list(self._finder.rates(wave))
            if math.isfinite(wave[-1][1]):
                self._touch(wave[-1][0])
        for sample_t, value in samples:
            if lowest <= value <= highest:
                self._take(sample_t, value, calm)
        unclean_s = t - self._clean_t
        given_up = min(unclean_s, t - self._worn_since_t) > MAX_ARTEFACT_S
        if given_up or t - self._contact_t > MAX_NO_CONTACT_S:
            return BodyReading(lost=True)
        if unclean_s > MAX_ARTEFACT_S:
            return BodyReading()
        value_now = self._latest if unclean_s <= SHOWN_S else None
        return BodyReading(value_now, self._arousal, 1 - unclean_s / MAX_ARTEFACT_S)

    def features(self) -> list[float]:
        """The change from the driver's rest, and from the last minutes. Time is not among them."""
        now, lately, limit = self._now.value, self._lately.value, self._measure.largest_change
        levels = (self._baseline.centre(self._measure.name, otherwise=lately), lately)
        return [min(max(now / level - 1, -limit), limit) for level in levels]

    def _touch(self, t: float) -> None:
        if t - self._contact_t > MAX_NO_CONTACT_S:
            self._worn_since_t = t
        self._contact_t = max(t, self._contact_t)

    def _take(self, t: float, value: float, calm: bool) -> None:
        elapsed_s = min(max(t - self._clean_t, 0.0), MAX_NO_CONTACT_S)
        self._touch(t)
        self._latest, self._clean_t = value, t
        self._now.add(value, elapsed_s)
        self._lately.add(value, elapsed_s)
        if calm:
            self._baseline.learn_body(self._measure.name, value, elapsed_s)
        self._arousal = self._arousal_model(self.features())[1]
