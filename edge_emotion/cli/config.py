"""`edge-emotion config`."""

from argparse import Namespace

import msgspec
import tomlkit

from edge_emotion.config import Config


def run(arguments: Namespace, config: Config) -> int:
    settings = {
        section: {key: value for key, value in values.items() if value is not None}
        for section, values in msgspec.to_builtins(config).items()
    }
    print(msgspec.json.encode(settings).decode() if arguments.json else tomlkit.dumps(settings))
    return 0
