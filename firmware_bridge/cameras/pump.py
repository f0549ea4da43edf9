"""Drains a camera in a thread of its own, and reopens it whenever it fails or hangs."""

import threading
from collections.abc import Callable
from contextlib import closing
from typing import Any, Final, NamedTuple

from numpy.typing import NDArray

from firmware_bridge.cameras.camera import Camera
from firmware_bridge.cameras.screening import FaceHint, FrameScreen, next_compensation

RETRY_S: Final = 1.0
HUNG_S: Final = 6.0
MAX_READERS: Final = 4  # A reader stuck in the driver cannot be killed, only replaced.
EXPOSURE_PERIOD_S: Final = 0.25


class Frame(NamedTuple):
    t: float
    image: NDArray[Any]


class FramePump:
    def __init__(self, open_camera: Callable[[], Camera], clock: Callable[[], float]) -> None:
        self._open_camera = open_camera
        self._clock = clock
        self._arrived = threading.Condition()
        self._stopping = threading.Event()
        self._newest: Frame | None = None
        self._readers: list[threading.Thread] = []
        self.face: FaceHint | None = None
        self.problem: str | None = None
        self.dropped_frames = 0
        self._start_reader()

    def take(self, time_out_s: float) -> Frame | None:
        """The newest frame not yet taken."""
        if self._clock() - self._alive_t > HUNG_S:
            self.problem = "the camera hangs"
            self._start_reader()
        with self._arrived:
            self._arrived.wait_for(lambda: self._newest is not None, time_out_s)
            frame, self._newest = self._newest, None
        return frame

    def close(self) -> None:
        self._stopping.set()
        self._readers[-1].join(timeout=1.5)

    def _start_reader(self) -> None:
        self._alive_t = self._clock()
        self._readers = [reader for reader in self._readers if reader.is_alive()]
        if len(self._readers) < MAX_READERS:
            self._readers.append(threading.Thread(target=self._keep_reading, daemon=True))
            self._readers[-1].start()

    def _is_wanted(self) -> bool:
        return not self._stopping.is_set() and self._readers[-1] is threading.current_thread()

    def _keep_reading(self) -> None:
        while self._is_wanted():
            try:
                with closing(self._open_camera()) as camera:
                    self._read(camera)
            except Exception as error:  # Camera libraries raise anything; none may end the watch.
                self.problem, self._alive_t = str(error), self._clock()
                self._stopping.wait(RETRY_S)

    def _read(self, camera: Camera) -> None:
        screen, stops, exposed_t = FrameScreen(), 0.0, self._clock()
        while self._is_wanted():
            image, age_s = camera.read()
            t = self._alive_t = self._clock()
            if screen.is_usable(t, image, self.face):
                self.problem = None
                with self._arrived:
                    self.dropped_frames += self._newest is not None
                    self._newest = Frame(t - age_s, image)
                    self._arrived.notify()
            elif screen.black:
                self.problem = "the picture is black: check the lens cap and the infrared lamp"
            if t - exposed_t >= EXPOSURE_PERIOD_S:
                stops, exposed_t = next_compensation(stops, self.face), t
                camera.compensate(stops)
