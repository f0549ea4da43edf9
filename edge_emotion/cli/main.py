"""Starts a command, and turns the errors that users can put right into one line."""

import logging
import os
import sqlite3
import sys
from collections.abc import Sequence
from importlib import import_module

from calibration.store import CalibrationError
from edge_emotion.cli.arguments import make_parser
from edge_emotion.config import INSTALLED_CONFIG, load_config
from edge_emotion.errors import InputError
from firmware_bridge.errors import DeviceError
from models_quantized.manifest import ModelError

# These work on recordings, and so ignore the board's own configuration.
OFFLINE_COMMANDS = ("classify", "demo", "export", "redecide", "replay", "report", "study")


def main(argv: Sequence[str] | None = None) -> int:
    arguments = make_parser().parse_args(argv)
    logging.basicConfig(format="%(message)s", level=logging.INFO)
    if arguments.config is None and arguments.command not in OFFLINE_COMMANDS:
        arguments.config = INSTALLED_CONFIG if INSTALLED_CONFIG.exists() else None
    try:
        command = import_module(f"edge_emotion.cli.{arguments.command}")
        status: int = command.run(arguments, load_config(arguments.config))
        sys.stdout.flush()
    except BrokenPipeError:  # The reader, such as `head`, has seen enough.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except (InputError, CalibrationError, DeviceError, ModelError, OSError, sqlite3.Error) as error:
        print(f"edge-emotion: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    return status
