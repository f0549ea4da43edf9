"""Runs the decision stages on each tick and writes their conclusion as a record."""

from collections.abc import Callable, Mapping
from typing import Final

from edge_emotion.circumplex import ANGER, EXPRESSIONS
from edge_emotion.decide.baseline import Baseline
from edge_emotion.decide.body.stream import BodyStream
from edge_emotion.decide.drowsiness.closures import ORDINARY_BLINK_S
from edge_emotion.decide.drowsiness.mouth import is_gaping
from edge_emotion.decide.drowsiness.signs import DrowsinessSigns
from edge_emotion.decide.eda.stream import EdaReading, EdaStream
from edge_emotion.decide.fitted import load_fitted
from edge_emotion.decide.fusion import EmotionFilter
from edge_emotion.decide.learned import FusionModel, LearnedFusion, personalised
from edge_emotion.decide.policy import Alert, AngerPolicy, DrowsinessPolicy
from edge_emotion.decide.responses.responder import DriverState, Responder
from edge_emotion.decide.settings import AngerSettings, DrowsinessSettings, ElectrodeSite
from edge_emotion.decide.sight import Sight
from edge_emotion.decide.timing import Pace
from edge_emotion.messages import Alerts, BodyReading, BodySensor, Expression, Face, Record, Tick

SLOW_STEP_S: Final = 0.1
MAX_STEP_S: Final = 0.7  # A longer gap between ticks is not evidence of anything.
MAX_EXPRESSION_AGE_S: Final = 2.0
USABLE_FACE_QUALITY: Final = 0.3
# A sudden rise of the tonic level counts as raised EDA when it is this many of the driver's own
# spreads, within these limits (as shares of the level).
SURGE_SPREADS: Final = 2.0
SURGE_LIMITS: Final = (0.12, 0.25)


def rounded(value: float | None) -> float | None:
    return None if value is None else round(value, 4)


def named_probabilities(expression: Expression) -> dict[str, float]:
    return {
        name: round(probability, 4)
        for name, probability in zip(EXPRESSIONS, expression.probabilities, strict=True)
    }


def face_quality(face: Face) -> float:
    """How far the expression can be trusted: less in profile, and not in a yawn or in sleep."""
    if (face.yawning > 0.5 and is_gaping(face)) or (face.eyes_closed or 0.0) > 0.9:
        return 0.0
    frontal = min(max((60 - abs(face.yaw_deg)) / 30, 0.0), 1.0)
    return frontal * (0.5 if face.eyes_closed is None else 1.0)


class Decider:
    def __init__(
        self,
        drowsiness: DrowsinessSettings,
        anger: AngerSettings,
        baseline: Baseline,
        eda_site: ElectrodeSite | None,
        fusion_model: FusionModel | None,
        body_sensors: tuple[BodySensor, ...],
        responder: Responder | None,
    ) -> None:
        """`eda_site` is None when there is no EDA sensor, whose absence is then not a fault."""
        fitted = load_fitted()
        self._anger_settings = anger
        self.baseline = baseline
        self._sight = Sight()
        self._signs = DrowsinessSigns(drowsiness, baseline, fitted)
        self._eda = EdaStream(eda_site, fitted) if eda_site else None
        self._body = {sensor: BodyStream(sensor, baseline, fitted) for sensor in body_sensors}
        self.body_sensors, self.responder = body_sensors, responder
        self._fusion = EmotionFilter(fitted.face_likelihood)
        self._drowsiness_policy, self._anger_policy = (
            DrowsinessPolicy(drowsiness),
            AngerPolicy(anger),
        )
        self._learned = LearnedFusion(fusion_model) if fusion_model else None
        self.fusion_model, self.has_eda = fusion_model, eda_site is not None
        self.on_fusion_inputs: Callable[[dict[str, float]], None] | None = None  # For `study fit`.
        self._slow_pace = Pace(SLOW_STEP_S)
        self._slow_t: float | None = None
        self._anger_alert = Alert()
        self._emotion: str | None = None

    def decide(self, tick: Tick) -> Record:
        t, events = tick.t, []
        if "acknowledge" in tick.commands:
            self._drowsiness_policy.acknowledge(t)
            self._anger_policy.acknowledge(t)
            self._signs.restart_closure()
            events.append("acknowledged")
        if self._sight.update(t, tick.observation):
            events += self._signs.observe(t, self._sight.face)
        face, signs = self._sight.face, self._signs.at(t)
        drowsiness = self._drowsiness_policy.judge(t, signs)
        eda = EdaReading()
        if self._eda:
            eda = self._eda.update(t, tick.eda, hold_baseline=self._anger_policy.face_is_angry)
        calm = not (drowsiness.level or self._anger_policy.face_is_angry)
        body = {sensor: stream.update(t, tick.body, calm) for sensor, stream in self._body.items()}
        expression = self._fresh_expression(face)
        if self._slow_pace.due(t):
            drowsy = drowsiness.level > 0 or signs.asleep_s > ORDINARY_BLINK_S
            self._slow_step(t, face, expression, eda, body, drowsy)
        alerts = {"anger": self._anger_alert, "drowsiness": drowsiness}
        levels = Alerts(self._anger_alert.level, drowsiness.level)
        response, suggestions = self._respond(tick, levels)
        apex = tick.observation.apex if tick.observation and self._anger_settings.enabled else None
        events += ["eda_response"] * len(eda.response_peaks_t) + ["micro_expression"] * bool(apex)
        lost = ["eda"] * eda.lost + [sensor for sensor, reading in body.items() if reading.lost]
        return Record(
            t=round(t, 4),
            face=face is not None,
            eyes_closed=rounded(self.baseline.eye_closure(face)) if face else None,
            expression=named_probabilities(expression) if expression else None,
            valence=rounded(expression.valence) if expression else None,
            arousal=rounded(expression.arousal) if expression else None,
            eda_us=rounded(eda.eda_us),
            eda_arousal=rounded(eda.arousal),
            emotion=self._emotion,
            alerts=levels,
            events=events + self.baseline.take_events() + suggestions,
            faults=sorted({*tick.faults, *self._sight.faults(t), *lost}),
            reasons={name: alert.reason for name, alert in alerts.items() if alert.level},
            learning=self.baseline.learning,
            perclos=rounded(signs.perclos),
            drowsiness_score=rounded(self._signs.blinks.score),
            eda_tonic_us=rounded(eda.tonic_us),
            eda_phasic_us=rounded(eda.phasic_us),
            eda_artefact=eda.artefact,
            heart_rate_bpm=rounded(body["pulse"].value) if "pulse" in body else None,
            skin_temperature_c=rounded(body["temperature"].value)
            if "temperature" in body
            else None,
            response=response,
            apex=apex,
        )

    def _respond(self, tick: Tick, levels: Alerts) -> tuple[str | None, list[str]]:
        if self.responder is None:
            return None, []
        tired, angry = self._drowsiness_policy.is_tired(tick.t), self._anger_policy.face_is_angry
        driver = DriverState(levels, self._emotion, tired, angry, self._sight.face is not None)
        return self.responder.update(tick.t, driver, "acknowledge" in tick.commands)

    def _fresh_expression(self, face: Face | None) -> Expression | None:
        if face is None or face.expression is None or not self._anger_settings.enabled:
            return None
        return face.expression if face.expression.age_s <= MAX_EXPRESSION_AGE_S else None

    def _slow_step(
        self,
        t: float,
        face: Face | None,
        shown: Expression | None,
        eda: EdaReading,
        body: Mapping[BodySensor, BodyReading],
        drowsy: bool,
    ) -> None:
        """Calibration, fusion and the anger alert, ten times a second."""
        elapsed_s = SLOW_STEP_S if self._slow_t is None else min(t - self._slow_t, MAX_STEP_S)
        self._slow_t = t
        raised = self._eda_raised(eda)
        clean_us = None if eda.artefact else eda.tonic_us
        self.baseline.learn(elapsed_s, face, shown, clean_us, drowsy=drowsy, aroused=bool(raised))
        if not self._anger_settings.enabled:
            return
        expression = self.baseline.relative_expression(shown) if shown else None
        quality = face_quality(face) if face else 0.0
        arousals = [(eda.arousal, eda.quality), *((r.arousal, r.quality) for r in body.values())]
        self._fusion.step(elapsed_s, expression, quality, arousals)
        self._emotion = self._fusion.emotion
        usable = expression if quality >= USABLE_FACE_QUALITY else None
        anger = usable.probabilities[ANGER] if usable else None
        if self._learned or self.on_fusion_inputs:
            inputs = personalised(shown if usable else None, eda.eda_us, self.baseline.levels)
            if self.on_fusion_inputs:
                self.on_fusion_inputs(inputs)
            if self._learned and (belief := self._learned.step(elapsed_s, inputs)):
                self._emotion, anger = (
                    max(belief, key=belief.__getitem__),
                    belief.get("angry", anger),
                )
        self._anger_alert = self._anger_policy.judge(t, elapsed_s, anger, raised)

    def _eda_raised(self, eda: EdaReading) -> bool | None:
        if eda.arousal is None:
            return None
        usual = self.baseline.levels.get("log_eda_us")
        lowest, highest = SURGE_LIMITS
        surge_limit = min(max(SURGE_SPREADS * usual.spread, lowest), highest) if usual else lowest
        return eda.arousal >= self._anger_settings.eda_arousal or eda.surge >= surge_limit
