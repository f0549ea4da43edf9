"""The open camera, ADC and panel, as the loop sees them."""

from collections.abc import Callable
from contextlib import ExitStack
from functools import partial

from edge_emotion.config import Config
from edge_emotion.live.trim import load_unworn_share
from edge_emotion.messages import EdaSample, Face
from firmware_bridge.cameras.pump import FramePump
from firmware_bridge.cameras.screening import FaceHint
from firmware_bridge.front_ends import conductance_us
from firmware_bridge.hardware import Hardware
from firmware_bridge.sampler import Sampler
from firmware_bridge.settings import EdaSettings


def open_sampler(settings: EdaSettings, hardware: Hardware, clock: Callable[[], float]) -> Sampler:
    bus = hardware.board.header_i2c_bus if settings.bus is None else settings.bus
    return Sampler(partial(hardware.bus, bus), settings, clock)


class Devices:
    def __init__(self, config: Config, hardware: Hardware, clock: Callable[[], float]) -> None:
        self._config = config
        self._unworn_share = load_unworn_share(config)
        self.sampler: Sampler | None = None
        with ExitStack() as opened:
            self.pump = FramePump(partial(hardware.camera, config.camera), clock)
            opened.callback(self.pump.close)
            if config.eda.adc != "none":
                self.sampler = open_sampler(config.eda, hardware, clock)
                opened.callback(self.sampler.close)
            self.panel = hardware.panel(config.pins)
            if self.panel:  # Opened last, so that the buzzer is the first thing to be stopped.
                opened.callback(self.panel.close)
            self.close = opened.pop_all().close

    def take_eda(self) -> tuple[EdaSample, ...]:
        samples = self.sampler.take() if self.sampler else []
        settings, unworn_share = self._config.eda, self._unworn_share
        return tuple((t, conductance_us(volts, settings, unworn_share)) for t, volts in samples)

    def hint_face(self, face: Face | None, raw_shape: tuple[int, ...]) -> None:
        """Tell the camera thread where the face is, undoing the rotation."""
        if face is None:
            self.pump.face = None
            return
        aspect, turns = raw_shape[0] / raw_shape[1], self._config.camera.rotation_deg // 90
        scale = aspect if turns % 2 else 1.0  # The upright frame's width, in raw widths.
        upright_middle = complex(aspect, 1) / 2 if turns % 2 else complex(1, aspect) / 2
        place = (complex(face.x, face.y) * scale - upright_middle) / 1j**turns + complex(
            1, aspect
        ) / 2
        self.pump.face = FaceHint(place.real, place.imag, face.size * scale, face.brightness)
