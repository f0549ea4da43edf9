"""Which board this is, and how it is doing."""

import shutil
import subprocess
from pathlib import Path
from typing import Final, Literal, NamedTuple

UNDER_VOLTAGE_BIT: Final = 0x1
THROTTLED_BITS: Final = 0xE
# The Orin's offline zones have hung readers, so only the processor's is ever opened.
PROCESSOR_ZONES: Final = ("cpu-thermal", "cpu_thermal", "CPU-therm", "x86_pkg_temp")


class Health(NamedTuple):
    """None where the board does not report it."""

    temperature_c: float | None = None
    throttled: bool | None = None
    under_voltage: bool | None = None
    power_w: float | None = None


def _text(path: Path) -> str:
    try:
        return path.read_text(errors="replace").strip("\0\n ")
    except OSError:
        return ""


class Board:
    def __init__(self, root: Path = Path("/")) -> None:
        self._root = root
        self.model = _text(root / "proc/device-tree/model")

    @property
    def family(self) -> Literal["raspberry_pi", "jetson"] | None:
        if "Raspberry Pi" in self.model:
            return "raspberry_pi"
        return "jetson" if "NVIDIA" in self.model or "Jetson" in self.model else None

    @property
    def header_i2c_bus(self) -> int:
        return 7 if "Orin" in self.model else 1

    def health(self) -> Health:
        flags = self._throttle_flags()
        return Health(
            self._temperature_c(),
            None if flags is None else bool(flags & THROTTLED_BITS),
            None if flags is None else bool(flags & UNDER_VOLTAGE_BIT),
            self._power_w(),
        )

    def _temperature_c(self) -> float | None:
        for zone in sorted(self._root.glob("sys/class/thermal/thermal_zone*")):
            if _text(zone / "type") in PROCESSOR_ZONES and (reading := _text(zone / "temp")):
                return int(reading) / 1000
        return None

    def _throttle_flags(self) -> int | None:
        if self.family != "raspberry_pi" or not shutil.which("vcgencmd"):
            return None
        try:
            reply = subprocess.check_output(["vcgencmd", "get_throttled"], text=True, timeout=2)
            return int(reply.partition("=")[2], 16)
        except (subprocess.SubprocessError, OSError, ValueError):
            return None

    def _power_w(self) -> float | None:
        for label in self._root.glob("sys/class/hwmon/hwmon*/in1_label"):
            millivolts = _text(label.with_name("in1_input"))
            milliamps = _text(label.with_name("curr1_input"))
            if _text(label) == "VDD_IN" and millivolts and milliamps:
                return int(millivolts) * int(milliamps) / 1e6
        return None
