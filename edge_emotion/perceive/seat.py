"""Tells the driver from passengers by where they sit. Nobody is recognised."""

from typing import Final, Literal

from edge_emotion.perceive.geometry import FaceAnchors

SeatSide = Literal["left", "centre", "right"]

# For each side of the picture: where the driver is expected, and the band that they stay within.
_PLACES: Final = {"left": (0.25, 0.0, 0.6), "centre": (0.5, 0.0, 1.0), "right": (0.75, 0.4, 1.0)}
BACK_SEAT_SIZE: Final = 0.45  # Of the largest face.
PASSENGER_MEMORY_S: Final = 20.0
CLEARLY_NEARER: Final = 0.1  # Frame widths.


class Seat:
    def __init__(self, side: SeatSide) -> None:
        self._expected, self._lowest, self._highest = _PLACES[side]
        self._driver: complex | None = None
        self._passengers: list[tuple[float, complex]] = []

    def candidates(self, t: float, faces: list[FaceAnchors], width_px: int) -> list[FaceAnchors]:
        """The faces that could be the driver's, likeliest first."""
        largest_px = max((face.face_square().side_px for face in faces), default=0.0)
        self._passengers = [p for p in self._passengers if t - p[0] < PASSENGER_MEMORY_S]
        possible = []
        for face in faces:
            square = face.face_square()
            place = square.centre / width_px
            if self._is_passenger(t, place) or square.side_px < BACK_SEAT_SIZE * largest_px:
                continue
            if self._lowest <= place.real <= self._highest:
                possible.append(face)
        return sorted(possible, key=lambda face: self._distance(face, width_px))

    def prefers(self, rival: FaceAnchors, tracked: FaceAnchors, width_px: int) -> bool:
        if tracked.face_square().side_px < BACK_SEAT_SIZE * rival.face_square().side_px:
            return True
        return self._distance(rival, width_px) + CLEARLY_NEARER < self._distance(tracked, width_px)

    def remember(
        self, t: float, driver: FaceAnchors, faces: list[FaceAnchors], width_px: int
    ) -> None:
        """Note who else is in view, so that none is taken for a driver who has slumped."""
        square = driver.face_square()
        self._driver = square.centre / width_px
        centres = [face.face_square().centre for face in faces]
        others = [c / width_px for c in centres if abs(c - square.centre) > square.side_px]
        self._passengers = [(t, place) for place in others] or self._passengers

    def _distance(self, face: FaceAnchors, width_px: int) -> float:
        return abs(face.face_square().centre.real / width_px - self._expected)

    def _is_passenger(self, t: float, place: complex) -> bool:
        for index, (_, passenger) in enumerate(self._passengers):
            if self._driver is not None and abs(place - passenger) < abs(place - self._driver) / 2:
                self._passengers[index] = t, passenger
                return True
        return False
