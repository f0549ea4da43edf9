"""`edge-emotion study encoder`."""

from argparse import Namespace

import numpy as np

from edge_emotion.cli.studies.common import new_table, print_scores, write_segments
from edge_emotion.config import Config
from edge_emotion.study.compare import Score
from edge_emotion.study.deep.encoder import vote_segments
from edge_emotion.study.folds import balanced_accuracy
from edge_emotion.study.sources import read_recordings


def run(arguments: Namespace, config: Config) -> None:
    with new_table(arguments.out) as draft:
        segments = vote_segments(read_recordings(arguments.inputs, config), config)
        rows = [
            (subject, name, round(gsr.start_s, 3), round(gsr.end_s, 3), gsr.label, said)
            for subject, name, gsr, said in segments
        ]
        write_segments(draft, ["gsr_label", "video_label"], rows)
    wanted, said = np.array([row[-2:] for row in rows if all(row[-2:])]).T
    score = Score("encoder_svm", "face", "person", balanced_accuracy(wanted, said))
    print_scores([score], sorted(set(wanted)), arguments.json)
