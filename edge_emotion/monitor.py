"""The whole clock-free core, as every command assembles it."""

from collections.abc import Callable
from functools import partial
from typing import Final

import cv2

from calibration.store import DriverProfile
from edge_emotion.config import Config
from edge_emotion.decide.baseline import Baseline
from edge_emotion.decide.decider import Decider
from edge_emotion.messages import Observation
from edge_emotion.perceive.geometry import GEOMETRY_NAME, Image
from edge_emotion.perceive.perceiver import Networks, Perceiver, Shedding
from models_quantized.engine import Network
from models_quantized.loading import load_network

_ROTATIONS: Final = {
    90: cv2.ROTATE_90_CLOCKWISE,
    180: cv2.ROTATE_180,
    270: cv2.ROTATE_90_COUNTERCLOCKWISE,
}


def network_loader(config: Config) -> Callable[[str], Network]:
    cache = config.storage.engines
    return partial(load_network, geometry=GEOMETRY_NAME, settings=config.engine, cache=cache)


def load_networks(config: Config) -> Networks:
    return Networks.load(network_loader(config), expression=config.anger.enabled)


def make_decider(
    config: Config, profile: DriverProfile | None = None, *, has_eda: bool, guided: bool = False
) -> Decider:
    baseline = Baseline(profile or DriverProfile(), guided=guided)
    return Decider(config.drowsiness, config.anger, baseline, config.eda.site if has_eda else None)


class Watcher:
    """Perceives frames as the configured camera delivers them."""

    def __init__(self, config: Config, networks: Networks) -> None:
        cv2.setNumThreads(1)  # The crops are too small to repay a thread pool.
        self._rotation = _ROTATIONS.get(config.camera.rotation_deg)
        self._seat_side = config.camera.seat_side
        self.use(networks)

    def use(self, networks: Networks) -> None:
        """Start afresh on these networks."""
        self._networks = networks
        self.perceiver = Perceiver(networks, self._seat_side)

    def observe(self, t: float, frame: Image, shedding: Shedding = Shedding.NONE) -> Observation:
        return self.perceiver.perceive(t, self._upright(frame), shedding)

    def observe_still(self, picture: Image) -> Observation:
        self.use(self._networks)
        return self.perceiver.perceive_still(self._upright(picture))

    def _upright(self, frame: Image) -> Image:
        return frame if self._rotation is None else cv2.rotate(frame, self._rotation)
