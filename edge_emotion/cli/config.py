"""`edge-emotion config`."""

import logging
from argparse import Namespace

import msgspec
import tomlkit

from edge_emotion.config import Config, change_config
from edge_emotion.errors import InputError

log = logging.getLogger(__name__)


def _value(text: str) -> object:
    """As in TOML, but a string needs no quotes."""
    try:
        return msgspec.toml.decode(f"value = {text}")["value"]
    except msgspec.DecodeError:
        return text


def run(arguments: Namespace, config: Config) -> int:
    if arguments.changes:
        if arguments.config is None:
            raise InputError("give --config FILE, the file to change")
        pairs = (change.partition("=") for change in arguments.changes)
        change_config(arguments.config, {key: _value(text) for key, _, text in pairs})
        log.info("changed %s; a running monitor reads it when it next starts", arguments.config)
        return 0
    settings = {
        section: {key: value for key, value in values.items() if value is not None}
        for section, values in msgspec.to_builtins(config).items()
    }
    print(msgspec.json.encode(settings).decode() if arguments.json else tomlkit.dumps(settings))
    return 0
