"""The subcommands of `study`, and their options."""

from argparse import ArgumentParser
from pathlib import Path

from edge_emotion.cli.trip_arguments import add_trips

FEATURE_SETS = ("nasoz", "saffaryazdi", "face")
METHODS = ("knn", "discriminant", "svm", "forest", "levenberg_marquardt", "rprop", "dnn")


def two_or_more(text: str) -> int:
    if not 2 <= (value := int(text)) <= 100_000:
        raise ValueError(text)
    return value


def labels(text: str) -> list[str]:
    return [word.strip().casefold() for word in text.split(",")]


def _add_only(parser: ArgumentParser) -> None:
    parser.add_argument("--only", type=labels, default=[], metavar="A,B", help="the labels to keep")


def _add_json(parser: ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print JSON instead of a table")


def _add_inputs(parser: ArgumentParser, writes: bool) -> None:
    kinds = "trips, signal files, videos, or a list of trials"
    parser.add_argument("inputs", nargs="+", type=Path, metavar="INPUT", help=kinds)
    if writes:
        parser.add_argument("out", type=Path, metavar="OUT.csv")


def _add_trials(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--label",
        type=str.lower,
        default="label",
        metavar="KIND",
        help="a trip's kind of label (default: emotion), or a table's column (default: label)",
    )
    parser.add_argument(
        "--relaxed",
        type=str.casefold,
        default="baseline",
        metavar="LABEL",
        help="marks the relaxed stretches (default: %(default)s; failing that, the first minute)",
    )
    _add_only(parser)


def _add_windows(parser: ArgumentParser, window_s: int | None, sets: tuple[str, ...]) -> None:
    parser.add_argument("--sets", nargs="+", choices=FEATURE_SETS, default=sets)
    cut = parser.add_mutually_exclusive_group()
    cut.add_argument("--window", type=two_or_more, default=window_s, metavar="SECONDS")
    cut.add_argument("--apex", action="store_true", help="use the 15 s round each trial's apex")


def add_studies(study: ArgumentParser) -> None:
    studies = study.add_subparsers(dest="study", required=True)

    def command(name: str, summary: str) -> ArgumentParser:
        return studies.add_parser(name, help=summary, description=summary)

    fit = command("fit", "Fit the fusion, and tune the drowsiness thresholds.")
    pictures = command("pictures", "Write labelled video as folders for training.")
    for parser in (fit, pictures):
        add_trips(parser)
    fit.add_argument("--out", type=Path, default=Path("fusion.json"), metavar="FILE.json")
    fit.add_argument("--layers", choices=("small", "medium", "large"), default="small")
    pictures.add_argument("out", type=Path, metavar="FOLDER")

    features = command("features", "Write a table with a row of features for each trial.")
    lstm = command("lstm", "Score the stacked LSTM on windows of signals.")
    apex = command("apex-cnn", "Score the 3-D CNN on the clip round each trial's apex.")
    for parser in (features, lstm, apex):
        _add_inputs(parser, writes=parser is features)
        _add_trials(parser)
    _add_windows(features, None, FEATURE_SETS)
    _add_windows(lstm, 15, ("saffaryazdi",))

    compare = command("compare", "Score the papers' classifiers on a table of features.")
    compare.add_argument("table", type=Path, metavar="TABLE.csv")
    compare.add_argument("--methods", nargs="+", choices=METHODS, default=METHODS)
    compare.add_argument("--folds", type=two_or_more, default=5, help="default: %(default)s")
    compare.add_argument(
        "--personalise", action="store_true", help="first subtract each person's own median"
    )
    _add_only(compare)

    gsr = command("gsr-labels", "Label 15 s segments by their skin-conductance peaks.")
    encoder = command("encoder", "Learn those labels from the video, and vote on each segment.")
    for parser in (gsr, encoder):
        _add_inputs(parser, writes=True)
    for parser in (fit, compare, lstm, apex, encoder):
        _add_json(parser)
