"""MediaPipe's share of BioID faces with both eyes within a tenth of the eye distance.

Run it in .venv-peers. As for our tracker, an eye is midway between its corners.
"""

import csv
import os
from pathlib import Path

import cv2
import mediapipe

EYE_CORNERS = ((33, 133), (362, 263))


def main() -> None:
    folder, within = Path(os.environ["EDGE_EMOTION_DATA"]) / "faces/bioid", []
    mesh = mediapipe.solutions.face_mesh.FaceMesh(static_image_mode=True, refine_landmarks=True)
    for row in csv.DictReader((folder / "points.csv").read_text().splitlines()):
        image = cv2.imread(str(folder / row["file"]))
        faces = mesh.process(image).multi_face_landmarks
        if image is None or not faces:
            within.append(False)
            continue
        points = [complex(p.x * image.shape[1], p.y * image.shape[0]) for p in faces[0].landmark]
        marked = [complex(float(row[f"x{eye}"]), float(row[f"y{eye}"])) for eye in (0, 1)]
        said = [(points[first] + points[second]) / 2 for first, second in EYE_CORNERS]
        error = max(abs(a - b) for a, b in zip(marked, said, strict=True))
        within.append(error < abs(marked[0] - marked[1]) / 10)
    print(f"MediaPipe on BioID: {sum(within)} of {len(within)} within a tenth")


if __name__ == "__main__":
    main()
