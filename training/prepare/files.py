"""Finds a download's files, however its archive was unpacked."""

import re
from pathlib import Path


def files_named(download: Path, pattern: str) -> list[tuple[Path, re.Match[str]]]:
    matches = ((path, re.fullmatch(pattern, path.name, re.I)) for path in download.rglob("[!.]*"))
    found = sorted(((path, match) for path, match in matches if match), key=lambda pair: pair[0])
    if not found:
        raise ValueError(
            f"{download} holds no file named like {pattern}; unpack the download there"
        )
    return found


def made_folder(path: Path) -> Path:
    path.mkdir(parents=True, exist_ok=True)
    return path
