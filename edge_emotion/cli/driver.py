"""`edge-emotion driver`."""

from argparse import Namespace

from edge_emotion.config import Config
from edge_emotion.drivers import Drivers
from edge_emotion.errors import InputError


def run(arguments: Namespace, config: Config) -> int:
    drivers, name = Drivers(config), arguments.name
    if (arguments.video and not name) or (name and arguments.nobody):
        raise InputError("--video needs a driver's name, and --nobody takes none")
    if arguments.video:
        drivers.set_video(name, arguments.video)
    if name or arguments.nobody:
        drivers.pick(name)
    pick = drivers.picked()
    print(f"driving now: {(pick.driver if pick else config.storage.driver) or 'unassigned'}")
    for known in drivers.known():
        print(f"{known}: video {drivers.video(known)}")
    return 0
