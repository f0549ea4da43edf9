"""Starts a command, and turns the errors that users can put right into one line."""

import logging
import os
import sqlite3
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Sequence

from calibration.store import CalibrationError
from edge_emotion import __version__
from edge_emotion.cli.commands import COMMANDS
from edge_emotion.cli.parsing import add_commands
from edge_emotion.schema.errors import InputError
from edge_emotion.schema.skips import noting_skips
from edge_emotion.settings.config import Config
from edge_emotion.settings.files import INSTALLED_CONFIG, load_config, load_own_config
from firmware_bridge.errors import DeviceError
from models_quantized.manifest import ModelError


def make_parser() -> ArgumentParser:
    parser = ArgumentParser(
        prog="edge-emotion", description="Watches a driver for drowsiness, distraction and anger."
    )
    parser.add_argument("--version", action="version", version=f"%(prog)s {__version__}")
    parser.set_defaults(config=None, changes=())
    add_commands(parser, "edge_emotion.cli", COMMANDS)
    return parser


def _config_for(arguments: Namespace) -> Config:
    if arguments.config is None and not arguments.offline:
        if not INSTALLED_CONFIG.exists():
            return load_own_config()
        arguments.config = INSTALLED_CONFIG
    if arguments.changes and not arguments.config.exists():  # `config` is about to make it.
        return Config()
    return load_config(arguments.config)


def main(argv: Sequence[str] | None = None) -> int:
    logging.basicConfig(format="%(message)s")
    logging.getLogger("edge_emotion").setLevel(logging.INFO)  # Libraries' chatter stays out.
    try:
        arguments = make_parser().parse_args(argv)
        with noting_skips() as skipped:
            status: int = arguments.run(arguments, _config_for(arguments))
        sys.stdout.flush()
    except BrokenPipeError:  # The reader, such as `head`, has seen enough.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except (InputError, CalibrationError, DeviceError, ModelError, OSError, sqlite3.Error) as error:
        print(f"edge-emotion: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    return status or int(bool(skipped))
