"""Prints the figures of docs/study.md."""

from collections.abc import Sequence
from pathlib import Path

from training.evaluate.methods import studies
from training.evaluate.methods.apexes import apex_figures
from training.evaluate.methods.body import body_figures
from training.evaluate.metrics import print_figures

TABLES = {
    "stressid": studies.print_stressid,
    "nasoz": studies.print_nasoz,
    "eeg": studies.print_eeg,
}
FIGURES = {
    "body": body_figures,
    "apex": apex_figures,
    "lstm": studies.lstm_figures,
    "gsr-labels": studies.gsr_label_figures,
    "encoder": studies.encoder_figures,
    "apex-cnn": studies.apex_network_figures,
}


def evaluate_methods(data_root: Path, parts: Sequence[str]) -> None:
    if unknown := set(parts) - {*TABLES, *FIGURES}:
        raise SystemExit(f"{unknown.pop()} is not one of {', '.join([*TABLES, *FIGURES])}")
    for part in parts or [*TABLES, *FIGURES]:
        if part in TABLES:
            TABLES[part](data_root)
        else:
            print_figures(part, {"result": FIGURES[part](data_root)})
