"""The small models that `python -m training fit` fits on real data, as plain numbers."""

import math
from collections.abc import Sequence
from functools import cache
from operator import mul
from pathlib import Path

import msgspec

FITTED_PATH = Path(__file__).with_name("fitted.json")


class Softmax(msgspec.Struct, frozen=True):
    """Multinomial logistic regression. Each row holds one class's weights."""

    weights: tuple[tuple[float, ...], ...]
    biases: tuple[float, ...]

    def __call__(self, features: Sequence[float]) -> list[float]:
        logits = [
            bias + sum(map(mul, row, features))
            for row, bias in zip(self.weights, self.biases, strict=True)
        ]
        largest = max(logits)
        return normalised([math.exp(logit - largest) for logit in logits])


def normalised(weights: list[float]) -> list[float]:
    total = sum(weights)
    return [weight / total for weight in weights]


class Fitted(msgspec.Struct, frozen=True):
    wrist_artefact: Softmax  # Clean, artefact.
    eda_arousal: dict[str, Softmax]  # Calm, aroused; by electrode site.
    body_arousal: dict[str, Softmax]  # Calm, aroused; by sensor.
    drowsiness: Softmax  # Alert, low vigilance, drowsy.
    face_likelihood: Softmax  # One class for each expression, fitted with equal priors.


@cache
def load_fitted() -> Fitted:
    return msgspec.json.decode(FITTED_PATH.read_bytes(), type=Fitted)
