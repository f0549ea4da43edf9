"""Turns recordings into ticks, as fast as they can be perceived."""

import logging
import math
from array import array
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Final

from edge_emotion.errors import InputError
from edge_emotion.messages import Observation, Tick
from edge_emotion.recordings.eda_files import EdaRecording
from edge_emotion.recordings.pictures import Frames
from edge_emotion.trips.trip import Trip

EDA_ONLY_TICKS_PER_S: Final = 10
log = logging.getLogger(__name__)


def replay_ticks(
    observations: Iterable[tuple[float, Observation | None]], eda: EdaRecording | None
) -> Iterator[Tick]:
    taken, t = 0, 0.0
    for t, observation in observations:
        if eda is None:
            yield Tick(t, observation)
            continue
        first, taken = taken, bisect_right(eda.t_s, t + 1e-9, taken)
        samples = zip(eda.t_s[first:taken], eda.eda_us[first:taken], strict=True)
        yield Tick(t, observation, tuple(samples))
    if eda is not None and not taken:
        log.warning(
            "no EDA was used: it starts at %g s, after the video ends at %.1f s. "
            "If they began together, add --eda-offset=%g",
            *(eda.t_s[0], t, -eda.t_s[0]),
        )


def without_camera(eda: EdaRecording) -> Iterator[tuple[float, None]]:
    count = math.floor(eda.t_s[-1] * EDA_ONLY_TICKS_PER_S + 1e-6) + 1
    return ((index / EDA_ONLY_TICKS_PER_S, None) for index in range(count))


def trip_recording(path: Path) -> tuple[Frames, EdaRecording | None]:
    """The pictures that a trip kept, and its EDA on the same clock."""
    with Trip(path) as trip:
        if next(trip.frames(), None) is None:
            raise InputError(f"{path} holds no pictures; `edge-emotion redecide` needs none")
        eda = EdaRecording(array("d"), array("d"))
        for t, eda_us in (sample for tick in trip.ticks() for sample in tick.eda):
            eda.t_s.append(t)
            eda.eda_us.append(eda_us)

    def frames() -> Frames:
        with Trip(path) as reopened:
            yield from reopened.frames()

    return frames(), eda if eda.t_s else None
