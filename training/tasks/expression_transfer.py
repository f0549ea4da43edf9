"""Lends the few drivers' expressions to thousands of neutral faces, as a change of shading."""

import torch
from torch import Tensor

from training import augment

DARKEST = 0.03  # Keeps the noise in a shadow from being a large ratio.
FACE_HALF_WIDTH, FACE_HALF_HEIGHT = 0.62, 0.8


class ExpressionTransfer:
    def __init__(self, posed: Tensor, people: list[tuple[str, int]], neutral: Tensor) -> None:
        """A face's change is its ratio to that person's median face. All are aligned patches."""
        self._neutral, margin = neutral, posed.shape[-1] // 4
        logs = (posed + DARKEST).log()
        logs -= logs[:, :, margin:-margin, margin:-margin].mean((2, 3), keepdim=True)
        for person in set(people):
            own = torch.tensor([other == person for other in people])
            logs[own] -= logs[own].median(0).values
        shape = torch.tensor([0.0, 0.0, FACE_HALF_WIDTH, FACE_HALF_HEIGHT])
        self._changes = logs.clamp(-1, 1) * augment.ellipse(logs, *shape)

    def lend(self, rows: Tensor) -> Tensor:
        faces = self._neutral[torch.randint(len(self._neutral), (len(rows),))]
        ratios = torch.exp(self._changes[rows] * augment.uniform(len(rows), 0.8, 1.4))
        return (0.8 * faces * ratios).clamp(0, 1)
