"""An I2C bus with an ADS1115 or a Grove Base Hat on it, at register level."""

import errno
import time
from collections.abc import Callable
from typing import Final, Protocol

RESET_CONFIG: Final = 0x8583
RANGES_V: Final = (6.144, 4.096, 2.048, 1.024, 0.512, 0.256, 0.256, 0.256)
CONVERSION_S: Final = 0.004


class Chip(Protocol):
    def read(self, register: int, length: int) -> bytes: ...
    def write(self, register: int, data: bytes) -> None: ...


class FakeAds1115:
    def __init__(self, volts_at: Callable[[int], float], bits: int = 16) -> None:
        """`volts_at` gives a channel's voltage. With 12 bits, this is an ADS1015."""
        self._volts_at = volts_at
        self._unused_bits = 16 - bits
        self._config, self._result = RESET_CONFIG, 0
        self._converting: int | None = None
        self._converted_s = 0.0
        self.browning_out = False

    def write(self, register: int, data: bytes) -> None:
        if register != 1 or len(data) != 2:
            raise OSError(errno.EIO, "only the two-byte configuration is written")
        config = int.from_bytes(data, "big")
        self._config = config & 0x7FFF
        if config & 0x8000 and config & 0x0100:
            channel = (config >> 12 & 7) - 4
            volts = self._volts_at(channel) if channel >= 0 else 0.0
            code = min(max(round(volts / RANGES_V[config >> 9 & 7] * 32768), -32768), 32767)
            self._converting = code >> self._unused_bits << self._unused_bits
            self._converted_s = time.monotonic() + CONVERSION_S

    def read(self, register: int, length: int) -> bytes:
        if self.browning_out:
            self._config, self._result, self._converting = RESET_CONFIG, 0, None
        if self._converting is not None and time.monotonic() >= self._converted_s:
            self._result, self._converting = self._converting, None
            self._config |= 0x8000
        if register == 0:  # While it is busy, this is the old result.
            return self._result.to_bytes(2, "big", signed=True)
        return self._config.to_bytes(2, "big")


class FakeGroveHat:
    def __init__(self, volts_at: Callable[[int], float]) -> None:
        self._volts_at = volts_at

    def write(self, register: int, data: bytes) -> None:
        raise OSError(errno.EIO, "the hat's registers are read-only")

    def read(self, register: int, length: int) -> bytes:
        if register != 0 and not 0x20 <= register <= 0x27:
            raise OSError(errno.EIO, "no such register")
        value = round(1000 * self._volts_at(register - 0x20)) if register else 4
        return value.to_bytes(2, "little")


class FakeBus:
    def __init__(self, chips: dict[int, Chip]) -> None:
        self.chips = chips

    def _chip(self, address: int) -> Chip:
        if (chip := self.chips.get(address)) is None:
            raise OSError(121, "Remote I/O error")
        return chip

    def read_i2c_block_data(self, address: int, register: int, length: int, /) -> list[int]:
        if length > 32:
            raise ValueError("Desired block length over 32 bytes")
        return list(self._chip(address).read(register, length)[:length])

    def write_i2c_block_data(self, address: int, register: int, data: list[int], /) -> None:
        self._chip(address).write(register, bytes(data))

    def read_word_data(self, address: int, register: int, /) -> int:
        return int.from_bytes(self._chip(address).read(register, 2), "little")

    def close(self) -> None:
        """The chips outlive the file handle."""
