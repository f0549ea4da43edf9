"""The landmark network: a plain convolution stack, so that it quantizes and delegates whole."""

from torch import Tensor, nn

from edge_emotion.perceive.geometry import LANDMARKS
from training.networks.layers import conv_relu

INPUT_PX = 64
FEATURES = 192


class LandmarkNetwork(nn.Module):
    """Gives the landmarks' offsets from the centre, facing, and the face and yawn logits."""

    def __init__(self) -> None:
        super().__init__()
        self.features = nn.Sequential(
            conv_relu(1, 16, 4, 2),
            conv_relu(16, 32, 4, 2),
            conv_relu(32, 48, 4, 2),
            conv_relu(48, 48),
            conv_relu(48, 64, 4, 2),
            conv_relu(64, 64),
            nn.Conv2d(64, FEATURES, 4, bias=False),
            nn.BatchNorm2d(FEATURES),
            nn.ReLU(),
            nn.Flatten(),
        )
        self.points = nn.Linear(FEATURES, 2 * len(LANDMARKS))
        self.facing = nn.Linear(FEATURES, 2)
        self.logits = nn.Linear(FEATURES, 2)
        nn.init.zeros_(self.points.weight)

    def forward(self, crop: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        features = self.features(crop)
        return self.points(features) * 0.125, self.facing(features), self.logits(features)
