"""`python -m training`: train, ship, fit and evaluate."""

import argparse
import dataclasses
import os
import shutil
from pathlib import Path

import cv2
import torch

from training.export.specs import SHIPPED
from training.recipes import PARENTS, RECIPES, run_recipe


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="python -m training", description=__doc__)
    parser.add_argument(
        "--data",
        type=Path,
        default=os.environ.get("EDGE_EMOTION_DATA"),
        help="default: $EDGE_EMOTION_DATA",
    )
    parser.add_argument("--runs", type=Path, default=Path("runs"), help="checkpoints and caches")
    parser.add_argument("--threads", type=int, default=1)
    commands = parser.add_subparsers(dest="command", required=True)
    train = commands.add_parser("train", help="train a recipe, or go on from its checkpoint")
    train.add_argument("recipe", choices=["detector", *RECIPES])
    train.add_argument("--steps", type=int)
    train.add_argument("--rate", type=float, help="share of the peak learning rate")
    train.add_argument("--start", type=Path, help="weights to begin with, such as a float parent")
    train.add_argument("--ship", action="store_true", help="then make it the parent, and ship it")
    ship = commands.add_parser("ship", help="quantize float parents into the wheel")
    ship.add_argument("networks", nargs="+", choices=list(SHIPPED))
    commands.add_parser("evaluate", help="measure the shipped files, and update the manifest")
    commands.add_parser("robustness", help="measure the pipeline on degraded pictures")
    commands.add_parser("fit", help="fit the decision layer's small models")
    commands.add_parser("evaluate-decisions", help="measure the decision layer")
    commands.add_parser("demo-faces", help="make the demo's average faces")
    return parser


def _train(arguments: argparse.Namespace) -> Path:
    changes = {key: value for key in ("steps", "rate") if (value := getattr(arguments, key))}
    schedule = (
        dataclasses.replace(RECIPES[arguments.recipe].schedule, **changes) if changes else None
    )
    return run_recipe(arguments.recipe, arguments.data, arguments.runs, schedule, arguments.start)


def main() -> None:
    parser = _parser()
    arguments = parser.parse_args()
    if arguments.data is None or not arguments.data.is_dir():
        parser.error("give the data folder with --data or EDGE_EMOTION_DATA (docs/training.md)")
    if arguments.command == "train" and arguments.ship and arguments.recipe not in SHIPPED:
        parser.error(f"only {', '.join(SHIPPED)} are shipped")
    torch.set_num_threads(arguments.threads)
    torch.set_flush_denormal(True)
    cv2.setNumThreads(1)
    data, cache = arguments.data, arguments.runs / "cache"
    cache.mkdir(parents=True, exist_ok=True)
    to_ship = arguments.networks if arguments.command == "ship" else []
    # The converters take seconds to import, so each command imports only what it needs.
    match arguments.command:
        case "train":
            weights = _train(arguments)
            if arguments.ship:
                shutil.copy(weights, PARENTS / f"{arguments.recipe}.safetensors")
                to_ship = [arguments.recipe]
        case "evaluate":
            from training.evaluate.networks import evaluate_networks

            evaluate_networks(data)
        case "robustness":
            from training.evaluate.robustness import print_robustness

            print_robustness(data)
        case "fit":
            from training.fit.everything import fit_everything

            fit_everything(data)
        case "evaluate-decisions":
            from training.evaluate.decisions import evaluate_decisions

            evaluate_decisions(data)
        case "demo-faces":
            from training.demo_faces import make_demo_faces

            make_demo_faces(data, cache)
    for name in to_ship:
        from training.export.ship import ship

        ship(name, data, cache)


main()
