"""Where the commands write: JSON lines for programs, and sentences for people."""

import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

import msgspec

from edge_emotion.errors import InputError

NOT_FOR_RECORDS = {".avi", ".csv", ".jpeg", ".jpg", ".mkv", ".mov", ".mp4", ".png", ".toml"}


@contextmanager
def json_lines(
    target: str | None, inputs: Iterable[Path | None] = ()
) -> Iterator[Callable[[object], object]]:
    """Yields a function that writes one object. An existing file is replaced only on success."""
    encode = msgspec.json.Encoder().encode
    if target is None:
        yield lambda _: None
        return
    if target == "-":
        yield lambda item: sys.stdout.buffer.write(encode(item) + b"\n")
        return
    path = Path(target)
    is_input = any(source and source.resolve() == path.resolve() for source in inputs)
    if is_input or (path.is_file() and path.suffix.lower() in NOT_FOR_RECORDS):
        raise InputError(f"--jsonl would overwrite {path}; name a .jsonl file")
    if not path.parent.is_dir():
        raise InputError(f"--jsonl: the folder {path.parent} does not exist")
    in_place = path.is_symlink() or not path.is_file()
    draft = path if in_place else path.with_name(f".{path.name}.partial")
    try:
        with draft.open("wb") as file:
            yield lambda item: file.write(encode(item) + b"\n")
        if not in_place:
            draft.replace(path)
    finally:
        if not in_place:
            draft.unlink(missing_ok=True)


def sayer(jsonl_target: str | None) -> Callable[[str], None]:
    """Prints to standard output, unless JSON lines go there."""
    return lambda line: print(line, file=sys.stderr if jsonl_target == "-" else sys.stdout)
