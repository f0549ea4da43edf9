"""The options of the commands for field trials."""

from argparse import SUPPRESS, ArgumentParser
from collections.abc import Callable
from pathlib import Path
from typing import get_args

from calibration.habits import Response, Trait


def add_trips(parser: ArgumentParser) -> None:
    parser.add_argument("trips", nargs="+", type=Path, metavar="TRIP", help="files or folders")


def add_trip_commands(command: Callable[[str, str], ArgumentParser]) -> None:
    driver = command("driver", "Say who is driving, which starts a new trip; or list the drivers.")
    driver.add_argument("name", nargs="?", metavar="NAME", help="a pseudonym")
    driver.add_argument("--nobody", action="store_true", help="start an unassigned trip")
    driver.add_argument(
        "--video", choices=("none", "alerts", "all"), help="which pictures this driver's trips keep"
    )
    for option, words in (("--traits", Trait), ("--likes", Response), ("--dislikes", Response)):
        driver.add_argument(
            option, nargs="*", choices=get_args(words), help="for adaptive responses"
        )

    command("page", "Print the live page's address, with a QR code.")

    trial = command("trial", "Run an experiment's protocol, and write its labels.")
    trial.add_argument("protocol", type=Path, metavar="PROTOCOL.toml")
    trial.add_argument("--driver", metavar="NAME", required=True)

    pull = command("pull", "Fetch the trips of some boards over ssh.")
    pull.add_argument("hosts", nargs="*", metavar="user@host")
    pull.add_argument(
        "--to", type=Path, default=Path("trips"), metavar="FOLDER", help="default: trips"
    )
    pull.add_argument(
        "-o",
        action="append",
        default=[],
        dest="ssh_options",
        metavar="OPTION",
        help="passed to ssh, as in -o Port=2222",
    )
    pull.add_argument("--send", action="store_true", help=SUPPRESS)

    labels = command("labels", "Print a trip's labels as CSV, or change them from a CSV file.")
    labels.add_argument("trip", type=Path, metavar="TRIP")
    change = labels.add_mutually_exclusive_group()
    change.add_argument("--add", type=Path, metavar="FILE.csv")
    change.add_argument("--replace", type=Path, metavar="FILE.csv")

    assign = command("assign", "Give trips their driver.")
    assign.add_argument("driver", metavar="NAME")
    add_trips(assign)

    erase = command("erase", "Delete a driver's trips, pictures and calibration.")
    erase.add_argument("driver", metavar="NAME")
    erase.add_argument("folders", nargs="*", type=Path, metavar="FOLDER", help="of pulled trips")
    erase.add_argument("--yes", action="store_true", help="do not ask")

    report = command("report", "Write one HTML page about some trips.")
    add_trips(report)
    report.add_argument("out", type=Path, metavar="OUT.html")

    export = command("export", "Write trips as a table, with a row for each record.")
    add_trips(export)
    export.add_argument("out", type=Path, metavar="OUT.csv|OUT.parquet")

    add_trips(command("redecide", "Show which alerts the settings in --config would change."))
