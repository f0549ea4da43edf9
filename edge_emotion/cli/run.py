"""`edge-emotion run`."""

import signal
from argparse import Namespace

from edge_emotion.config import Config
from edge_emotion.live.service import Service
from firmware_bridge.hardware import Hardware


def run(arguments: Namespace, config: Config) -> int:
    service = Service(config, Hardware(), arguments.driver)
    for number in (signal.SIGTERM, signal.SIGINT, signal.SIGHUP):
        signal.signal(number, lambda *_: service.stopping.set())
    service.serve()
    return 0
