"""Compares the engines and thread counts that this machine has."""

import logging
import os
import time
from importlib.util import find_spec
from typing import Final

import msgspec
import numpy as np
from msgspec.structs import replace

from edge_emotion.assembly.watcher import network_loader
from edge_emotion.settings.config import Config
from models_quantized.engine import Network
from models_quantized.loading import EngineSettings, load_tensorrt
from models_quantized.manifest import read_manifest

# Roughly, at 30 frames a second, while a face is tracked.
CALLS_PER_FRAME: Final = {
    "landmarks": 1,
    "eyes": 1.2,
    "ghost_vgg": 1 / 16,
    "se_resnext": 1 / 16,
    "detector": 1 / 60,
}
REPEATS: Final = 30
WORTH_A_CORE: Final = 0.8  # A dearer setting must take at most this share of the time.
log = logging.getLogger(__name__)


class EngineTiming(msgspec.Struct, frozen=True):
    kind: str
    threads: int
    frame_ms: float


def _median_ms(network: Network, shape: tuple[int, ...]) -> float:
    tensor, times_s = np.zeros(shape, np.float32), []
    for _ in range(REPEATS):
        start_s = time.perf_counter()
        network(tensor)
        times_s.append(time.perf_counter() - start_s)
    return 1000 * float(np.median(times_s))


def _time_engine(config: Config, settings: EngineSettings) -> EngineTiming:
    models, frame_ms = read_manifest().models, 0.0
    for name, calls in CALLS_PER_FRAME.items():
        if settings.kind == "tensorrt":  # Directly, lest a fallback be timed in its name.
            network = load_tensorrt(models[name], config.storage.engines)
        else:
            network = network_loader(replace(config, engine=settings))(name)
        frame_ms += calls * _median_ms(network, models[name].input.shape)
    return EngineTiming(settings.kind, settings.threads, round(frame_ms, 3))


def compare_engines(config: Config) -> list[EngineTiming]:
    counts = [count for count in (1, 2, 4) if count <= (os.cpu_count() or 1)]
    timings = [_time_engine(config, EngineSettings("litert", count)) for count in counts]
    if find_spec("tensorrt"):
        try:
            timings.append(_time_engine(config, EngineSettings("tensorrt")))
        except Exception as error:  # CUDA raises anything.
            log.warning("TensorRT is left out: %s", error)
    return timings


def best_engine(timings: list[EngineTiming]) -> EngineTiming:
    best = timings[0]
    for timing in timings[1:]:
        if timing.frame_ms < WORTH_A_CORE * best.frame_ms:
            best = timing
    return best
