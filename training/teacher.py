"""Google's face mesh, which labels the pictures that our tracker learns from."""

import hashlib
import math
import subprocess
import sys
import zipfile
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from ai_edge_litert.interpreter import Interpreter
from numpy.typing import NDArray

from edge_emotion.perceive.geometry import (
    LANDMARK_MESH_VERTICES,
    FaceAnchors,
    Image,
    Points,
    Square,
    cut,
)

WHEEL = "mediapipe-0.10.21-cp311-cp311-manylinux_2_28_x86_64.whl"
WHEEL_SHA256 = "05dc4a9e593655a79558d05d6227d31018c2537a4bd3362b51e230cf22aecfe3"
DETECTOR_MEMBER = "mediapipe/modules/face_detection/face_detection_short_range.tflite"
MESH_MEMBER = "mediapipe/modules/face_landmark/face_landmark.tflite"
MESH_PX = 192
MESH_CROP_SIDE = 1.7  # Of our face crop.
FOREHEAD, CHIN, LEFT_TEMPLE, RIGHT_TEMPLE = 10, 152, 127, 356


def read_google_model(cache: Path, member: str) -> bytes:
    """One file out of the MediaPipe wheel, which is downloaded but never installed."""
    wheel = cache / WHEEL
    if not wheel.exists():
        download = [sys.executable, "-m", "pip", "download", "--no-deps", "--dest", str(cache)]
        build = ["--python-version=3.11", "--platform=manylinux_2_28_x86_64"]
        subprocess.run([*download, *build, "mediapipe==0.10.21"], check=True)
    if hashlib.sha256(wheel.read_bytes()).hexdigest() != WHEEL_SHA256:
        raise ValueError(f"{wheel} does not match its known hash; delete it and try again")
    with zipfile.ZipFile(wheel) as archive:
        return archive.read(member)


class MeshLabel(NamedTuple):
    points: Points
    facing: NDArray[Any]  # x and y, in the frame, of the unit vector out of the face.
    presence_logit: float


class MeshTeacher:
    def __init__(self, cache: Path) -> None:
        self._interpreter = Interpreter(model_content=read_google_model(cache, MESH_MEMBER))
        self._interpreter.allocate_tensors()
        self._input = self._interpreter.get_input_details()[0]["index"]
        self._outputs = [detail["index"] for detail in self._interpreter.get_output_details()]

    def label(self, frame: Image, face: Square, passes: int = 2) -> MeshLabel:
        """Fit the mesh, each pass starting from the last one's face."""
        label = self._fit(frame, face)
        for _ in range(passes - 1):
            label = self._fit(frame, FaceAnchors.from_landmarks(label.points).face_square())
        return label

    def _fit(self, frame: Image, face: Square) -> MeshLabel:
        square = Square(face.centre + 0.03j * face.across, face.across * MESH_CROP_SIDE)
        crop = cut(frame, square, MESH_PX).astype(np.float32)
        middle = crop[48:-48, 48:-48]
        crop = np.clip((crop - middle.mean()) * 0.17 / (middle.std() + 2) + 0.5, 0, 1)
        self._interpreter.set_tensor(self._input, np.repeat(crop[None, :, :, None], 3, axis=3))
        self._interpreter.invoke()
        mesh, presence = (self._interpreter.get_tensor(index) for index in self._outputs)
        mesh = mesh.reshape(-1, 3)
        offsets = mesh[list(LANDMARK_MESH_VERTICES.values()), :2] / MESH_PX - 0.5
        normal = np.cross(mesh[CHIN] - mesh[FOREHEAD], mesh[RIGHT_TEMPLE] - mesh[LEFT_TEMPLE])
        facing = complex(*normal[:2]) / math.hypot(*normal) * square.across / square.side_px
        return MeshLabel(
            square.to_frame(offsets), np.array([facing.real, facing.imag]), presence.item()
        )
