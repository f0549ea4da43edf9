"""SE-ResNeXt as in DRER: residual blocks with a grouped convolution and squeeze-excitation."""

from dataclasses import dataclass

import torch
from torch import Tensor, nn

from training.networks.layers import AffectHeads, conv_norm, conv_relu


@dataclass(frozen=True)
class SeResNextShape:
    stages: tuple[tuple[int, int], ...]  # (channels, blocks); later stages halve the picture.
    groups: int  # 1 switches grouping off.
    stem_kernel: int
    stem_pool: bool
    input_px: int
    squeeze_excite: bool = True


PAPER = SeResNextShape(
    stages=((64, 3), (128, 4), (256, 6), (512, 3)),
    groups=32,
    stem_kernel=7,
    stem_pool=True,
    input_px=224,
)
EDGE = SeResNextShape(
    stages=((32, 1), (64, 2), (128, 2), (192, 1)),
    groups=4,
    stem_kernel=4,
    stem_pool=False,
    input_px=48,
)


class SqueezeExcite(nn.Module):
    def __init__(self, channels: int, reduction: int = 4) -> None:
        super().__init__()
        self.gate = nn.Sequential(
            nn.Linear(channels, channels // reduction),
            nn.ReLU(),
            nn.Linear(channels // reduction, channels),
            nn.Sigmoid(),
        )

    def forward(self, features: Tensor) -> Tensor:
        weights: Tensor = self.gate(features.mean((2, 3)))
        return features * weights[:, :, None, None]


class ResidualBlock(nn.Module):
    def __init__(self, inputs: int, outputs: int, stride: int, shape: SeResNextShape) -> None:
        super().__init__()
        self.branch = nn.Sequential(
            conv_relu(inputs, outputs, stride=stride),
            conv_norm(outputs, outputs, groups=shape.groups),
            SqueezeExcite(outputs) if shape.squeeze_excite else nn.Identity(),
        )
        self.shortcut = conv_norm(inputs, outputs, 1, stride) if stride > 1 else nn.Identity()

    def forward(self, features: Tensor) -> Tensor:
        return torch.relu(self.branch(features) + self.shortcut(features))


class SeResNext(nn.Sequential):
    def __init__(self, shape: SeResNextShape) -> None:
        channels = shape.stages[0][0]
        layers: list[nn.Module] = [conv_relu(1, channels, shape.stem_kernel, stride=2)]
        if shape.stem_pool:
            layers.append(nn.MaxPool2d(3, stride=2, padding=1))
        for index, (width, blocks) in enumerate(shape.stages):
            for block in range(blocks):
                stride = 2 if index and not block else 1
                layers.append(ResidualBlock(channels, width, stride, shape))
                channels = width
        super().__init__(*layers, AffectHeads(channels))
