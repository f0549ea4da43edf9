"""The monitor as it runs in the car: from start to stop, lending its devices when asked."""

import logging
import threading
from collections.abc import Callable
from contextlib import closing

from calibration.store import CalibrationError, DriverFile
from edge_emotion.calibrating import CalibrationKeeper, driver_file
from edge_emotion.config import Config
from edge_emotion.decide.timing import Pace
from edge_emotion.live.lending import Lock, holding
from edge_emotion.live.runner import Step
from edge_emotion.live.session import live_session
from edge_emotion.monitor import make_decider
from edge_emotion.narration import Narrator
from firmware_bridge.hardware import Hardware
from firmware_bridge.notify import notify_systemd

LENDING_POLL_S = 0.25
log = logging.getLogger(__name__)


def _open_calibration(file: DriverFile | None) -> CalibrationKeeper | None:
    """A damaged calibration is left as it is, and must not keep the monitor from watching."""
    try:
        return CalibrationKeeper(file) if file else None
    except CalibrationError as error:
        log.error("%s. Watching with population defaults", error)
        return None


def serve(
    config: Config,
    hardware: Hardware,
    driver: str | None,
    stopping: threading.Event,
    on_step: Callable[[Step], None] = lambda _: None,
) -> None:
    file = driver_file(config, driver) if driver else None
    if config.eda.adc == "none":
        log.info("no EDA sensor is configured, so working from the face alone")
    with closing(Lock(config.storage.path, "wanted")) as wanted:
        while not stopping.is_set():
            if wanted.is_held_elsewhere():
                notify_systemd("READY=1\nWATCHDOG=1\nSTATUS=devices lent")
                stopping.wait(LENDING_POLL_S)
                continue
            with holding(config.storage.path, "devices"):
                _watch(config, hardware, _open_calibration(file), stopping, wanted, on_step)


def _watch(
    config: Config,
    hardware: Hardware,
    keeper: CalibrationKeeper | None,
    stopping: threading.Event,
    wanted: Lock,
    on_step: Callable[[Step], None],
) -> None:
    has_eda = config.eda.adc != "none"
    decider = make_decider(config, keeper.profile if keeper else None, has_eda=has_eda)
    writers = [lambda: keeper.save(decider.baseline.learned)] if keeper else []
    narrator, lending_pace = Narrator(), Pace(LENDING_POLL_S)
    with live_session(config, hardware, decider, writers) as runner:
        notify_systemd("READY=1\nSTATUS=watching")
        log.info("watching")
        while not stopping.is_set():
            step = runner.step()
            on_step(step)
            for line in narrator.news(step.record):
                log.info("%s", line)
            if lending_pace.due(step.tick.t) and wanted.is_held_elsewhere():
                log.warning("not watching while another command has the devices")
                return
