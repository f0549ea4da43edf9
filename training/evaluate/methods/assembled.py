"""Clips with a brief real expression spliced in. They test the logic, not accuracy."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from pathlib import Path
from typing import Final, NamedTuple

import cv2
import numpy as np

from edge_emotion.perceive.geometry import Image
from edge_emotion.recordings.pictures import Frames, read_frames
from training.data.frames import read_kmu

FRAMES_PER_S: Final = 30
CLIP_FRAMES: Final = 75
BRIEF_FRAMES: Final = (2, 4, 8, 15)  # From 65 to 500 ms.
NOISE_LEVELS: Final = 2.0


class Spliced(NamedTuple):
    person: str
    expression: str
    images: list[Image]
    start_s: float
    end_s: float

    def frames(self) -> Frames:
        return ((index / FRAMES_PER_S, image) for index, image in enumerate(self.images))


def _splice(
    person: str, name: str, clip: Sequence[Image], brief: Sequence[Image], first: int
) -> Spliced:
    images = [*clip[:first], *brief, *clip[first + len(brief) :]]
    return Spliced(person, name, images, first / FRAMES_PER_S, (first + len(brief)) / FRAMES_PER_S)


def _to_and_fro(images: Sequence[Image], count: int, random: np.random.Generator) -> list[Image]:
    order = np.resize([*range(len(images)), *range(len(images))[::-1]], count)
    noises = [random.standard_normal(images[0].shape, np.float32) * NOISE_LEVELS for _ in range(7)]
    return [cv2.add(images[i], noises[n % 7], dtype=cv2.CV_8U) for n, i in enumerate(order)]


def kmu_clips(data_root: Path) -> Iterator[Spliced]:
    """Each driver's least expressive take, interrupted by each of their others."""
    random = np.random.default_rng(0)
    for person, own in groupby(read_kmu(data_root), lambda frame: frame.person):
        takes = {label: [f.image for f in run] for label, run in groupby(own, lambda f: f.label)}
        resting = takes.pop("sadness" if "sadness" in takes else "fear")[:10]
        for name, images in takes.items():
            for length in BRIEF_FRAMES:
                clip = _to_and_fro(resting, CLIP_FRAMES, random)
                brief = _to_and_fro(images[-5:], length, random)
                yield _splice(f"kmu{person}", name, clip, brief, int(random.integers(20, 35)))


def yawdd_clips(data_root: Path) -> Iterator[Spliced]:
    """A driver's opening mouth, moved to moments of the same video when it was shut."""
    images = [image for _, image in read_frames(data_root / "yawns/clips/yawdd_1.mp4")]
    for length in BRIEF_FRAMES:
        for first in (30, 50, 70):
            yield _splice("yawdd32", "yawn", images[:120], images[165 : 165 + length], first)
