"""The analogue-to-digital converters, at register level. Every failure is an OSError."""

import errno
import time
from typing import Final, Protocol

from firmware_bridge.settings import EdaSettings


class I2cBus(Protocol):
    """The part of smbus2.SMBus that is used."""

    def read_i2c_block_data(self, address: int, register: int, length: int, /) -> list[int]: ...
    def write_i2c_block_data(self, address: int, register: int, data: list[int], /) -> None: ...
    def read_word_data(self, address: int, register: int, /) -> int: ...
    def enable_pec(self, enable: bool, /) -> None: ...
    def close(self) -> None: ...


class Ads1x15:
    """Converts single-shot: after a brown-out, continuous mode reads zeros without any error."""

    RESULT, CONFIG = 0, 1
    IDLE: Final = 0x8000  # Written, it starts a conversion.
    RANGE_V: Final = 4.096
    CONVERSION_S: Final = 1 / 250
    TIME_OUT_S: Final = 0.1

    def __init__(self, bus: I2cBus, settings: EdaSettings) -> None:
        self._bus = bus
        self._address = settings.address or 0x48
        rate_code = 5 if settings.adc == "ads1115" else 1  # 250 a second on either chip.
        self._config = self.IDLE | (4 + settings.channel) << 12 | 0x0303 | rate_code << 5

    def read_v(self) -> float:
        self._bus.write_i2c_block_data(
            self._address, self.CONFIG, [*self._config.to_bytes(2, "big")]
        )
        deadline_s = time.monotonic() + self.TIME_OUT_S
        time.sleep(self.CONVERSION_S)
        while not int.from_bytes(self._register(self.CONFIG), "big") & self.IDLE:
            if time.monotonic() > deadline_s:
                raise OSError(errno.ETIMEDOUT, "the ADC did not finish converting")
            time.sleep(self.CONVERSION_S / 8)
        result = int.from_bytes(self._register(self.RESULT), "big", signed=True)
        if int.from_bytes(self._register(self.CONFIG), "big") != self._config:
            raise OSError(errno.EIO, "the ADC lost its configuration; check its supply")
        return result * self.RANGE_V / 32768

    def _register(self, register: int) -> bytes:
        return bytes(self._bus.read_i2c_block_data(self._address, register, 2))


class GroveHat:
    ADDRESSES: Final = (0x08, 0x04)  # The MM32 and the STM32 builds.
    MILLIVOLTS: Final = 0x20

    def __init__(self, bus: I2cBus, settings: EdaSettings) -> None:
        self._bus = bus
        self._register = self.MILLIVOLTS + settings.channel
        self._address = settings.address or self._find_address()

    def read_v(self) -> float:
        return self._bus.read_word_data(self._address, self._register) / 1000

    def _find_address(self) -> int:
        try:
            self._bus.read_word_data(self.ADDRESSES[0], 0)
        except OSError:
            return self.ADDRESSES[1]
        return self.ADDRESSES[0]


def open_adc(bus: I2cBus, settings: EdaSettings) -> Ads1x15 | GroveHat:
    return GroveHat(bus, settings) if settings.adc == "grove_hat" else Ads1x15(bus, settings)
