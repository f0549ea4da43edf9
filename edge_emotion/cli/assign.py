"""`edge-emotion assign`."""

from argparse import Namespace

from edge_emotion.calibrating import driver_file
from edge_emotion.config import Config
from edge_emotion.trips.trip import Trip, trip_paths


def run(arguments: Namespace, config: Config) -> int:
    driver = driver_file(config, arguments.driver).path.stem
    for path in trip_paths(arguments.trips):
        with Trip(path) as trip:
            print(f"{path.name}: {trip.header.driver or 'unassigned'} -> {driver}")
            trip.assign(driver)
    return 0
