"""`edge-emotion study lstm`."""

from argparse import Namespace

from edge_emotion.cli.studies.common import print_scores, recordings
from edge_emotion.cli.studies.features import cutting_of
from edge_emotion.config import Config
from edge_emotion.study.compare import compare
from edge_emotion.study.deep.lstm import stacked_lstm
from edge_emotion.study.trials import sequences


def run(arguments: Namespace, config: Config) -> None:
    dataset = sequences(recordings(arguments, config), cutting_of(arguments), config)
    scores = compare(dataset, {"lstm": stacked_lstm}, ["person"])
    print_scores(scores, sorted(set(dataset.labels)), arguments.json)
