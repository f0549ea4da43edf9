"""`edge-emotion trial`."""

from argparse import Namespace

from msgspec.structs import replace

from edge_emotion.config import Config, read_toml
from edge_emotion.errors import InputError
from edge_emotion.live.drive import driving
from edge_emotion.live.lending import borrowed_devices
from edge_emotion.live.trial import Protocol, run_protocol
from edge_emotion.page.hosting import hosted_page
from firmware_bridge.hardware import Hardware


def run(arguments: Namespace, config: Config, hardware: Hardware | None = None) -> int:
    protocol = read_toml(arguments.protocol, Protocol)
    config = replace(config, storage=replace(config.storage, record_trips=True))
    if protocol.alerts == "log_only":
        config = config.muted()
        print("Alerts are logged, and neither shown nor sounded.")
    with (
        borrowed_devices(config.storage.path),
        driving(config, hardware or Hardware(), arguments.driver) as drive,
        hosted_page(config, drive, may_pick=False),
    ):
        print("Type a sleepiness rating (1 to 9) or a note at any time, then Enter.")
        run_protocol(protocol, drive, lambda line: print(line, flush=True))
    if drive.runner.chores.storage_failing or not drive.recorder:
        raise InputError("the trip could not be stored whole; check the disk")
    print(f"Recorded {drive.recorder.path}")
    return 0
