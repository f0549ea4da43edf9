"""`edge-emotion study compare`."""

from argparse import Namespace

from edge_emotion.cli.studies.common import print_scores
from edge_emotion.config import Config
from edge_emotion.study.compare import compare, personalised
from edge_emotion.study.feature_table import read_features
from edge_emotion.study.learners import LEARNERS


def run(arguments: Namespace, config: Config) -> None:
    dataset = read_features(arguments.table, arguments.only)
    dataset = personalised(dataset) if arguments.personalise else dataset
    learners = {name: LEARNERS[name] for name in arguments.methods}
    scores = compare(dataset, learners, fold_count=arguments.folds)
    print_scores(scores, sorted(set(dataset.labels)), arguments.json)
