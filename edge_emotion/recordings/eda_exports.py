"""EDA in the files that Empatica, OpenSignals and Affectiva software export."""

import json
import re
from collections.abc import Callable, Iterable
from itertools import islice
from typing import Final

from edge_emotion.errors import InputError
from edge_emotion.recordings.eda_tables import Rows, number

Reader = Callable[[list[str], Iterable[str]], Rows]
E4_SAMPLES_PER_S: Final = 4.0
OPENSIGNALS_FULL_SCALE_US: Final = 25.0  # 3 V over 0.12 V/uS, and BITalino's 3.3 V over 0.132.


def reader_for(head: list[str], file_name: str) -> Reader | None:
    first = head[0].lower() if head else ""
    if "opensignals" in first:
        return _read_opensignals
    if "affectiva" in first:
        return _read_affectiva
    if re.fullmatch(r"1\d{9}([.,]\d+)?\s*", first):
        if "eda" not in file_name.lower():  # Its temperature file has the same layout and rate.
            raise InputError("of an Empatica E4 export, give EDA.csv, with EDA in its name")
        return _read_empatica
    return None


def _at_fixed_rate(
    lines: Iterable[str], skipped: int, samples_per_s: float, to_us: Callable[[str], float]
) -> Rows:
    if not samples_per_s > 0:
        raise InputError("its header gives no usable sampling rate")
    filled = (row for row in islice(enumerate(lines, 1), skipped, None) if row[1].strip(" \t\n,;"))
    for index, (line, text) in enumerate(filled):
        try:
            yield line, index / samples_per_s, to_us(text.strip())
        except (ValueError, IndexError):
            raise InputError(f"line {line}: '{text.strip()[:60]}' is not a sample") from None


def _read_empatica(head: list[str], lines: Iterable[str]) -> Rows:
    if len(head) < 2 or not re.fullmatch(r"4([.,]0*)?\s*", head[1]):
        raise InputError("line 2 of an Empatica E4 EDA file must be its rate, 4")
    return _at_fixed_rate(lines, 2, E4_SAMPLES_PER_S, number)


def _read_affectiva(head: list[str], lines: Iterable[str]) -> Rows:
    rate = re.search(r"Sampling Rate:\s*(\d+)", "".join(head), re.IGNORECASE)
    rule = next((index for index, text in enumerate(head) if text.startswith("---")), 0)
    names = head[rule - 1].lower().split("|")
    column = next((index for index, name in enumerate(names) if "eda(us)" in name), None)
    if rate is None or column is None:
        raise InputError("this Affectiva file's header lacks its sampling rate or EDA(uS) column")
    separator = next((mark for mark in ";\t" if mark in head[-1]), ",")
    return _at_fixed_rate(
        lines, rule + 1, int(rate[1]), lambda text: number(text.split(separator)[column])
    )


def _read_opensignals(head: list[str], lines: Iterable[str]) -> Rows:
    try:
        device = next(iter(json.loads(head[1].lstrip("# ")).values()))
        sensor = device["sensor"].index("EDA")
        column = device["column"].index(device["label"][sensor])
        # BITalino lists a resolution for every column, the other devices for every sensor.
        per_column = len(device["resolution"]) == len(device["column"])
        bits = device["resolution"][column if per_column else sensor]
        samples_per_s = float(device["sampling rate"])
    except (ValueError, LookupError, StopIteration, AttributeError, TypeError) as error:
        raise InputError("this OpenSignals file's header names no EDA sensor") from error
    scale = 1.0 if device.get("convertedValues") else OPENSIGNALS_FULL_SCALE_US / 2**bits
    return _at_fixed_rate(
        lines, 3, samples_per_s, lambda text: scale * number(text.split()[column])
    )
