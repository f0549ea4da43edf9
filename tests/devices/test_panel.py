from contextlib import closing

import pytest
from gpiozero.pins.mock import MockFactory

from firmware_bridge.board import Board
from firmware_bridge.errors import DeviceError
from firmware_bridge.fakes.pins import MockPins
from firmware_bridge.gpiozero_pins import GpiozeroPins
from firmware_bridge.jetson_pins import JetsonPins
from firmware_bridge.panel import Panel
from firmware_bridge.settings import PinSettings
from tests.support.libraries import FakeJetsonGpio

PASSIVE = PinSettings(buzzer_kind="passive", volume=0.5, brightness=0.4)
POSITIONS = (11, 13, 15, 16, 32)


def test_the_pi_dims_and_ends_dark():
    pins = MockPins()
    with closing(Panel(pins, PASSIVE)) as panel:
        panel.show([1, 0, 0.5, 0, 1])
        assert [pins.level(position) for position in POSITIONS] == [0.4, 0, 0.2, 0, 0.25]
        assert pins.factory.pin("BOARD32").frequency == 2700
        pins.press(18)
        assert [panel.take_presses(), panel.take_presses()] == [1, 0]
    assert not any(pins.level(position) for position in POSITIONS)


def test_pins_without_pwm_switch():
    factory = MockFactory()
    factory.reset()
    with closing(Panel(GpiozeroPins(factory), PinSettings(brightness=0.1))) as panel:
        panel.show([1, 0, 0.1, 0, 0.25])
        assert [factory.pin(f"BOARD{p}").state for p in POSITIONS] == [1, 0, 0, 0, 1]


def test_the_jetson_dims_only_its_pwm_pins_and_ends_dark():
    gpio = FakeJetsonGpio()
    with closing(Panel(JetsonPins(gpio, (15, 32)), PASSIVE)) as panel:
        panel.show([1, 0, 0.5, 0, 1])
        assert [gpio.levels[position] for position in POSITIONS] == [1, 0, 0.2, 0, 0.25]
        gpio.callbacks[18](18)
        assert panel.take_presses() == 1
    assert not any(gpio.levels.values())


def test_a_passive_buzzer_on_a_plain_pin_is_refused():
    with pytest.raises(DeviceError, match="needs PWM"):
        Panel(JetsonPins(FakeJetsonGpio(), ()), PASSIVE)


def test_an_orin_reports_its_bus_heat_and_power(tmp_path):
    files = {
        "proc/device-tree/model": "NVIDIA Jetson Orin Nano Developer Kit\0",
        "sys/class/thermal/thermal_zone0/type": "cv0-thermal\n",
        "sys/class/thermal/thermal_zone1/type": "cpu-thermal\n",
        "sys/class/thermal/thermal_zone1/temp": "51250\n",
        "sys/class/hwmon/hwmon1/in1_label": "VDD_IN\n",
        "sys/class/hwmon/hwmon1/in1_input": "5000\n",
        "sys/class/hwmon/hwmon1/curr1_input": "1200\n",
    }
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    board = Board(tmp_path)
    assert (board.family, board.header_i2c_bus) == ("jetson", 7)
    assert board.health() == (51.25, None, None, 6.0)
