"""MRL Eye, and ZJU Eyeblink with Drutarovsky and Fogelton's labels."""

import shutil
from pathlib import Path
from typing import Final

import cv2
import numpy as np
import pandas as pd

from edge_emotion.recordings.pictures import read_frames, read_picture
from training.networks.eyes import INPUT_PX
from training.prepare.files import files_named, made_folder

# Person, picture, sex, glasses, open, reflections, lighting and sensor.
MRL_NAME: Final = r"s(\d+)_\d+_\d_(\d)_(\d)_\d_\d_\d+\.png"
ZJU_NAME: Final = r"(\d+)[MF]_(\w{3})"
# A .tag row starts: frame, blink, not frontal, then fully closed and not visible for each eye.
TAG_FRAME, TAG_BLINK, TAG_CLOSED = 0, 1, (3, 5)


def prepare_mrl(download: Path, data_root: Path) -> int:
    files, size = files_named(download, MRL_NAME), (INPUT_PX, INPUT_PX)
    images = [
        cv2.resize(read_picture(path), size, interpolation=cv2.INTER_AREA) for path, _ in files
    ]
    subject, glasses, eye_open = np.array([name.groups() for _, name in files], int).T
    path = made_folder(data_root / "eyes") / "mrl_32.npz"
    np.savez_compressed(path, images=images, subject=subject, glasses=glasses, eye_open=eye_open)
    return len(files)


def prepare_zju(download: Path, data_root: Path) -> int:
    tags = {path.stem: path for path, _ in files_named(download, rf"{ZJU_NAME}\.tag")}
    folder, clips, frames = made_folder(data_root / "eyes/zju"), [], []
    for path, name in files_named(download, rf"{ZJU_NAME}\.avi"):
        if path.stem not in tags:
            continue
        count = sum(1 for _ in read_frames(shutil.copyfile(path, folder / path.name)))
        clips.append((path.name, int(name[1]), name[2], count))
        lines = tags[path.stem].read_text(errors="replace").splitlines()
        for cells in (line.split(":") for line in lines if line[:1].isdecimal()):
            closed = [int(cells[place] == "C") for place in TAG_CLOSED]
            if int(cells[TAG_FRAME]) < count:
                frames.append((path.name, cells[TAG_FRAME], cells[TAG_BLINK], *closed))
    tables = {
        "index.csv": pd.DataFrame(clips, columns=["file", "subject", "condition", "frames"]),
        "frames.csv": pd.DataFrame(
            frames, columns=["file", "frame", "blink_id", "eye1_closed", "eye2_closed"]
        ),
    }
    for file_name, table in tables.items():
        table.to_csv(folder / file_name, index=False)
    return len(frames)
