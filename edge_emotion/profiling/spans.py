"""Times named stages, and reports them as percentiles or as a trace."""

import time
from array import array
from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import ParamSpec, TypeVar

import msgspec
import numpy as np

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")


class Spread(msgspec.Struct, frozen=True):
    calls: int
    mean_ms: float
    median_ms: float
    p95_ms: float
    p99_ms: float

    @classmethod
    def of(cls, seconds: Sequence[float]) -> "Spread":
        figures = 1000 * np.append(np.mean(seconds), np.percentile(seconds, (50, 95, 99)))
        return cls(len(seconds), *figures.round(3).tolist())


class Spans:
    def __init__(self) -> None:
        self._times: dict[str, array[float]] = defaultdict(lambda: array("d"))  # Start, length.

    def timed(self, name: str, work: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
        def run(*args: Arguments.args, **kwargs: Arguments.kwargs) -> Result:
            start_s = time.perf_counter()
            result = work(*args, **kwargs)
            self._times[name].extend((start_s, time.perf_counter() - start_s))
            return result

        return run

    def spreads(self) -> dict[str, Spread]:
        return {name: Spread.of(times[1::2]) for name, times in sorted(self._times.items())}

    def trace(self) -> bytes:
        """In the Trace Event format, which Perfetto opens."""
        events = [
            {
                "name": name,
                "ph": "X",
                "pid": 1,
                "tid": 1,
                "ts": start_s * 1e6,
                "dur": length_s * 1e6,
            }
            for name, times in self._times.items()
            for start_s, length_s in zip(times[::2], times[1::2], strict=True)
        ]
        return msgspec.json.encode({"traceEvents": events, "displayTimeUnit": "ms"})
