"""`edge-emotion study apex-cnn`."""

from argparse import Namespace

from edge_emotion.cli.studies.common import print_scores, recordings
from edge_emotion.config import Config
from edge_emotion.study.deep.apex_network import score_apex_network
from edge_emotion.study.trials import Cutting


def run(arguments: Namespace, config: Config) -> None:
    cutting = Cutting(relaxed=arguments.relaxed, only=tuple(arguments.only), round_apex=True)
    classes, score = score_apex_network(recordings(arguments, config), cutting, config)
    print_scores([score], classes, arguments.json)
