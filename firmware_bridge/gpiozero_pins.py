"""The Raspberry Pi's pins, through gpiozero and lgpio."""

import os
import tempfile
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any, Final

import gpiozero

from firmware_bridge.errors import DeviceError

BOUNCE_S: Final = 0.02
# The header's chip has had the numbers 0, 4 and 11 to 15 on a Pi 5, but always this label.
HEADER_LABELS: Final = ("pinctrl-rp1", "pinctrl-bcm2711", "pinctrl-bcm2835")


@cache
def _lgpio() -> Any:
    """Importing it makes a pipe in the working folder, which may be read-only or the user's."""
    folder = Path.cwd()
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        try:
            return import_module("lgpio")
        finally:
            with suppress(PermissionError):  # As after `sudo -u` in somebody's home.
                os.chdir(folder)


def _header_chip() -> int:
    lgpio = _lgpio()
    for path in Path("/dev").glob("gpiochip*"):
        number = int(path.name.removeprefix("gpiochip"))
        with suppress(lgpio.error):
            handle = lgpio.gpiochip_open(number)
            *_, label = lgpio.gpio_get_chip_info(handle)
            lgpio.gpiochip_close(handle)
            if label in HEADER_LABELS:
                return number
    raise DeviceError("no GPIO chip that this user may open is a Raspberry Pi's header")


def header_factory() -> Any:
    """None leaves the choice to gpiozero, for a user who has named another of its factories."""
    if os.environ.get("GPIOZERO_PIN_FACTORY", "lgpio") != "lgpio":
        return None
    chip = _header_chip()
    return import_module("gpiozero.pins.lgpio").LGPIOFactory(chip)


class _Output:
    def __init__(self, device: Any) -> None:
        self._device = device
        self.dimmable = isinstance(device, gpiozero.PWMOutputDevice)

    def set(self, duty: float) -> None:
        self._device.value = duty


class GpiozeroPins:
    def __init__(self, factory: Any) -> None:
        self._factory = factory
        self._devices: list[Any] = []

    def output(self, position: int, pwm_hz: int | None) -> _Output:
        name, device = f"BOARD{position}", None
        if pwm_hz:
            with suppress(gpiozero.PinPWMUnsupported):
                device = gpiozero.PWMOutputDevice(name, frequency=pwm_hz, pin_factory=self._factory)
        device = device or gpiozero.DigitalOutputDevice(name, pin_factory=self._factory)
        self._devices.append(device)
        return _Output(device)

    def button(self, position: int, on_press: Callable[[], None]) -> Callable[[], bool]:
        # A Button would add a thread that wakes ten times a second, to time long presses.
        button = gpiozero.DigitalInputDevice(
            f"BOARD{position}", pull_up=True, bounce_time=BOUNCE_S, pin_factory=self._factory
        )
        button.when_activated = on_press
        self._devices.append(button)
        return lambda: bool(button.is_active)

    def close(self) -> None:
        while self._devices:
            device = self._devices.pop()
            # gpiozero would leave lgpio calling a closed button, which kills its one thread.
            device.pin.when_changed = None
            device.close()
        if self._factory:  # A closed pin stays claimed, as an input, until its factory closes.
            self._factory.close()
