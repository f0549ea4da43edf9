"""FER-2013 with FER+, KMU-FED and BioID."""

import re
from pathlib import Path
from typing import Final

import cv2
import numpy as np
import pandas as pd

from edge_emotion.recordings.pictures import read_picture
from training.prepare.files import files_named, made_folder

FER_USAGES: Final = ("Training", "PublicTest", "PrivateTest")
KMU_NAME: Final = r"(\d+)_(AN|DI|FE|HA|SA|SU)_.*\.jpg"
KMU_EXPRESSIONS: Final = {
    "AN": "anger",
    "DI": "disgust",
    "FE": "fear",
    "HA": "happiness",
    "SA": "sadness",
    "SU": "surprise",
}


def prepare_fer(download: Path, data_root: Path) -> int:
    pictures, votes = (
        pd.read_csv(files_named(download, name)[0][0])
        for name in (r"fer2013\.csv", r"fer2013new\.csv")
    )
    if len(pictures) != len(votes):
        raise ValueError("fer2013.csv and fer2013new.csv must have one row for each picture")
    pixels = np.array([np.array(row.split(), np.uint8) for row in pictures.pixels])
    _, first_rows, copies = np.unique(pixels, axis=0, return_index=True, return_inverse=True)
    np.savez_compressed(
        made_folder(data_root / "faces") / "fer2013_ferplus.npz",
        images=pixels.reshape(-1, 48, 48),
        usage=np.array([FER_USAGES.index(usage) for usage in pictures.Usage]),
        label=pictures.emotion.to_numpy(),
        votes=votes.loc[:, "neutral":"NF"].to_numpy(),
        dup_group=first_rows[copies.ravel()],
    )
    return len(pixels)


def prepare_kmu(download: Path, data_root: Path) -> int:
    files, rows = files_named(download, KMU_NAME), []
    folder = made_folder(data_root / "faces/kmu_fed")
    for path, name in files:
        frame = cv2.resize(read_picture(path), (640, 480), interpolation=cv2.INTER_AREA)
        cv2.imwrite(str(folder / path.name), frame)
        rows.append((path.name, int(name[1]), KMU_EXPRESSIONS[name[2].upper()]))
    pd.DataFrame(rows, columns=["file", "subject", "emotion"]).to_csv(
        folder / "index.csv", index=False
    )
    return len(rows)


def prepare_bioid(download: Path, data_root: Path) -> int:
    marks = {name[1]: path for path, name in files_named(download, r"bioid_(\d+)\.pts")}
    folder, points = made_folder(data_root / "faces/bioid"), {}
    for path, name in files_named(download, r"bioid_(\d+)\.pgm"):
        if name[1] in marks:
            cv2.imwrite(str(folder / f"{path.stem}.png"), read_picture(path))
            numbers = re.split("[{}]", marks[name[1]].read_text())[1].split()
            points[f"{path.stem}.png"] = np.array(numbers, float)
    columns = [f"{axis}{index}" for index in range(20) for axis in "xy"]
    table = pd.DataFrame.from_dict(points, orient="index", columns=columns)
    table.to_csv(folder / "points.csv", index_label="file")
    return len(points)
