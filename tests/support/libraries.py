"""Strict stand-ins for libraries that exist only on a board."""

import io
import time
from concurrent.futures import TimeoutError as CaptureTimeout
from types import SimpleNamespace

import numpy as np


def fake_picamera2(cameras=1):
    library = SimpleNamespace(TimeoutError=CaptureTimeout, opened=[], cable_loose=False)
    tunings = ["imx708_noir", "imx708_wide_noir", "imx219_noir", "ov5647_noir", "ov9281_mono"]

    class Picamera2:
        def __init__(self, camera_num=0, tuning=None):
            range(cameras)[camera_num]
            self.tuning, self.controls, self.state = tuning, {}, "open"
            self.held_requests, self._pending = 0, False
            library.opened.append(self)

        @staticmethod
        def load_tuning_file(name):
            if name.removesuffix(".json") not in tunings:
                raise RuntimeError("Tuning file not found")
            return {"file": name}

        def create_video_configuration(self, main, controls, queue=True):
            assert main["format"] == "YUV420"
            return main

        def configure(self, configuration):
            self._size = configuration["size"]

        def start(self):
            self.state = "started"

        def set_controls(self, controls):
            assert -8 <= controls["ExposureValue"] <= 8
            self.controls |= controls

        def capture_request(self, wait=None):
            assert self.state == "started"
            assert self.held_requests < 6, "out of buffers"
            if library.cable_loose:
                assert isinstance(wait, float), "this would block for ever"
                self._pending = True
                raise CaptureTimeout
            width, height = self._size
            planes = np.full((height * 3 // 2, -(-width // 128) * 128), 128, np.uint8)
            planes[:height, :width] = 77
            self.held_requests += 1

            def release():
                planes[:] = 0  # The buffer goes back to the camera.
                self.held_requests -= 1

            metadata = {"SensorTimestamp": time.monotonic_ns() - 30_000_000}
            return SimpleNamespace(
                make_array=lambda _: planes, get_metadata=lambda: metadata, release=release
            )

        def cancel_all_and_flush(self):
            self._pending = False

        def stop(self):
            assert not self._pending, "this would block for ever"

        def close(self):
            self.state = "closed"

    library.Picamera2 = Picamera2
    return library


class FakeJetsonGpio:
    BOARD, OUT, IN, LOW, HIGH, FALLING = 10, 0, 1, 0, 1, 32

    def __init__(self):
        self.mode, self.directions, self.levels, self.callbacks = None, {}, {}, {}

    def setmode(self, mode):
        self.mode = mode

    def setup(self, channel, direction, initial=None):
        if self.mode is None:
            raise RuntimeError("Please set pin numbering mode")
        self.directions[channel], self.levels[channel] = direction, initial

    def output(self, channel, value):
        if self.directions.get(channel) != self.OUT:
            raise RuntimeError("The GPIO channel has not been set up as an OUTPUT")
        self.levels[channel] = value

    def PWM(self, channel, frequency_hz):  # noqa: N802
        if channel not in (15, 32, 33):
            raise ValueError(f"Channel {channel} is not a PWM")

        def change(percent):
            if not 0 <= percent <= 100:
                raise ValueError("invalid duty_cycle_percent")
            self.levels[channel] = percent / 100

        return SimpleNamespace(start=change, ChangeDutyCycle=change, stop=lambda: change(0))

    def add_event_detect(self, channel, edge, callback=None, bouncetime=None):
        if self.directions.get(channel) != self.IN:
            raise RuntimeError("You must setup() the GPIO channel as an input first")
        self.callbacks[channel] = callback

    def cleanup(self):
        self.mode, self.directions = None, {}


def qdq_violations(content):
    """Where an ONNX file breaks the rules of TensorRT 8.6's parser for explicit quantization."""
    import onnx

    model = onnx.load(io.BytesIO(content))
    constants = {c.name: onnx.numpy_helper.to_array(c) for c in model.graph.initializer}
    faults = [f"opset {o.version}" for o in model.opset_import if not o.domain and o.version > 17]
    for node in model.graph.node:
        if node.domain or node.op_type.startswith("QLinear") or "Integer" in node.op_type:
            faults.append(f"{node.op_type} is not supported")
        if node.op_type in ("QuantizeLinear", "DequantizeLinear"):
            source, scale, zero_point = (constants.get(name) for name in node.input)
            if (
                scale is None
                or (scale <= 0).any()
                or zero_point.any()
                or zero_point.dtype != np.int8
            ):
                faults.append(f"{node.name} is not symmetric int8 with a constant scale")
            elif scale.size > 1 and source is None:
                faults.append(f"{node.name} quantizes activations per channel")
    return faults
