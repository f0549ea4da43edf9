"""Pictures with the mesh teacher's landmarks (model-labelled), computed once and cached."""

from dataclasses import dataclass
from itertools import chain
from pathlib import Path

import numpy as np
import torch

from edge_emotion.perceive.detection import detect_faces, detector_input, whole_frame
from edge_emotion.perceive.geometry import FaceAnchors, Square
from training.data.fer import read_fer
from training.data.frames import Frame, read_kmu, read_yawdd, read_zju
from training.data.own import read_own
from training.data.splits import Split
from training.port_detector import port_detector
from training.teacher import MeshLabel, MeshTeacher

MIN_PRESENCE_LOGIT = 3.0
ZJU_OPEN_STRIDE = 5  # Neighbouring open frames are near-copies.
FER_SQUARE = Square(23.5 + 23.5j, 48 + 0j)


@dataclass(frozen=True)
class LabelledFrame:
    frame: Frame
    mesh: MeshLabel

    @property
    def anchors(self) -> FaceAnchors:
        return FaceAnchors.from_landmarks(self.mesh.points)


def _store(path: Path, labels: list[MeshLabel]) -> None:
    points, facing, presence = zip(*labels, strict=True)
    np.savez(path, points=points, facing=facing, presence=presence)


def _load(path: Path) -> list[MeshLabel]:
    with np.load(path) as stored:
        return list(map(MeshLabel, stored["points"], stored["facing"], stored["presence"]))


def _label_frames(frames: list[Frame], cache: Path) -> list[MeshLabel]:
    teacher, detector = MeshTeacher(cache), port_detector(cache).requires_grad_(False)
    labels = []
    for frame in frames:
        window = whole_frame(frame.image)
        faces = detect_faces(
            lambda picture: [part.numpy() for part in detector(torch.from_numpy(picture))],
            frame.image,
            window,
        )
        square = faces[0].face_square() if faces else Square(window.centre, window.across / 3)
        labels.append(teacher.label(frame.image, square, passes=3))
    return labels


def labelled_frames(root: Path, cache: Path, split: Split) -> list[LabelledFrame]:
    """The split's whole frames on which the teacher is sure of a face."""
    zju = (
        frame
        for index, frame in enumerate(read_zju(root))
        if frame.label == "closed" or (frame.label == "open" and index % ZJU_OPEN_STRIDE == 0)
    )
    frames = [f for f in chain(read_kmu(root), read_yawdd(root), zju) if f.split == split]
    path = cache / f"frames-{split}.npz"
    if not path.exists():
        _store(path, _label_frames(frames, cache))
    return _sure(frames, _load(path))


def own_frames(root: Path, cache: Path, split: Split) -> list[LabelledFrame]:
    """Not cached, since users keep adding to them."""
    frames = [frame for frame in read_own(root) if frame.split == split]
    return _sure(frames, _label_frames(frames, cache)) if frames else []


def _sure(frames: list[Frame], meshes: list[MeshLabel]) -> list[LabelledFrame]:
    return [
        f for f in map(LabelledFrame, frames, meshes) if f.mesh.presence_logit > MIN_PRESENCE_LOGIT
    ]


def detector_pictures(root: Path, cache: Path) -> torch.Tensor:
    """A sample of the training frames, as the detector is fed them."""
    images = [labelled.frame.image for labelled in labelled_frames(root, cache, "training")[::16]]
    return torch.cat([torch.from_numpy(detector_input(i, whole_frame(i))) for i in images])


def fer_meshes(root: Path, cache: Path, split: Split) -> list[MeshLabel]:
    """One label for each row of `read_fer`, sure or not."""
    path = cache / f"fer-{split}.npz"
    if not path.exists():
        teacher = MeshTeacher(cache)
        _store(path, [teacher.label(image, FER_SQUARE) for image in read_fer(root, split).images])
    return _load(path)
