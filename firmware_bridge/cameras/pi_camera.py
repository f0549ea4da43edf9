"""Raspberry Pi CSI cameras, through picamera2."""

import time

from firmware_bridge.cameras.camera import Capture
from firmware_bridge.errors import DeviceError
from firmware_bridge.settings import CameraSettings

CAPTURE_TIME_OUT_S = 1.0  # Without one, a loose cable blocks for ever.


class PiCamera:
    def __init__(self, settings: CameraSettings) -> None:
        try:
            import picamera2
        except ImportError as error:
            raise DeviceError(f"{error}: run `sudo apt install python3-picamera2`") from error
        self._timed_out = picamera2.TimeoutError
        variant = "mono" if settings.sensor == "ov9281" else "noir"
        try:
            tuning = picamera2.Picamera2.load_tuning_file(f"{settings.sensor}_{variant}.json")
            self._camera = picamera2.Picamera2(settings.device, tuning=tuning)
        except (IndexError, RuntimeError) as error:
            raise DeviceError(f"no CSI camera opens ({error}): check its ribbon cable") from error
        self._size_px = settings.width_px, settings.height_px
        try:
            video = self._camera.create_video_configuration(
                main={"format": "YUV420", "size": self._size_px},
                controls={"FrameRate": settings.frames_per_s},
                queue=False,
            )
            self._camera.configure(video)
            self._camera.start()
        except BaseException:
            self._camera.close()
            raise

    def read(self) -> Capture:
        try:
            request = self._camera.capture_request(wait=CAPTURE_TIME_OUT_S)
        except self._timed_out as error:
            raise DeviceError("the camera stopped sending frames: check its cable") from error
        try:
            width_px, height_px = self._size_px
            luma = request.make_array("main")[:height_px, :width_px].copy()
            age_s = (time.monotonic_ns() - request.get_metadata()["SensorTimestamp"]) / 1e9
        finally:
            request.release()
        # The sensor's clock runs on through a suspend, and ours does not.
        return Capture(luma, age_s if 0 <= age_s < CAPTURE_TIME_OUT_S else 0.0)

    def compensate(self, stops: float) -> None:
        self._camera.set_controls({"ExposureValue": stops})

    def close(self) -> None:
        self._camera.cancel_all_and_flush()
        self._camera.stop()
        self._camera.close()
