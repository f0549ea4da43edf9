"""`edge-emotion calibrate`."""

import logging
import sys
import time
from argparse import Namespace

from calibration.store import DriverProfile
from edge_emotion.calibrating import driver_file
from edge_emotion.config import Config
from edge_emotion.live import guide
from edge_emotion.live.lending import borrowed_devices
from edge_emotion.live.session import live_session
from edge_emotion.monitor import make_live_decider
from firmware_bridge.errors import DeviceError
from firmware_bridge.hardware import Hardware
from firmware_bridge.settings import OUTPUT_NAMES

log = logging.getLogger(__name__)


def _trim(config: Config, hardware: Hardware) -> None:
    if not sys.stdin.isatty():
        log.warning("the EDA sensor is not trimmed: that step needs a terminal")
        return
    input("Take the electrodes off, keep them apart, and press Enter. ")
    try:
        guide.trim_front_end(config, hardware)
    except DeviceError as error:
        log.warning("the EDA sensor is not trimmed: %s", error)
    input("Put the electrodes on, and press Enter. ")


def run(arguments: Namespace, config: Config, hardware: Hardware | None = None) -> int:
    file, hardware = driver_file(config, arguments.driver), hardware or Hardware()
    decider = make_live_decider(config.muted(), guided=True)
    print("Do this parked: no alert sounds meanwhile.")
    with borrowed_devices(config.storage.path):
        if decider.has_eda:
            _trim(config, hardware)
        with live_session(config.muted(), hardware, decider) as runner:
            print("Sit as you drive, relax your face, and look at the road.", flush=True)
            guide.learn_rest(runner, lambda line: print(line, flush=True))
            rest = decider.baseline.learned
            print("Now close your eyes until the beep.", flush=True)
            shut = guide.learn_shut_eyes(runner)
            if runner.devices.panel:
                runner.devices.panel.show([float(name == "buzzer") for name in OUTPUT_NAMES])
                time.sleep(0.2)
    file.save(DriverProfile(guided=rest | shut))
    print(f"\aStored in {file.path}")
    if not shut:
        log.error("closed eyes were not seen, so sleep may be missed. Move the camera or the lamp")
    return 0 if shut else 1
