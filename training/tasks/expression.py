"""Expression, valence and arousal from the FER+ votes. Both face networks learn both heads."""

from pathlib import Path

import torch
from torch import Tensor, nn
from torch.nn import functional

from edge_emotion.circumplex import ANGER, EXPRESSIONS
from training import augment
from training.data.fer import FerFaces, read_fer

BATCH = 128
JITTER = augment.Jitter(roll_deg=8, zoom=0.08, shift=0.04)
AFFECT_WEIGHT = 2.0
# FER-2013's own label counts as votes: it calls closed-mouth frowns anger where the crowd does not.
ORIGINAL_LABEL_VOTES = 1.5


class ExpressionTask:
    def __init__(self, data_root: Path, input_px: int, rarity_boost: float = 0.25) -> None:
        self.input_px = input_px
        faces = read_fer(data_root, "training")
        self.images = torch.from_numpy(faces.images)
        self.affect = torch.from_numpy(faces.affect)
        original = functional.one_hot(torch.from_numpy(faces.original), len(EXPRESSIONS))
        votes = (torch.from_numpy(faces.votes) + ORIGINAL_LABEL_VOTES * original) ** 1.3
        self.targets = votes / votes.sum(1, keepdim=True)
        # Rare expressions are drawn a little more often.
        self.draw_weights = self.targets @ self.targets.mean(0) ** -rarity_boost
        self.validation = read_fer(data_root, "validation")

    def draw_photographs(self, count: int) -> tuple[Tensor, Tensor]:
        """Warped FER pictures and their rows."""
        rows = torch.multinomial(self.draw_weights, count, replacement=True)
        pictures = augment.as_pictures(self.images[rows])
        return augment.warp(pictures, JITTER.draw(count, span=0.98), self.input_px), rows

    def photograph_loss(self, logits: Tensor, affect: Tensor, rows: Tensor) -> Tensor:
        affect_loss = functional.mse_loss(affect, self.affect[rows])
        return functional.cross_entropy(logits, self.targets[rows]) + AFFECT_WEIGHT * affect_loss

    @staticmethod
    def roughen(pictures: Tensor) -> Tensor:
        pictures = augment.occlude(augment.mirror(pictures), 0.35)
        return augment.standardise(augment.degrade(pictures, 0.3))

    def loss(self, network: nn.Module) -> Tensor:
        pictures, rows = self.draw_photographs(BATCH)
        logits, affect = network(self.roughen(pictures))
        return self.photograph_loss(logits, affect, rows)

    @staticmethod
    def read(network: nn.Module, faces: FerFaces, input_px: int) -> tuple[Tensor, Tensor]:
        pictures = augment.as_pictures(torch.from_numpy(faces.images))
        pictures = functional.interpolate(pictures, input_px, mode="bilinear")
        outputs = [network(batch) for batch in torch.split(augment.standardise(pictures), BATCH)]
        logits, affect = (torch.cat(parts) for parts in zip(*outputs, strict=True))
        return logits, affect

    def validate(self, network: nn.Module) -> dict[str, float]:
        logits, affect = self.read(network, self.validation, self.input_px)
        said, label = logits.argmax(1).numpy(), self.validation.label
        anger_hits = ((said == ANGER) & (label == ANGER)).sum()
        return {
            "accuracy": float((said == label).mean()),
            "anger_f1": float(2 * anger_hits / ((said == ANGER).sum() + (label == ANGER).sum())),
            "affect_rmse": float(((affect.numpy() - self.validation.affect) ** 2).mean() ** 0.5),
        }
