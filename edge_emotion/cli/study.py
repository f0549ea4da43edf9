"""`edge-emotion study`."""

from argparse import Namespace
from importlib import import_module

from edge_emotion.cli.output import extra
from edge_emotion.config import Config

NEED_PYTORCH = ("apex-cnn", "encoder", "lstm")


def run(arguments: Namespace, config: Config) -> int:
    with extra("deep" if arguments.study in NEED_PYTORCH else "study"):
        study = import_module(f"edge_emotion.cli.studies.{arguments.study.replace('-', '_')}")
    study.run(arguments, config)
    return 0
