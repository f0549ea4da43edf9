"""The commands and their options."""

import argparse
import math
from pathlib import Path

from edge_emotion.cli.study_arguments import add_studies
from edge_emotion.cli.trip_arguments import add_trip_commands


def finite(text: str) -> float:
    if not math.isfinite(value := float(text)):
        raise ValueError(text)
    return value


def positive(text: str) -> float:
    if (value := finite(text)) <= 0:
        raise ValueError(text)
    return value


def make_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="edge-emotion", description="Watches a driver for anger and drowsiness."
    )
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")

    def command(name: str, summary: str) -> argparse.ArgumentParser:
        added = commands.add_parser(name, help=summary, description=summary)
        added.add_argument("--config", type=Path, metavar="FILE", help="a TOML configuration")
        return added

    def add_jsonl(to: argparse.ArgumentParser) -> None:
        to.add_argument("--jsonl", metavar="FILE|-", help="write one JSON object per line")

    def add_trip(to: argparse.ArgumentParser) -> None:
        to.add_argument("--trip", type=Path, metavar="FILE", help="also record a new trip file")

    def add_driver(to: argparse.ArgumentParser, required: bool = False) -> None:
        to.add_argument(
            "--driver",
            metavar="NAME",
            required=required,
            help="whose calibration to use and update",
        )

    demo = command("demo", "Play a synthetic drive through the real networks and mock pins.")
    demo.add_argument(
        "--video",
        type=Path,
        default=Path("demo.mp4"),
        metavar="FILE",
        help="the annotated video to write (default: %(default)s)",
    )
    add_jsonl(demo)
    add_trip(demo)

    run = command("run", "Watch the driver, live, until stopped.")
    add_driver(run)

    replay = command("replay", "Run the monitor over a recording, as fast as it can.")
    replay.add_argument("video", nargs="?", type=Path, metavar="VIDEO|IMAGE_FOLDER|TRIP")
    replay.add_argument("--eda", type=Path, metavar="FILE", help="a CSV with t_s,eda_us")
    replay.add_argument("--pulse", type=Path, metavar="FILE", help="t_s, and ppg or heart_rate_bpm")
    replay.add_argument("--temperature", type=Path, metavar="FILE", help="t_s,skin_temperature_c")
    replay.add_argument(
        "--eda-offset",
        type=finite,
        default=0.0,
        metavar="SECONDS",
        help="added to the times of those three files",
    )
    replay.add_argument("--fps", type=positive, help="default: the video's own; 30 for a folder")
    add_driver(replay)
    add_jsonl(replay)
    add_trip(replay)

    classify = command("classify", "Read the face in each still picture.")
    classify.add_argument("images", nargs="+", metavar="IMAGE")
    add_jsonl(classify)

    add_driver(
        command("calibrate", "Learn a driver's resting face, and trim the EDA sensor."), True
    )

    doctor = command("doctor", "Check every part, and say what to do about each failure.")
    doctor.add_argument("--software", action="store_true", help="check only what needs no parts")

    profile = command("profile", "Time each stage, on the live camera or a recording.")
    profile.add_argument("video", nargs="?", type=Path, metavar="VIDEO")
    profile.add_argument(
        "--seconds",
        type=positive,
        default=20.0,
        help="how long to watch the live camera (default: %(default)g)",
    )
    profile.add_argument("--json", action="store_true", help="print JSON instead of a table")
    profile.add_argument("--trace", type=Path, metavar="FILE", help="write a trace for Perfetto")
    profile.add_argument(
        "--save", action="store_true", help="write the fastest engine to the configuration"
    )

    config = command("config", "Print every setting in force, or change some.")
    config.add_argument("changes", nargs="*", metavar="SECTION.KEY=VALUE")
    config.add_argument("--json", action="store_true", help="print JSON instead of TOML")

    command("silence", "Turn the buzzer and the LEDs off.")
    add_trip_commands(command)
    add_studies(command("study", "Learn from trips and signal files."))
    return parser
