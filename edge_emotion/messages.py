"""What passes between the stages. None always means unknown."""

from typing import Literal

import msgspec

Command = Literal["acknowledge"]
EdaSample = tuple[float, float]
"""Seconds from the start, and microsiemens (NaN where the sensor gave nothing usable)."""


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


class Observation(msgspec.Struct, frozen=True):
    """One frame was looked at."""

    face: Face | None


class Tick(msgspec.Struct, frozen=True):
    """All that `decide` learns at one instant."""

    t: float
    observation: Observation | None = None  # None when no new frame came.
    eda: tuple[EdaSample, ...] = ()
    commands: tuple[Command, ...] = ()
    faults: tuple[str, ...] = ()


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
