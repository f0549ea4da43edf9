"""Losses that more than one task uses."""

import torch
from torch import Tensor

SMOOTHING = 0.01


def any_of_loss(logits: Tensor, allowed: Tensor) -> Tensor:
    """Cross-entropy where the label says only that the class is one of those allowed."""
    log_probabilities = logits.log_softmax(1)
    likelihood = log_probabilities.masked_fill(~allowed, -torch.inf).logsumexp(1)
    return -(likelihood + SMOOTHING * log_probabilities.mean(1)).mean()
