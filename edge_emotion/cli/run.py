"""`edge-emotion run`."""

import signal
import threading
from argparse import Namespace

from edge_emotion.config import Config
from edge_emotion.live.service import serve
from firmware_bridge.hardware import Hardware


def run(arguments: Namespace, config: Config) -> int:
    stopping = threading.Event()
    for number in (signal.SIGTERM, signal.SIGINT, signal.SIGHUP):
        signal.signal(number, lambda *_: stopping.set())
    serve(config, Hardware(), arguments.driver or config.storage.driver, stopping)
    return 0
