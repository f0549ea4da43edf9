"""Follows the driver's face with the landmark network, and searches only when it must."""

import math
from typing import Final, NamedTuple

import numpy as np

from edge_emotion.perceive.detection import detect_faces, whole_frame
from edge_emotion.perceive.geometry import FaceAnchors, Image, Points, Square, cut, standardise
from edge_emotion.perceive.seat import Seat, SeatSide
from models_quantized.engine import Network

CROP_PX: Final = 64
KEEP_LOGIT: Final = 0.0
SMALLEST_FACE_PX: Final = 24.0
SEARCH_PERIOD_S: Final = 0.125
WINDOW_TURNS: Final = (0, 1, 0, 2, 0, 3, 0, 4)  # Indexes into `search_windows`.
RETRY_LAST_PLACE_S: Final = 1.0  # A hand passes or the lamp flickers, and the face is still there.
REVIEW_PERIOD_S: Final = 2.0
MAX_UNCONFIRMED_REVIEWS: Final = 3
REFIT_MOVE_SIDES: Final = 0.08  # A fit from a crop this far off is repeated.


class Landmarks(NamedTuple):
    points: Points
    anchors: FaceAnchors
    facing: complex  # Right and down, in the face's own upright frame.
    yawning: float


def search_windows(frame: Image) -> list[Square]:
    """The whole frame, closer views for small faces, and a wider one for a face that fills it."""
    centre, across = whole_frame(frame)
    closer = [Square(centre + shift * across, across * 0.55) for shift in (0, -0.225, 0.225)]
    return [Square(centre, across), *closer, Square(centre, across * 1.7)]


class FaceTracker:
    def __init__(self, detector: Network, landmarks: Network, side: SeatSide) -> None:
        self._detector = detector
        self._landmarks = landmarks
        self._seat = Seat(side)
        self._input = np.empty((1, 1, CROP_PX, CROP_PX), np.float32)
        self._searches = 0  # Since the face was last seen.
        self._last: FaceAnchors | None = None
        self._seen_t = self._detected_t = -math.inf
        self._unconfirmed_reviews = 0
        self.ran_detector = False  # On the latest frame.

    def track(self, t: float, frame: Image) -> Landmarks | None:
        found, self.ran_detector = None, False
        if self._last is not None and t - self._seen_t < RETRY_LAST_PLACE_S:
            found = self._fit(frame, self._last)
        if t - self._detected_t >= (REVIEW_PERIOD_S if found else SEARCH_PERIOD_S):
            self._detected_t, self.ran_detector = t, True
            if found:
                found = self._review(t, frame, found)
            else:
                turn = WINDOW_TURNS[self._searches % len(WINDOW_TURNS)]
                found = self._search(t, frame, search_windows(frame)[turn])
                self._searches += 1
        if found:
            self._last, self._seen_t, self._searches = found.anchors, t, 0
        return found

    def find(self, frame: Image) -> Landmarks | None:
        """Search a still picture thoroughly."""
        for window in search_windows(frame):
            if found := self._search(0.0, frame, window):
                return self._fit(frame, found.anchors) or found
        return None

    def _search(self, t: float, frame: Image, window: Square) -> Landmarks | None:
        faces = detect_faces(self._detector, frame, window)
        for candidate in self._seat.candidates(t, faces, frame.shape[1]):
            if found := self._fit(frame, candidate):
                self._seat.remember(t, found.anchors, faces, frame.shape[1])
                self._unconfirmed_reviews = 0
                return found
        return None

    def _review(self, t: float, frame: Image, tracked: Landmarks) -> Landmarks | None:
        """Check now and then that what is tracked is a face, and the driver's."""
        width_px, square = frame.shape[1], tracked.anchors.face_square()
        close_up = self._unconfirmed_reviews > 0
        window = Square(square.centre, square.across * 2.5) if close_up else whole_frame(frame)
        faces = detect_faces(self._detector, frame, window)
        for rival in self._seat.candidates(t, faces, width_px)[:1]:
            is_other = abs(rival.face_square().centre - square.centre) > square.side_px
            if is_other and self._seat.prefers(rival, tracked.anchors, width_px):
                tracked = self._fit(frame, rival) or tracked
                square = tracked.anchors.face_square()
        self._seat.remember(t, tracked.anchors, faces, width_px)
        confirmed = any(abs(f.face_square().centre - square.centre) < square.side_px for f in faces)
        self._unconfirmed_reviews = 0 if confirmed else self._unconfirmed_reviews + 1
        if self._unconfirmed_reviews > MAX_UNCONFIRMED_REVIEWS:
            self._last = None
            return None
        return tracked

    def _fit(self, frame: Image, guess: FaceAnchors) -> Landmarks | None:
        square = guess.tracking_square()
        for _ in range(3):
            standardise(cut(frame, square, CROP_PX), self._input[0, 0])
            offsets, facing, flags = self._landmarks(self._input)
            face_logit, yawn_logit = flags[0].tolist()
            if face_logit < KEEP_LOGIT:
                return None
            points = square.to_frame(offsets.reshape(-1, 2))
            anchors = FaceAnchors.from_landmarks(points)
            previous, square = square, anchors.tracking_square()
            moved_px = (
                abs(square.centre - previous.centre) + abs(square.across - previous.across) / 2
            )
            if moved_px < REFIT_MOVE_SIDES * square.side_px:
                break
        height_px, width_px = frame.shape
        inside = 0 <= square.centre.real < width_px and 0 <= square.centre.imag < height_px
        if not inside or not SMALLEST_FACE_PX < square.side_px < 2 * max(frame.shape):
            return None
        yawning = 1 / (1 + math.exp(-yawn_logit))
        return Landmarks(points, anchors, complex(*facing[0].tolist()), yawning)
