"""Ghost-VGG (SVGG): a VGG of Ghost modules, with a spatial transformer, Mish and ECA."""

from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn import functional

from training.networks.layers import AffectHeads, conv_norm, conv_relu


@dataclass(frozen=True)
class GhostVggShape:
    stages: tuple[tuple[int, ...], ...]  # Channels of each convolution; pooling between stages.
    stem_channels: int = 0  # A stride-2 convolution ahead of the stages; 0 for none.
    ghost: bool = True
    plain_stages: int = 0  # So many come before the first of Ghost modules.
    transformer: bool = False
    mish: bool = False
    eca: bool = False
    input_px: int = 48


PAPER = GhostVggShape(
    stages=((64,) * 2, (128,) * 2, (256,) * 4, (512,) * 4, (512,) * 4),
    transformer=True,
    mish=True,
    eca=True,
)
EDGE = GhostVggShape(
    stages=((32, 32), (64, 64, 64), (192, 192), (320,)), stem_channels=32, plain_stages=2, eca=True
)


class GhostModule(nn.Module):
    """Half the channels by convolution, and half by a cheap filter on each of those."""

    def __init__(self, inputs: int, outputs: int, activation: type[nn.Module]) -> None:
        super().__init__()
        half = outputs // 2
        self.primary = nn.Sequential(conv_norm(inputs, half), activation())
        self.cheap = nn.Sequential(conv_norm(half, half, groups=half), activation())

    def forward(self, features: Tensor) -> Tensor:
        primary = self.primary(features)
        return torch.cat([primary, self.cheap(primary)], dim=1)


class ChannelAttention(nn.Module):
    """ECA: weighs each channel by a 1-D convolution over its neighbours' means."""

    def __init__(self) -> None:
        super().__init__()
        self.mix = nn.Conv1d(1, 1, 5, padding=2, bias=False)

    def forward(self, features: Tensor) -> Tensor:
        weights = torch.sigmoid(self.mix(features.mean((2, 3)).unsqueeze(1)))
        return features * weights.reshape(features.shape[0], -1, 1, 1)


class SpatialTransformer(nn.Module):
    """Predicts an affine warp of the face and applies it. Starts as the identity."""

    def __init__(self, input_px: int) -> None:
        super().__init__()
        # A constant, because LiteRT has no operator for what `affine_grid` exports as.
        pixels = functional.affine_grid(torch.eye(2, 3)[None], [1, 1, input_px, input_px], False)
        self.pixels = nn.Buffer(functional.pad(pixels.reshape(1, -1, 2), (0, 1), value=1.0))
        offset = nn.Linear(16 * 3 * 3, 6)
        nn.init.zeros_(offset.weight)
        offset.bias = nn.Parameter(torch.eye(2, 3).flatten())
        self.locate = nn.Sequential(
            conv_relu(1, 8, 6, 2),
            conv_relu(8, 16, 4, 2),
            nn.AdaptiveAvgPool2d(3),
            nn.Flatten(),
            offset,
        )

    def forward(self, faces: Tensor) -> Tensor:
        warp = self.locate(faces).reshape(-1, 2, 3)
        grid = (self.pixels @ warp.transpose(1, 2)).reshape(-1, *faces.shape[2:], 2)
        return functional.grid_sample(faces, grid, align_corners=False)


class GhostVgg(nn.Sequential):
    def __init__(self, shape: GhostVggShape) -> None:
        activation = nn.Mish if shape.mish else nn.ReLU
        layers: list[nn.Module] = [SpatialTransformer(shape.input_px)] if shape.transformer else []
        channels = shape.stem_channels or 1
        if shape.stem_channels:
            layers += [conv_norm(1, channels, kernel=4, stride=2), activation()]
        for index, stage in enumerate(shape.stages):
            if index:
                layers.append(nn.MaxPool2d(2))
            for width in stage:
                if shape.ghost and index >= shape.plain_stages:
                    layers.append(GhostModule(channels, width, activation))
                else:
                    layers += [conv_norm(channels, width), activation()]
                channels = width
            if shape.eca:
                layers.append(ChannelAttention())
        super().__init__(*layers, AffectHeads(channels))
