"""`edge-emotion study pictures`."""

from argparse import Namespace

from edge_emotion.config import Config
from edge_emotion.study.pictures import write_pictures
from edge_emotion.trips.trip import Trip, trip_paths


def run(arguments: Namespace, config: Config) -> None:
    arguments.out.mkdir(mode=0o770, parents=True, exist_ok=True)
    for path in trip_paths(arguments.trips):
        with Trip(path) as trip:
            print(f"{path.name}: {write_pictures(trip, arguments.out)} pictures", flush=True)
