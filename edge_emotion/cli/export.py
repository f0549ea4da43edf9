"""`edge-emotion export`."""

from argparse import Namespace

from edge_emotion.cli.output import extra, replacing
from edge_emotion.config import Config
from edge_emotion.review.export import write_csv, write_parquet
from edge_emotion.trips.trip import trip_paths

WRITERS = {".csv": write_csv, ".parquet": write_parquet}


def run(arguments: Namespace, config: Config) -> int:
    with replacing(arguments.out, tuple(WRITERS)) as draft, extra("report"):
        WRITERS[arguments.out.suffix.lower()](trip_paths(arguments.trips), draft)
    print(f"Wrote {arguments.out}")
    return 0
