"""What a driver has said about responses, and how each has worked for them."""

from typing import Annotated, Literal

import msgspec

from calibration.store import DriverFile, load_json, save_json

Response = Literal["breathing", "chime", "break", "window", "music"]
Trait = Literal["anxious", "quick_tempered", "short_of_sleep"]
Count = Annotated[int, msgspec.Meta(ge=0)]
Tallies = dict[str, tuple[Count, Count]]
"""For each outcome: how often it happened, and out of how many."""


class Habits(msgspec.Struct, frozen=True):
    format_version: Literal[1] = 1
    traits: tuple[Trait, ...] = ()
    likes: tuple[Response, ...] = ()
    dislikes: tuple[Response, ...] = ()
    tallies: Tallies = {}


class HabitsFile:
    def __init__(self, driver: DriverFile) -> None:
        self.path = driver.path.with_suffix(".habits")

    def load(self) -> Habits:
        return load_json(self.path, Habits, "Delete it to start afresh")

    def change(self, **changes: object) -> None:
        """Reads first, because the driver's statements and the tallies have different writers."""
        save_json(self.path, msgspec.structs.replace(self.load(), **changes))
