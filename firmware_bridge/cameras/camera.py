"""What every camera offers."""

from typing import Any, NamedTuple, Protocol

from numpy.typing import NDArray


class Capture(NamedTuple):
    image: NDArray[Any]  # Grey.
    age_s: float = 0.0  # Since the exposure, where the sensor says.


class Camera(Protocol):
    def read(self) -> Capture:
        """Wait for the next frame. Raises DeviceError when none comes."""

    def compensate(self, stops: float) -> None:
        """Expose this much more than the camera's own metering would, if it allows that."""

    def close(self) -> None: ...
