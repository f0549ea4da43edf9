"""Labels as a CSV file that a spreadsheet can edit."""

import csv
import io
import math
import re
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Final

from edge_emotion.errors import InputError
from edge_emotion.recordings.eda_tables import HEADER_LINES, number
from edge_emotion.recordings.pictures import require_content
from edge_emotion.trips.labels import Label, checked_label

if TYPE_CHECKING:
    from _typeshed import SupportsWrite

COLUMNS: Final = ["start_s", "end_s", "kind", "value"]
MAX_BYTES: Final = 20_000_000
_LOOKS_LIKE_FORMULA: Final = re.compile(r"'*[=+\-@\t\r]")


def as_text_cell(text: str) -> str:
    """A leading apostrophe keeps a spreadsheet from running the text as a formula."""
    return f"'{text}" if _LOOKS_LIKE_FORMULA.match(text) else text


def write_labels(labels: Iterable[Label], file: "SupportsWrite[str]") -> None:
    table = csv.writer(file)
    table.writerow(COLUMNS)
    for label in labels:
        end_s = "" if math.isinf(label.end_s) else label.end_s
        table.writerow([label.start_s, end_s, label.kind, as_text_cell(label.value)])


def _find_header(lines: list[str]) -> tuple[int, str, list[str]]:
    for index, line in enumerate(lines[:HEADER_LINES]):
        for separator in ",;\t|":
            names = [re.sub(r"\W+", "_", cell.lower()).strip("_") for cell in line.split(separator)]
            if all(names.count(column) == 1 for column in COLUMNS):
                return index + 1, separator, names
    raise InputError(f"no header row with the columns {', '.join(COLUMNS)}, once each")


def _label(cells: dict[str, str]) -> Label:
    start, end, kind, value = (cells.get(column, "") for column in COLUMNS)
    try:
        times_s = number(start), number(end) if end.strip() else math.inf
    except ValueError:
        raise InputError(f"'{start[:40]}' and '{end[:40]}' are not both seconds") from None
    return checked_label(
        *times_s, kind, value.removeprefix("'") if _LOOKS_LIKE_FORMULA.match(value) else value
    )


def read_labels(path: Path, duration_s: float) -> list[Label]:
    require_content(path)
    if path.stat().st_size > MAX_BYTES:
        raise InputError(f"{path} is over {MAX_BYTES // 10**6} MB, the limit for labels")
    labels, place = [], ""
    try:
        lines = list(io.StringIO(path.read_text(encoding="utf-8-sig")))
        skipped, separator, names = _find_header(lines)
        rows = csv.reader(lines[skipped:], delimiter=separator, skipinitialspace=True, strict=True)
        for cells in rows:
            place = f"line {skipped + rows.line_num}: "
            if any(map(str.strip, cells[len(names) :])):
                raise InputError(
                    "it has more cells than the header; put text with commas in quotes"
                )
            if any(map(str.strip, cells)):
                labels.append(_label(dict(zip(names, cells, strict=False))))
                if labels[-1].start_s > duration_s + 1:
                    raise InputError(f"it starts after the trip ends, at {duration_s:.1f} s")
    except UnicodeDecodeError as error:
        raise InputError(f"{path} is not UTF-8 text; save it as UTF-8 CSV") from error
    except (InputError, csv.Error) as error:
        raise InputError(f"{path}: {place}{error}") from error
    return labels
