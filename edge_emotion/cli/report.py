"""`edge-emotion report`."""

from argparse import Namespace

from edge_emotion.cli.output import extra, replacing
from edge_emotion.config import Config
from edge_emotion.trips.trip import trip_paths


def run(arguments: Namespace, config: Config) -> int:
    with extra("report"):
        from edge_emotion.review.report import render_report
    with replacing(arguments.out, (".html", ".htm")) as draft:
        draft.write_text(render_report(trip_paths(arguments.trips)), encoding="utf-8")
    print(f"Wrote {arguments.out}")
    return 0
