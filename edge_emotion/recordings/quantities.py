"""The signals that files may hold, and how each is named there."""

import re
from collections.abc import Iterator
from typing import Final, NamedTuple

from edge_emotion.decide.grid import MAX_GAP_S


class Quantity(NamedTuple):
    title: str
    column: re.Pattern[str]  # Matches a name without its underscores. Its group is the unit.
    units: str  # How to name the column, if it must carry a unit.
    max_gap_s: float
    empatica: tuple[str, float] | None = None  # Its file in an E4 export, and the samples a second.


EEG: Final = "eeg"  # Each channel is a signal of its own, named eeg_CHANNEL.
QUANTITIES: Final = {
    "eda_us": Quantity(
        "EDA",
        re.compile(
            r"(?:eda|gsr|sc|scl|(?:skin)?(?:conductance|resistance))"
            r"(us|microsiemens|kohms?|kiloohms?|kω|)"
        ),
        "eda_us or eda_kohm",
        MAX_GAP_S,
        ("EDA", 4.0),
    ),
    "ppg": Quantity("PPG", re.compile(r"(?:ppg|ppgir|bvp|pleth)()"), "", 0.11, ("BVP", 64.0)),
    "heart_rate_bpm": Quantity(
        "heart rate",
        re.compile(r"(?:hr|heartrate|pulse|pulserate|)(bpm|)"),
        "heart_rate_bpm",
        5.0,
        ("HR", 1.0),
    ),
    "skin_temperature_c": Quantity(
        "temperature",
        re.compile(r"(?:skin)?(?:temp|temperature)(?:deg)?(c|celsius|f|fahrenheit|)"),
        "skin_temperature_c or skin_temperature_f",
        5.0,
        ("TEMP", 4.0),
    ),
    EEG: Quantity(
        "EEG", re.compile(r"(?:(?:raw|eeg)?(?:tp9|af7|af8|tp10)(?:uv)?|eeg\w+uv)()"), "", 0.011
    ),
}


class Row(NamedTuple):
    line: int
    t_s: float
    values: list[float]
    tags: tuple[str, ...] = ()  # The cells of the text columns that were asked for.


class SignalRows(NamedTuple):
    names: list[str]
    rows: Iterator[Row]


def quantity_of(name: str) -> Quantity:
    return QUANTITIES[EEG if name.startswith(EEG) else name]
