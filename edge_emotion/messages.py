"""What passes between the stages. None always means unknown."""

from typing import Literal, NamedTuple

import msgspec

Command = Literal["acknowledge"]
BodySensor = Literal["pulse", "temperature"]
Sample = tuple[float, float]
"""Seconds from the start, and a value (NaN where the sensor gave nothing usable)."""


class Expression(msgspec.Struct, frozen=True):
    probabilities: tuple[float, ...]  # In the order of circumplex.EXPRESSIONS.
    valence: float
    arousal: float
    age_s: float = 0.0


class Face(msgspec.Struct, frozen=True):
    """The driver's face in one frame, before any calibration."""

    x: float  # Of its centre, in frame widths.
    y: float  # In frame widths too, so that distances compare.
    size: float  # The face crop's side, in frame widths.
    yaw_deg: float  # Positive toward the picture's right.
    pitch_deg: float  # Positive downward.
    roll_deg: float
    eyes_closed: float | None  # None when neither eye can be seen.
    mouth_open: float  # Between the lips, in face sizes.
    mouth_width: float  # In face sizes.
    yawning: float
    brightness: float  # Mean grey level, 0 to 1.
    expression: Expression | None


class Apex(msgspec.Struct, frozen=True):
    """The height of a micro-expression."""

    t: float
    strength: float
    region: str


class Observation(msgspec.Struct, frozen=True, omit_defaults=True):
    """One frame was looked at."""

    face: Face | None
    apex: Apex | None = None  # One that has just been confirmed.


class Tick(msgspec.Struct, frozen=True, omit_defaults=True):
    """All that `decide` learns at one instant."""

    t: float
    observation: Observation | None = None  # None when no new frame came.
    eda: tuple[Sample, ...] = ()  # Microsiemens.
    commands: tuple[Command, ...] = ()
    faults: tuple[str, ...] = ()
    body: dict[str, tuple[Sample, ...]] = {}  # ppg, heart_rate_bpm or skin_temperature_c.


class BodyReading(NamedTuple):
    value: float | None = None
    arousal: float | None = None  # Held through short artefacts.
    quality: float = 0.0  # 1 when clean, fading to 0 as an artefact goes on.
    lost: bool = False


class Alerts(msgspec.Struct, frozen=True):
    anger: int = 0
    drowsiness: int = 0


class Record(msgspec.Struct, frozen=True):
    """The monitor's conclusion at one instant. docs/commands.md describes each field."""

    t: float
    face: bool
    eyes_closed: float | None
    expression: dict[str, float] | None
    valence: float | None
    arousal: float | None
    eda_us: float | None
    eda_arousal: float | None
    emotion: str | None
    alerts: Alerts
    events: list[str]
    faults: list[str]
    reasons: dict[str, str]
    learning: bool
    perclos: float | None
    drowsiness_score: float | None
    eda_tonic_us: float | None
    eda_phasic_us: float | None
    eda_artefact: bool | None
    heart_rate_bpm: float | None = None
    skin_temperature_c: float | None = None
    response: str | None = None
    apex: Apex | None = None
