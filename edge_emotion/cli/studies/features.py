"""`edge-emotion study features`."""

from argparse import Namespace

from edge_emotion.cli.studies.common import new_table, recordings
from edge_emotion.config import Config
from edge_emotion.study.feature_table import write_features
from edge_emotion.study.trials import Cutting, feature_rows


def cutting_of(arguments: Namespace) -> Cutting:
    sets, only = tuple(arguments.sets), tuple(arguments.only)
    return Cutting(sets, arguments.relaxed, only, arguments.window, arguments.apex)


def run(arguments: Namespace, config: Config) -> None:
    with new_table(arguments.out) as draft:
        rows = feature_rows(recordings(arguments, config), cutting_of(arguments), config)
        write_features(rows, draft)
    print(f"Wrote {len(rows)} rows to {arguments.out}")
