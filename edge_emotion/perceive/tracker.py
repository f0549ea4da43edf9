"""Follows the driver's face with the landmark network, and searches only when it must."""

import cmath
import math
from itertools import cycle
from typing import Final

from edge_emotion.perceive.detection import detect_faces, search_windows
from edge_emotion.perceive.geometry import Square
from edge_emotion.perceive.landmarks import LandmarkFitter, Landmarks
from edge_emotion.perceive.seat import Head, Seat, SeatSide
from edge_emotion.perceive.view import CameraView
from edge_emotion.schema.pictures import Image
from models_quantized.engine import Network

KEEP_LOGIT: Final = 0.0
# A new face must convince the landmark network, and the more so the less it did the detector.
NEW_FACE_LOGIT: Final = 5.0
DETECTOR_WEIGHT: Final = 2.0
SEARCH_PERIOD_S: Final = 0.1  # Every other search looks at the seat.
MOST_SEARCHES: Final = 4  # In one frame: at a low frame rate, or as the face is lost.
WINDOW_TURNS: Final = (0, 1, 0, 2, 0, 3, 0, 4)  # Indexes into `search_windows`.
NEARBY_SIDES: Final = 4.5
FALLEN: Final = cmath.rect(1, math.radians(60))  # The detector finds faces within 45 of upright.
RETRY_LAST_PLACE_S: Final = 1.0  # A hand passes, and the face is still there.
REVIEW_PERIODS_S: Final = (0.25, 2.0)  # At first, while the seat is learned, and from then on.
SMALL_FACE_WIDTHS: Final = 0.14  # A view of the whole frame may miss this face's neighbours.
MAX_UNCONFIRMED_REVIEWS: Final = 3
STILL_SIDES: Final = 0.03  # The crop stays put for less, since moving it shakes the landmarks.


def _head(face: Landmarks, frame: Image) -> Head:
    return Head(face.square.centre / frame.shape[1], face.square.side_px / frame.shape[1])


def _overlap(one: Square, other: Square) -> bool:
    return abs(one.centre - other.centre) < 0.6 * max(one.side_px, other.side_px)


class FaceTracker:
    def __init__(self, detector: Network, landmarks: Network, side: SeatSide) -> None:
        self._detector, self._fitter = detector, LandmarkFitter(landmarks)
        self._turns = cycle(WINDOW_TURNS)
        self._last: Square | None = None
        self._seen_t = self._searched_t = -math.inf
        self._review_period_s = REVIEW_PERIODS_S[0]
        self._searches = 0  # Since the face was last seen.
        self._unconfirmed_reviews = 0
        self._view = CameraView()
        self._side, self.seat = side, Seat(side)
        self.ran_detector = False  # On the latest frame.

    def track(self, t: float, frame: Image) -> Landmarks | None:
        self.ran_detector = False
        found = self._follow(t, frame)
        if found is None:
            found = self._search(t, frame)
        elif t - self._searched_t >= self._review_period_s:
            found = self._review(t, frame, found)
        if found:
            self.seat.sat(t, _head(found, frame))
            if self._last is None or found.square.sides_from(self._last) > STILL_SIDES:
                self._last = found.square
            self._seen_t, self._searches = t, 0
            if self.ran_detector:
                self._view.remember(frame)
        return found

    def find(self, frame: Image) -> Landmarks | None:
        """Search a still picture thoroughly."""
        for window in search_windows(frame):
            if found := self._choose(0.0, frame, self._faces(frame, window)):
                self.seat.sat(0.0, _head(found, frame))
                return self._fitter.fit(frame, found.square) or found
        return None

    def _follow(self, t: float, frame: Image) -> Landmarks | None:
        if self._last is None or (self._searches and t - self._seen_t > RETRY_LAST_PLACE_S):
            return None
        found = self._fitter.fit(frame, self._last)
        if found is None or found.flags.face < KEEP_LOGIT:
            return None
        return found if self.seat.could_be_driver(_head(found, frame)) else None

    def _search(self, t: float, frame: Image) -> Landmarks | None:
        """Searches come at a steady pace in seconds, whatever the frame rate."""
        if not self._searches:
            self._searched_t = min(self._searched_t, t - MOST_SEARCHES * SEARCH_PERIOD_S)
        self._searched_t = max(self._searched_t, t - MOST_SEARCHES * SEARCH_PERIOD_S)
        while t - self._searched_t > SEARCH_PERIOD_S - 1e-3:
            self._searched_t += SEARCH_PERIOD_S
            window = self._next_window(frame)
            self._searches += 1
            faces = self._faces(frame, window)
            found = self._choose(t, frame, faces)
            if faces and not found and self._view.has_moved(frame):
                self.seat, self._review_period_s = Seat(self._side), REVIEW_PERIODS_S[0]
                found = self._choose(t, frame, faces)
            if found:
                self._searched_t, self._unconfirmed_reviews = t, 0
                return found
        return None

    def _next_window(self, frame: Image) -> Square:
        """Where the head may have fallen to; then the seat, by turns with everywhere else."""
        usual, last = self.seat.usual, self._last
        if usual is None or last is None:
            return search_windows(frame)[next(self._turns)]
        side_px = NEARBY_SIDES * usual.size * frame.shape[1]
        across = complex(min(side_px, 1.5 * max(frame.shape)))
        if self._searches % 2 == 0:
            return Square(usual.place * frame.shape[1] if self._searches else last.centre, across)
        turn = self._searches // 2 % 4
        if turn < 2:
            return Square(last.centre, across * (FALLEN if turn else FALLEN.conjugate()))
        return search_windows(frame)[next(self._turns)]

    def _review(self, t: float, frame: Image, tracked: Landmarks) -> Landmarks | None:
        """Check now and then that what is followed is a face, and see who else is there."""
        self._searched_t = t
        self._review_period_s = min(1.5 * self._review_period_s, REVIEW_PERIODS_S[1])
        is_small = _head(tracked, frame).size < SMALL_FACE_WIDTHS
        window = search_windows(frame)[next(self._turns) % 4 if is_small else 0]
        faces = self._faces(frame, window, known=tracked)
        if tracked.square not in (face.square for face in faces):
            close_up = Square(tracked.square.centre, tracked.square.across * 2.5)
            seen = detect_faces(self._detector, frame, close_up)
            confirmed = any(_overlap(face.anchors.face_square(), tracked.square) for face in seen)
        else:
            confirmed = True
        self._unconfirmed_reviews = 0 if confirmed else self._unconfirmed_reviews + 1
        if self._unconfirmed_reviews > MAX_UNCONFIRMED_REVIEWS:
            self._seen_t, self._searches = -math.inf, 1
            return None
        return self._choose(t, frame, faces, tracked)

    def _faces(
        self, frame: Image, window: Square, known: Landmarks | None = None
    ) -> list[Landmarks]:
        """Those that both networks believe in. One that is known already is not fitted again."""
        self.ran_detector = True
        faces: list[Landmarks] = []
        for anchors, logit in detect_faces(self._detector, frame, window):
            if known and _overlap(anchors.face_square(), known.square):
                faces.append(known)
            elif face := self._fitter.fit(frame, anchors.face_square()):
                least_logit = max(NEW_FACE_LOGIT - DETECTOR_WEIGHT * logit, KEEP_LOGIT)
                others = [*faces, known] if known else faces
                is_new = not any(_overlap(face.square, other.square) for other in others)
                if is_new and face.flags.face > least_logit:
                    faces.append(face)
        return faces

    def _choose(
        self, t: float, frame: Image, faces: list[Landmarks], tracked: Landmarks | None = None
    ) -> Landmarks | None:
        by_head = {_head(face, frame): face for face in ([*faces, tracked] if tracked else faces)}
        driver = self.seat.choose(t, list(by_head), tracked and _head(tracked, frame))
        return by_head[driver] if driver else None
