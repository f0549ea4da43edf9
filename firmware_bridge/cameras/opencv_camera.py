"""USB cameras through V4L2, and the Jetson's CSI camera through GStreamer."""

import cv2

from firmware_bridge.cameras.camera import Capture
from firmware_bridge.errors import DeviceError
from firmware_bridge.settings import CameraSettings


def jetson_pipeline(settings: CameraSettings) -> str:
    size = f"width={settings.width_px}, height={settings.height_px}"
    return (
        f"nvarguscamerasrc sensor-id={settings.device} ! video/x-raw(memory:NVMM), {size}, "
        f"format=NV12, framerate={settings.frames_per_s}/1 ! nvvidconv ! "
        "video/x-raw, format=BGRx ! videoconvert ! video/x-raw, format=BGR ! "
        "appsink drop=true max-buffers=1"
    )


class OpenCvCamera:
    def __init__(self, settings: CameraSettings) -> None:
        if settings.kind == "jetson_csi":
            self._capture = cv2.VideoCapture(jetson_pipeline(settings), cv2.CAP_GSTREAMER)
            advice = "check its ribbon cable, and that OpenCV is JetPack's build with GStreamer"
        else:
            self._capture = cv2.VideoCapture(settings.device)
            self._capture.set(cv2.CAP_PROP_FRAME_WIDTH, settings.width_px)
            self._capture.set(cv2.CAP_PROP_FRAME_HEIGHT, settings.height_px)
            self._capture.set(cv2.CAP_PROP_FPS, settings.frames_per_s)
            advice = "check its cable and `camera.device`, and that no other program holds it"
        if not self._capture.isOpened():
            raise DeviceError(f"camera {settings.device} does not open: {advice}")

    def read(self) -> Capture:
        got_frame, image = self._capture.read()
        if not got_frame:
            raise DeviceError("the camera stopped sending frames: check its cable")
        return Capture(cv2.cvtColor(image, cv2.COLOR_BGR2GRAY) if image.ndim == 3 else image)

    def compensate(self, stops: float) -> None:
        """OpenCV has no exposure compensation, and manual exposure would go blind in a tunnel."""

    def close(self) -> None:
        self._capture.release()
