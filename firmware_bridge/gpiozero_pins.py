"""The Raspberry Pi's pins, through gpiozero."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

import gpiozero

BOUNCE_S = 0.02


class _Output:
    def __init__(self, device: Any) -> None:
        self._device = device
        self.dimmable = isinstance(device, gpiozero.PWMOutputDevice)

    def set(self, duty: float) -> None:
        self._device.value = duty


class GpiozeroPins:
    def __init__(self, factory: Any = None) -> None:
        """Without a factory, gpiozero picks the board's own."""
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

    def on_press(self, position: int, callback: Callable[[], None]) -> None:
        button = gpiozero.Button(
            f"BOARD{position}", bounce_time=BOUNCE_S, pin_factory=self._factory
        )
        button.when_pressed = callback
        self._devices.append(button)

    def close(self) -> None:
        while self._devices:
            self._devices.pop().close()
