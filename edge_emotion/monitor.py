"""The whole clock-free core, as every command assembles it."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Final

import cv2
import msgspec

from calibration.habits import Habits
from calibration.store import DriverProfile
from edge_emotion.config import Config
from edge_emotion.decide.baseline import Baseline
from edge_emotion.decide.decider import Decider
from edge_emotion.decide.learned import FusionModel
from edge_emotion.decide.responses.responder import Responder
from edge_emotion.errors import InputError
from edge_emotion.messages import BodySensor, Observation
from edge_emotion.perceive.apex import ApexSpotter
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


def _read_fusion_model(path: Path) -> FusionModel:
    try:
        return msgspec.json.decode(path.expanduser().read_bytes(), type=FusionModel)
    except (OSError, msgspec.DecodeError) as error:
        raise InputError(f"anger.fusion_model: {path} cannot be used: {error}") from error


def make_decider(
    config: Config,
    profile: DriverProfile | None = None,
    *,
    has_eda: bool,
    body_sensors: tuple[BodySensor, ...] = (),
    habits: Habits | None = None,
    guided: bool = False,
    fusion_model: FusionModel | None = None,
) -> Decider:
    if fusion_model is None and config.anger.fusion_model:
        fusion_model = _read_fusion_model(Path(config.anger.fusion_model))
    baseline = Baseline(profile or DriverProfile(), guided=guided)
    site = config.eda.site if has_eda else None
    # A muted monitor offers nothing, and so must not learn from what follows.
    responds = config.responses.enabled and not config.pins.muted
    responder = Responder(habits or Habits()) if responds else None
    return Decider(
        config.drowsiness, config.anger, baseline, site, fusion_model, body_sensors, responder
    )


def make_live_decider(
    config: Config,
    profile: DriverProfile | None = None,
    habits: Habits | None = None,
    *,
    guided: bool = False,
) -> Decider:
    """For the sensors that the configuration says are wired."""
    has_eda, sensors = config.eda.adc != "none", config.body.sensors
    return make_decider(
        config, profile, has_eda=has_eda, body_sensors=sensors, habits=habits, guided=guided
    )


def upright(frame: Image, rotation_deg: int) -> Image:
    return cv2.rotate(frame, _ROTATIONS[rotation_deg]) if rotation_deg else frame


class Watcher:
    """Perceives frames as the configured camera delivers them."""

    def __init__(self, config: Config, networks: Networks) -> None:
        cv2.setNumThreads(1)  # The crops are too small to repay a thread pool.
        self._rotation_deg = config.camera.rotation_deg
        self._seat_side = config.camera.seat_side
        self._spots_apexes = config.anger.enabled and config.anger.micro_expressions
        self.use(networks)

    def use(self, networks: Networks) -> None:
        """Start afresh on these networks."""
        self._networks = networks
        spotter = ApexSpotter() if self._spots_apexes else None
        self.perceiver = Perceiver(networks, self._seat_side, spotter)

    def observe(self, t: float, frame: Image, shedding: Shedding = Shedding.NONE) -> Observation:
        return self.perceiver.perceive(t, upright(frame, self._rotation_deg), shedding)

    def observe_still(self, picture: Image) -> Observation:
        self.use(self._networks)
        return self.perceiver.perceive_still(upright(picture, self._rotation_deg))
