"""Reads the ADC in a thread of its own, and keeps trying when it is gone."""

import threading
from collections import deque
from collections.abc import Callable
from contextlib import closing
from typing import Final

from firmware_bridge.adc import I2cBus, open_adc
from firmware_bridge.settings import EdaSettings

RETRY_S: Final = 0.25


class Sampler:
    def __init__(
        self, open_bus: Callable[[], I2cBus], settings: EdaSettings, clock: Callable[[], float]
    ) -> None:
        self._open_bus = open_bus
        self._settings = settings
        self._clock = clock
        self._samples: deque[tuple[float, float]] = deque()
        self._stopping = threading.Event()
        self.problem: str | None = None
        self._thread = threading.Thread(target=self._keep_sampling, name="sampler", daemon=True)
        self._thread.start()

    def take(self) -> list[tuple[float, float]]:
        """Every (time, volts) since the last call."""
        return [self._samples.popleft() for _ in range(len(self._samples))]

    def close(self) -> None:
        self._stopping.set()
        self._thread.join(timeout=1.0)

    def _keep_sampling(self) -> None:
        while not self._stopping.is_set():
            try:
                with closing(self._open_bus()) as bus:
                    self._sample(bus)
            except OSError as error:
                self.problem = f"the {self._settings.adc} does not answer: {error}"
                self._stopping.wait(RETRY_S)

    def _sample(self, bus: I2cBus) -> None:
        adc, period_s = open_adc(bus, self._settings), 1 / self._settings.samples_per_s
        due_t = self._clock()
        while not self._stopping.wait(min(due_t - self._clock(), period_s)):
            volts = adc.read_v()
            now_t = self._clock()
            self._samples.append((now_t, volts))
            self.problem, due_t = None, max(due_t + period_s, now_t - period_s)
