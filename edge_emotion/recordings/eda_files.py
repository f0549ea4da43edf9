"""Opens an EDA file of any known kind."""

import math
from array import array
from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path
from typing import Final, NamedTuple

from edge_emotion.decide.eda.grid import MAX_GAP_S, in_contact
from edge_emotion.errors import InputError
from edge_emotion.recordings import eda_exports
from edge_emotion.recordings.eda_tables import HEADER_LINES, read_table
from edge_emotion.recordings.pictures import require_content

MAX_BYTES: Final = 2_000_000_000
MAX_DURATION_S: Final = 48 * 3600.0
EPOCH_FROM_S: Final = 1e8  # Later times are dates, not seconds from the start.


class EdaRecording(NamedTuple):
    t_s: "array[float]"
    eda_us: "array[float]"


def read_eda(path: Path, offset_s: float = 0.0) -> EdaRecording:
    """Samples on the video's clock. Dated files start at zero; `offset_s` is then added."""
    if (path / "EDA.csv").is_file():
        path = path / "EDA.csv"
    require_content(path)
    if path.stat().st_size > MAX_BYTES:
        raise InputError(f"{path} is over {MAX_BYTES // 10**9} GB, the limit for an EDA file")
    try:
        with path.open(encoding="utf-8-sig", errors="replace") as file:
            head = list(islice(file, HEADER_LINES))
            reader = eda_exports.reader_for(head, path.name) or read_table
            return _collect(reader(head, chain(head, file)), offset_s)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from error
    except InputError as error:
        raise InputError(f"{path}: {error}") from error


def _collect(rows: Iterator[tuple[int, float, float]], offset_s: float) -> EdaRecording:
    recording = EdaRecording(array("d"), array("d"))
    previous_s, zero_s = -math.inf, None
    for line, t_s, eda_us in rows:
        if zero_s is None:
            zero_s = t_s if t_s > EPOCH_FROM_S else 0.0
        if t_s < previous_s:
            raise InputError(f"line {line}: time goes backward; keep one recording, in order")
        if not abs(t_s - zero_s + offset_s) <= MAX_DURATION_S:
            raise InputError(f"line {line}: the time is past the limit of 48 hours from the start")
        previous_s = t_s
        recording.t_s.append(round(t_s - zero_s + offset_s, 6))
        recording.eda_us.append(eda_us)
    _check_plausible(recording)
    return recording


def _check_plausible(recording: EdaRecording) -> None:
    t_s, eda_us = recording
    if all(map(math.isnan, eda_us)):
        raise InputError("it holds no samples")
    if len(t_s) > 2 and min(map(float.__sub__, t_s[1:], t_s)) > MAX_GAP_S:
        raise InputError(
            "its samples are over 1.5 s apart. If the times are milliseconds, use t_ms"
        )
    if len(t_s) > 2 and t_s[0] == t_s[-1]:
        raise InputError("every sample has the same time")
    if not any(map(in_contact, eda_us)) and any(value > 1000 for value in eda_us):
        raise InputError("its values are far too high for microsiemens; check the unit")
