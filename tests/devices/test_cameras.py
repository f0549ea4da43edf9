import sys
from contextlib import closing
from itertools import cycle, islice

import numpy as np
import pytest
from msgspec.structs import replace

from edge_emotion.config import Config
from edge_emotion.live.devices import Devices
from firmware_bridge.cameras.opencv_camera import OpenCvCamera, jetson_pipeline
from firmware_bridge.cameras.screening import FaceHint, FrameScreen, next_compensation
from firmware_bridge.errors import DeviceError
from firmware_bridge.hardware import open_camera
from firmware_bridge.settings import CameraSettings
from tests.support.libraries import fake_picamera2
from tests.support.story import CALM

PI = CameraSettings("picamera2", width_px=600, sensor="ov9281")


def test_the_pi_camera_gives_the_y_plane_and_survives_a_loose_cable(monkeypatch):
    library = fake_picamera2()
    monkeypatch.setitem(sys.modules, "picamera2", library)
    with closing(open_camera(PI)) as camera:
        image, age_s = [camera.read() for _ in range(10)][-1]
        assert image.shape == (480, 600)
        assert (image == 77).all()
        assert age_s >= 0.03
        camera.compensate(1.5)
        library.cable_loose = True
        with pytest.raises(DeviceError, match="cable"):
            camera.read()
    (opened,) = library.opened
    assert (opened.state, opened.tuning) == ("closed", {"file": "ov9281_mono.json"})
    assert opened.controls == {"ExposureValue": 1.5}


@pytest.mark.parametrize(
    ("library", "advice"), [(None, "apt install"), (fake_picamera2(0), "ribbon")]
)
def test_a_missing_pi_camera_says_what_to_do(monkeypatch, library, advice):
    monkeypatch.setitem(sys.modules, "picamera2", library)
    with pytest.raises(DeviceError, match=advice):
        open_camera(PI)


def test_a_missing_usb_camera_says_what_to_do():
    with pytest.raises(DeviceError, match="camera 63 does not open"):
        OpenCvCamera(CameraSettings(device=63))


def test_the_jetson_pipeline_keeps_only_the_newest_frame():
    pipeline = jetson_pipeline(CameraSettings("jetson_csi", device=1))
    assert pipeline.startswith("nvarguscamerasrc sensor-id=1 ! video/x-raw(memory:NVMM), width=640")
    assert pipeline.endswith("appsink drop=true max-buffers=1")


def kept_levels(levels):
    screen, random, kept = FrameScreen(), np.random.default_rng(0), []
    for index, level in enumerate(levels):
        image = random.integers(200, 250, (48, 64), np.uint8)  # Bright windows.
        image[12:36, 20:44] = level
        if screen.is_usable(index / 30, image, None):
            kept.append(level)
    return kept


@pytest.mark.parametrize("pattern", [(120, 30), (120, 120, 30), (120, 30, 30)])
def test_unlit_frames_are_dropped(pattern):
    levels = list(islice(cycle(pattern), 30))
    assert kept_levels(levels) == [level for level in levels if level == 120]


def test_a_tunnel_costs_two_frames():
    assert len(kept_levels([160] * 10 + [30] * 10)) == 18


@pytest.mark.parametrize("metered", [0.08, 0.9])
def test_exposure_follows_the_face_and_lets_go_without_one(metered):
    stops = 0.0
    for _ in range(20):
        stops = next_compensation(stops, FaceHint(0.5, 0.4, 0.3, min(metered * 2**stops, 1)))
    assert metered * 2**stops == pytest.approx(0.45, abs=0.01)
    assert abs(next_compensation(stops, None)) < abs(stops)


@pytest.mark.parametrize(
    ("rotation_deg", "in_raw_frame"),
    [(0, (0.1, 0.2)), (90, (0.15, 0.675)), (180, (0.9, 0.55)), (270, (0.85, 0.075))],
)
def test_the_face_is_mapped_back_through_the_rotation(rig, rotation_deg, in_raw_frame):
    config = Config(camera=CameraSettings(rotation_deg=rotation_deg))
    with closing(Devices(config, rig.hardware, lambda: 0.0)) as devices:
        devices.hint_face(replace(CALM, x=0.1, y=0.2), (480, 640))
        assert devices.pump.face[:2] == pytest.approx(in_raw_frame)
