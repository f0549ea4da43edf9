import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from firmware_bridge.adc import open_adc
from firmware_bridge.fakes.i2c import FakeAds1115, FakeBus, FakeGroveHat
from firmware_bridge.front_ends import conductance_us
from firmware_bridge.settings import EdaSettings


@given(st.floats(0, 3.3), st.integers(0, 3), st.sampled_from([("ads1115", 16), ("ads1015", 12)]))
def test_the_ads_reads_its_channel(volts, channel, chip):
    bus = FakeBus({0x48: FakeAds1115(lambda c: volts if c == channel else 9, bits=chip[1])})
    adc = open_adc(bus, EdaSettings(chip[0], channel=channel))
    assert adc.read_v() == pytest.approx(volts, abs=8.2 / 2 ** chip[1])


def test_a_brown_out_is_an_error_and_not_a_zero():
    chip = FakeAds1115(lambda _: 1.0)
    chip.browning_out = True
    with pytest.raises(OSError, match="lost its configuration"):
        open_adc(FakeBus({0x48: chip}), EdaSettings()).read_v()


@pytest.mark.parametrize("address", [0x04, 0x08])
def test_either_grove_hat_is_found(address):
    bus = FakeBus({address: FakeGroveHat(lambda channel: channel / 4)})
    assert open_adc(bus, EdaSettings("grove_hat", channel=6)).read_v() == 1.5


@given(st.integers(10, 500))
def test_the_grove_formula_is_its_makers(reading):
    ohm = 10_000 * (1024 + 2 * reading) / (512 - reading)
    assert conductance_us(3.3 * reading / 1024, EdaSettings(), 0.5) == pytest.approx(1e6 / ohm)


@given(st.floats(0.1, 60))
def test_the_divider_takes_out_its_protective_resistors(eda_us):
    volts = 3.3 * 100e3 / (100e3 + 330e3 + 1e6 / eda_us)
    assert conductance_us(volts, EdaSettings(front_end="divider"), 0.0) == pytest.approx(eda_us)


@pytest.mark.parametrize(
    ("front_end", "unworn", "volts"),
    [
        ("grove_gsr", 0.5, 1.65),
        ("grove_gsr", 0.5, 2),
        ("grove_gsr", 0.5, 0),
        ("divider", 0, 0),
        ("divider", 0, 3.3),
    ],
)
def test_open_shorted_or_unpowered_is_unknown(front_end, unworn, volts):
    assert math.isnan(conductance_us(volts, EdaSettings(front_end=front_end), unworn))
