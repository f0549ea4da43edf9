"""EDA in a table, as people and spreadsheets save one. A unit is never guessed."""

import csv
import math
import re
from collections.abc import Callable, Iterable, Iterator
from datetime import datetime, timezone
from itertools import islice
from typing import Final, NamedTuple

from edge_emotion.errors import InputError

HEADER_LINES: Final = 50
Rows = Iterator[tuple[int, float, float]]
"""Line number, seconds and microsiemens."""

_TIME: Final = re.compile(
    r"(?:t|time|timestamp|datetime|elapsed|elapsedtime|)(s|secs?|seconds|ms|milliseconds|iso|utc|)"
)
_EDA: Final = re.compile(
    r"(?:eda|gsr|sc|scl|(?:skin)?(?:conductance|resistance))(us|microsiemens|kohms?|kiloohms?|kω|)"
)
_MISSING: Final = {"", "na", "n/a", "#n/a", "nan", "null", "none", "-"}
_ISO_TIME: Final = re.compile(r"(\d{4}-\d\d-\d\d[T ]\d\d:\d\d:\d\d)([.,]\d+)?(Z|[+-]\d\d:?\d\d)?")


class _Header(NamedTuple):
    line: int
    separator: str
    width: int
    time_column: int
    time_unit: str
    eda_column: int
    eda_unit: str


def number(text: str) -> float:
    """Takes a decimal comma too. Raises ValueError."""
    return float(text.replace(",", ".").replace("\N{MINUS SIGN}", "-"))


def _iso_seconds(text: str) -> float:
    match = _ISO_TIME.fullmatch(text.strip())
    if not match:
        raise ValueError(text)
    whole, fraction, zone = match.groups("")
    moment = datetime.strptime(whole.replace("T", " ") + (zone or "Z"), "%Y-%m-%d %H:%M:%S%z")
    return moment.astimezone(timezone.utc).timestamp() + number(fraction or "0")


def _columns(pattern: re.Pattern[str], cells: list[str]) -> list[tuple[int, str]]:
    """The matching columns and their units, those with a unit alone if there are any."""
    names = [re.sub(r"[\W_]", "", re.sub("[µμ]", "u", cell.lower())) for cell in cells]
    found = [
        (i, match[1]) for i, name in enumerate(names) if name and (match := pattern.fullmatch(name))
    ]
    return [column for column in found if column[1]] or found


def _find_header(head: list[str]) -> _Header:
    for index, text in enumerate(head):
        for separator in ",;\t| ":
            cells = next(
                csv.reader(
                    [text[:10_000].replace("\0", "?")], delimiter=separator, skipinitialspace=True
                ),
                [],
            )
            times, values = _columns(_TIME, cells), _columns(_EDA, cells)
            if not (times and values):
                continue
            if len(values) > 1 or len({unit for _, unit in times}) < len(times):
                raise InputError(
                    f"line {index + 1} names two time or EDA columns; keep one of each"
                )
            if not values[0][1]:
                name = cells[values[0][0]].strip()
                raise InputError(f"column '{name}' has no unit; name it eda_us or eda_kohm")
            return _Header(index + 1, separator, len(cells), *times[0], *values[0])
    raise InputError(
        "no header row with a time and an EDA column was found. "
        "Name them t_s and eda_us, and save the file as UTF-8 CSV"
    )


def _time_reader(unit: str) -> Callable[[str], float]:
    if unit.startswith("s"):
        return number
    return (lambda text: number(text) / 1000) if unit.startswith("m") else _iso_seconds


def read_table(head: list[str], lines: Iterable[str]) -> Rows:
    header = _find_header(head)
    to_seconds, is_resistance = _time_reader(header.time_unit), header.eda_unit.startswith("k")
    body = islice(lines, header.line, None)
    rows = csv.reader(body, delimiter=header.separator, skipinitialspace=True)
    try:
        for cells in rows:
            line = header.line + rows.line_num
            if not any(map(str.strip, cells)) or cells[0].startswith("# "):
                continue
            if any(map(str.strip, cells[header.width :])):
                raise InputError(f"line {line} has more cells than the header; are commas decimal?")
            cells += [""] * (header.width - len(cells))
            time_text, eda_text = cells[header.time_column], cells[header.eda_column].strip()
            try:
                if not math.isfinite(t_s := to_seconds(time_text)):
                    raise ValueError(time_text)
                value = math.nan if eda_text.lower() in _MISSING else number(eda_text)
            except ValueError:
                raise InputError(_complaint(line, header, time_text, eda_text)) from None
            yield line, t_s, (1000 / value if value else math.nan) if is_resistance else value
    except csv.Error as error:
        raise InputError(f"line {header.line + rows.line_num}: {error}") from error


def _complaint(line: int, header: _Header, time_text: str, eda_text: str) -> str:
    sample = f"line {line}: '{time_text[:40]}', '{eda_text[:40]}' is not a time and a value"
    if header.time_unit[:1] in ("s", "m"):
        return sample
    return f"{sample}. Name the time column t_s or t_ms, or write times as 2027-01-31T08:00:00.25"
