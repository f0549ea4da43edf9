"""The eye network: open, closed or not visible, from one eye's crop."""

from torch import Tensor, nn

from training.networks.layers import conv_relu

INPUT_PX = 32
EYE_STATES = ("open", "closed", "unseen")


class EyeNetwork(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.features = nn.Sequential(
            conv_relu(1, 16, 4, 2),
            conv_relu(16, 32, 4, 2),
            conv_relu(32, 32),
            conv_relu(32, 48, 4, 2),
            conv_relu(48, 64),
        )
        self.state = nn.Linear(64, len(EYE_STATES))

    def forward(self, eyes: Tensor) -> tuple[Tensor]:
        return (self.state(self.features(eyes).mean((2, 3))),)
