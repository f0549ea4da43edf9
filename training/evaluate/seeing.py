"""How well the live code finds faces, and reads their pose and eyes, in held-out pictures."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import chain, groupby
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from sklearn.metrics import accuracy_score, f1_score, mean_absolute_error, roc_auc_score

from edge_emotion.assembly.watcher import Watcher
from edge_emotion.perceive.eyes import CROP_PX, STATES
from edge_emotion.perceive.geometry import standardise
from edge_emotion.perceive.perceiver import Networks
from edge_emotion.schema.observations import Face
from edge_emotion.schema.pictures import Image
from edge_emotion.settings.config import Config
from training.data import archives
from training.data.frames import Frame, read_awake, read_bioid, read_kmu, read_yawdd, read_zju
from training.data.lids import lids_of
from training.data.mrl import read_mrl
from training.data.splits import Split
from training.evaluate.metrics import Figures
from training.fit.regression import Array
from training.pose_teacher import MAX_PITCH_DEG

FRAMES_PER_S = 30
CLEARLY_SHUT = 0.8
GLASSES = {"no_glasses": False, "glasses": True}


def shut_chance(face: Face | None) -> float:
    """A face or eyes that are not seen count as not shut."""
    return face.eyes_closed or 0.0 if face else 0.0


def share(outcomes: Iterable[object]) -> float:
    return float(np.mean([bool(outcome) for outcome in outcomes]))


class Seeing:
    """Each public method that returns figures is one test."""

    def __init__(self, networks: Networks, root: Path, split: Split) -> None:
        self.networks, self.root, self.split = networks._replace(expression=()), root, split
        self.watcher = Watcher(Config(), self.networks)

    def still(self, image: Image) -> Face | None:
        return self.watcher.observe_still(image).face

    def followed(self, images: Iterable[Image]) -> Iterator[Face | None]:
        watcher = Watcher(Config(), self.networks)
        for index, image in enumerate(images):
            observation = watcher.observe(index / FRAMES_PER_S, image)
            yield observation.face if observation else None

    def _clips(self, frames: Iterable[Frame]) -> Iterator[tuple[Frame, Face | None]]:
        for _, run in groupby(frames, lambda frame: frame.name.partition("#")[0]):
            clip = list(run)
            yield from zip(clip, self.followed(frame.image for frame in clip), strict=True)

    @cached_property
    def zju(self) -> list[Frame]:
        return list(read_zju(self.root, self.split))

    def drivers_found(self) -> Figures:
        frames = chain(read_kmu(self.root), archives.read_drivface(self.root))
        tested = (frame for frame in frames if frame.split == self.split)
        return {"drivers_faces_found": share(self.still(frame.image) for frame in tested)}

    def non_faces(self) -> Figures:
        """Each picture as it is, mirrored, and on its side."""
        empty = (frame.image for frame in archives.read_no_face(self.root, self.split))
        views = (view.copy() for image in empty for view in (image, image[:, ::-1], image.T))
        return {"no_face_pictures_with_a_face": share(map(self.still, views))}

    def pose(self) -> Figures:
        posed = [
            (angles, self.still(frame.image))
            for frame in archives.read_pointing(self.root, self.split)
            if (angles := frame.yaw_pitch_deg) and abs(angles[1]) <= MAX_PITCH_DEG
        ]
        rows = np.array([(*angles, face.yaw_deg, face.pitch_deg) for angles, face in posed if face])
        true, said = rows[:, :2], rows[:, 2:]
        yaw_deg, pitch_deg = mean_absolute_error(true, said, multioutput="raw_values")
        return {
            "pointing_faces_found": len(rows) / len(posed),
            "pointing_yaw_error_deg": yaw_deg,
            "pointing_pitch_error_deg": pitch_deg,
            "profile_reads_deg": np.abs(said[np.abs(true[:, 0]) == 90, 0]).mean(),
            "drop_of_30_reads_deg": said[true[:, 1] == 30, 1].mean(),
        }

    def points(self) -> Figures:
        near = []
        for frame in read_bioid(self.root):
            self.still(frame.image)
            said = self.watcher.perceiver.landmarks
            pupils = np.asarray(frame.marked_points)[:2] @ (1, 1j)
            errors = np.abs(said.anchors[:2] - pupils) if said else np.inf
            near.append(np.max(errors) < 0.1 * abs(pupils[0] - pupils[1]))
        frames = [frame for frame in read_yawdd(self.root) if frame.split == self.split]
        yawning = [bool((face := self.still(f.image)) and face.yawning > 0.5) for f in frames]
        return {
            "bioid_eyes_within_a_tenth": share(near),
            "yawdd_yawn_accuracy": accuracy_score([f.label == "yawn" for f in frames], yawning),
        }

    def blinks(self) -> Figures:
        rows = [(f, face) for f, face in self._clips(self.zju) if f.label != "blinking"]
        closed, glasses = np.array([(f.label == "closed", f.glasses) for f, _ in rows]).T
        said = np.array([shut_chance(face) for _, face in rows])
        figures = {"zju_closed_frame_f1": f1_score(closed, said > 0.5)}
        for group, worn in GLASSES.items():
            among = glasses == worn
            figures[f"zju_{group}_f1"] = f1_score(closed[among], said[among] > 0.5)
            figures[f"zju_{group}_clearly_shut"] = share(said[among & closed] > CLEARLY_SHUT)
        return figures

    def _eye_outputs(self, crops: Iterable[Image]) -> tuple[Array, Array]:
        tensor, outputs = np.zeros((1, 1, CROP_PX, CROP_PX), np.float32), []
        for crop in crops:
            standardise(
                cv2.resize(crop, tensor.shape[2:], interpolation=cv2.INTER_AREA), tensor[0, 0]
            )
            outputs.append([output[0] for output in self.networks.eyes(tensor)])
        states, gazes = map(np.array, zip(*outputs, strict=True))
        return states, gazes

    def infrared_eyes(self) -> Figures:
        mrl = read_mrl(self.root, self.split)
        right = (self._eye_outputs(mrl.images)[0].argmax(1) == STATES.index("shut")) == mrl.closed
        groups = {f"mrl_{g}_accuracy": share(right[mrl.glasses == w]) for g, w in GLASSES.items()}
        return {"mrl_accuracy": share(right), **groups}

    def gaze(self) -> Figures:
        eyes = list(archives.read_columbia(self.root, self.split))
        said = np.degrees(self._eye_outputs(eye.image for eye in eyes)[1])
        true = [eye.yaw_pitch_deg for eye in eyes]
        yaw_deg, pitch_deg = mean_absolute_error(true, said, multioutput="raw_values")
        return {"columbia_yaw_error_deg": yaw_deg, "columbia_pitch_error_deg": pitch_deg}

    def looks_aside(self) -> Figures:
        """Each driver's angles count from that driver's usual ones, as the monitor takes them."""
        rows: list[tuple[Any, ...]] = []
        for _, frames in groupby(archives.read_drivface(self.root), lambda frame: frame.person):
            seen = [(f.label != "f", face) for f in frames if (face := self.still(f.image))]
            angles = np.array([(f.yaw_deg, f.gaze_yaw_deg or f.yaw_deg) for _, f in seen])
            rows += zip(
                [aside for aside, _ in seen], *abs(angles - np.median(angles, 0)).T, strict=True
            )
        aside, by_head, by_gaze = zip(*rows, strict=True)
        return {
            "drivface_aside_auc_by_head": roc_auc_score(aside, by_head),
            "drivface_aside_auc_by_gaze": roc_auc_score(aside, by_gaze),
        }

    def photographs(self) -> Figures:
        faces = [
            (f.label, self.still(f.image)) for f in archives.read_fairface(self.root, self.split)
        ]
        figures = {"fairface_read_as_shut": share(shut_chance(f) > 0.5 for _, f in faces if f)}
        for group in sorted({group for group, _ in faces}):
            among = [face for own, face in faces if own == group]
            figures[f"{group}_found"] = share(among)
            figures[f"{group}_read_as_shut"] = share(shut_chance(f) > 0.5 for f in among if f)
        return figures

    def lowered_lids(self) -> Figures:
        rows = [(lids_of(f), face) for f, face in self._clips(read_awake(self.root, self.split))]
        figures = {"awake_faces_found": share(face for _, face in rows)}
        for lids in ("open", "lowered", "shut"):
            faces = [face for own, face in rows if own == lids and face]
            figures[f"awake_{lids}_read_as_shut"] = share(shut_chance(f) > 0.5 for f in faces)
            figures[f"awake_{lids}_read_as_lowered"] = share(
                (f.lids_lowered or 0) > 0.5 for f in faces
            )
        return figures
