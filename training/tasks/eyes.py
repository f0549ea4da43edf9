"""Open, closed or unseen, from MRL's crops and from eyes cut out of whole frames."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from edge_emotion.perceive.geometry import FaceAnchors, Image, Square, cut
from training import augment
from training.data.fer import read_fer
from training.data.frames import yawdd_eye_states
from training.data.labelled import LabelledFrame, fer_meshes, labelled_frames
from training.data.mrl import read_mrl
from training.networks.eyes import EYE_STATES, INPUT_PX
from training.tasks.losses import any_of_loss

CONTEXT = 1.5
PATCH_PX = round(INPUT_PX * CONTEXT)
JITTER = augment.Jitter(roll_deg=8, zoom=0.12, shift=0.06, stretch=0.08)
REFLECTION_JITTER = augment.Jitter(roll_deg=90, zoom=0.3, shift=0.1, stretch=0.2)
VALIDATED = (("zju", "open"), ("zju", "closed"), ("yawdd", "open"), ("kmu", "anger"))
NARROWEST = 1.7
MAX_FACING_FOR_FAR_EYE = 0.25
# Where no eye is, in face-crop sides from the face's centre: cheeks, forehead, hair, cabin.
EYELESS_PLACES = (-0.25 + 0.17j, 0.25 + 0.17j, -0.5j, 0.25 - 0.55j, -0.7, 0.7, 0.8j, -0.6 - 0.6j)


@dataclass(frozen=True)
class EyePool:
    pixels: Tensor
    states: tuple[str, ...]  # The true state is one of these.
    per_batch: int

    def draw(self) -> tuple[Tensor, Tensor]:
        rows = torch.randint(len(self.pixels), (self.per_batch,))
        span = 0.97 * INPUT_PX / self.pixels.shape[-1]
        warps = JITTER.draw(self.per_batch, span)
        # Squashing makes narrow eyes, which are as open as any.
        narrowing = augment.uniform(self.per_batch, 2 - NARROWEST, NARROWEST).clamp(min=1)
        warps[:, :, 1] *= narrowing[:, 0, 0]
        allowed = torch.tensor([state in self.states for state in EYE_STATES])
        pictures = augment.warp(augment.as_pictures(self.pixels[rows]), warps, INPUT_PX)
        return pictures, allowed.expand(self.per_batch, -1)


def _patches(squares: Iterable[tuple[Image, Square]]) -> Tensor:
    wide = [cut(image, Square(s.centre, s.across * CONTEXT), PATCH_PX) for image, s in squares]
    return torch.from_numpy(np.stack(wide))


def _visible_eyes(frames: Iterable[LabelledFrame]) -> Tensor:
    return _patches(
        (labelled.frame.image, square)
        for labelled in frames
        for side, square in zip((-1, 1), labelled.anchors.eye_squares(), strict=True)
        if side * labelled.mesh.facing[0] < MAX_FACING_FOR_FAR_EYE
    )


def _eyeless(frames: list[LabelledFrame]) -> Tensor:
    faces = [(f.frame.image, f.anchors.face_square(), f.anchors.eye_squares()[0]) for f in frames]
    return _patches(
        (image, Square(face.centre + place * face.across, eye.across))
        for image, face, eye in faces
        for place in EYELESS_PLACES
    )


def _photographed_eyes(root: Path, cache: Path) -> Tensor:
    """Eyes of neutral and surprised FER faces: many people and glasses, and hardly ever shut."""
    faces = read_fer(root, "training")
    rows = zip(faces.images, faces.label, fer_meshes(root, cache, "training"), strict=True)
    return _patches(
        (image, square)
        for image, label, mesh in rows
        if label in (0, 2) and mesh.presence_logit > 15 and abs(mesh.facing).max() < 0.25
        for square in FaceAnchors.from_landmarks(mesh.points).eye_squares()
    )


def _behind_sunglasses(eyes: Tensor) -> Tensor:
    count = len(eyes)
    centre = augment.uniform(count, -0.2, 0.2), augment.uniform(count, -0.05, 0.3)
    radii = augment.uniform(count, 0.85, 1.4), augment.uniform(count, 0.6, 1.2)
    reflection = augment.smooth_noise(eyes, 5) * augment.uniform(count, 0, 0.06)
    glint = augment.random_blob(eyes, 0.4, 0.1, 0.5) * augment.uniform(count, 0, 0.6)
    lens = eyes.mean((2, 3), keepdim=True) * augment.uniform(count, 0, 0.45) + reflection + glint
    return eyes.lerp(lens.clamp(0, 1), augment.ellipse(eyes, *centre, *radii))


def _behind_reflections(eyes: Tensor, scenery: Tensor) -> Tensor:
    """Add what a lens reflects: part of some other picture."""
    count = len(eyes)
    others = augment.as_pictures(scenery[torch.randint(len(scenery), (count,))])
    others = augment.standardise(augment.warp(others, REFLECTION_JITTER.draw(count, 0.6), INPUT_PX))
    strength = eyes.std((2, 3), keepdim=True) * augment.uniform(count, 0.2, 1.0)
    lens = augment.random_blob(eyes, 0.45, 0.6, 1.3)
    return (eyes + lens * strength * (others + 1).clamp(0, 3)).clamp(0, 1)


def _from_afar(eyes: Tensor) -> Tensor:
    """Give some eyes the few pixels that a small face leaves them."""
    coarse = functional.interpolate(eyes, int(torch.randint(12, 22, ())), mode="area")
    coarse = functional.interpolate(coarse, INPUT_PX, mode="bilinear")
    return torch.where(augment.chance(len(eyes), 0.3), coarse, eyes)


class EyeTask:
    def __init__(self, data_root: Path, cache: Path) -> None:
        frames = labelled_frames(data_root, cache, "training")
        mrl = read_mrl(data_root, "training")

        states = yawdd_eye_states()

        def eyes_of(among: list[LabelledFrame], source: str, label: str | None = None) -> Tensor:
            chosen = [f for f in among if f.frame.source == source]
            labels = [states.get(f.frame.name, f.frame.label) for f in chosen]
            return _visible_eyes(
                f for f, own in zip(chosen, labels, strict=True) if label in (None, own)
            )

        self.scenery = _eyeless(frames[::2])
        self.pools = [
            EyePool(torch.from_numpy(mrl.images[~mrl.closed]), ("open",), 34),
            EyePool(torch.from_numpy(mrl.images[mrl.closed]), ("closed",), 44),
            EyePool(eyes_of(frames, "zju", "open"), ("open",), 18),
            EyePool(eyes_of(frames, "zju", "closed"), ("closed",), 16),
            # Squints of anger and laughter are not sleep.
            EyePool(eyes_of(frames, "kmu"), ("open",), 7),
            EyePool(eyes_of(frames, "yawdd", "open"), ("open",), 9),
            EyePool(eyes_of(frames, "yawdd", "closed"), ("closed",), 4),
            EyePool(eyes_of(frames, "yawdd", "sunglasses"), ("unseen",), 6),
            EyePool(_photographed_eyes(data_root, cache), ("open",), 4),
            EyePool(self.scenery, ("unseen",), 8),
        ]
        self.validation_mrl = read_mrl(data_root, "validation")
        validation = labelled_frames(data_root, cache, "validation")
        self.validation_eyes = {
            f"{source}_{label}": eyes_of(validation, source, label) for source, label in VALIDATED
        }

    def loss(self, network: nn.Module) -> Tensor:
        eyes, allowed = map(torch.cat, zip(*(pool.draw() for pool in self.pools), strict=True))
        shaded = _behind_sunglasses(eyes[torch.randint(len(eyes), (6,))])
        unseen = torch.tensor([state == "unseen" for state in EYE_STATES]).expand(len(shaded), -1)
        pictures = _behind_reflections(torch.cat([eyes, shaded]), self.scenery)
        pictures = _from_afar(augment.mirror(pictures))
        (logits,) = network(augment.standardise(augment.degrade(pictures, 0.35)))
        return any_of_loss(logits, torch.cat([allowed, unseen]))

    def validate(self, network: nn.Module) -> dict[str, float]:
        def states(pixels: Tensor) -> Tensor:
            logits: Tensor = network(augment.standardise(augment.as_pictures(pixels)))[0]
            return logits.argmax(1)

        said = states(torch.from_numpy(self.validation_mrl.images)).numpy()
        figures = {"mrl_accuracy": float((said == self.validation_mrl.closed).mean())}
        margin = (PATCH_PX - INPUT_PX) // 2
        for label, patches in self.validation_eyes.items():
            state = states(patches[:, margin:-margin, margin:-margin])
            figures[f"{label}_as_closed"] = (state == 1).float().mean().item()
            figures[f"{label}_as_unseen"] = (state == 2).float().mean().item()
        return figures
