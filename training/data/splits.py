"""Who is trained on, who is chosen on and who is reported on. All networks share these."""

from typing import Final, Literal

Split = Literal["training", "validation", "test"]
SPLITS: Final[tuple[Split, ...]] = ("training", "validation", "test")

# (validation people, test people). Everyone else is trained on.
HELD_OUT: Final[dict[str, tuple[set[int], set[int]]]] = {
    "kmu": ({2}, {7, 10}),
    "zju": ({3, 13}, {2, 7, 11, 18}),
    "mrl": ({12, 36}, {1, 14, 37}),
    # Groups 30, 32 and 84 are the people of the three YawDD clips.
    "yawdd": (set(range(1, 200, 8)), set(range(3, 200, 6)) - set(range(1, 200, 8)) | {30, 32, 84}),
}


def split_of(source: str, person: int) -> Split:
    if source == "bioid":
        return "test"  # It names no people, so none of it may be trained on.
    if source == "own":
        return "validation" if person % 5 == 4 else "training"
    validation, test = HELD_OUT[source]
    return "test" if person in test else "validation" if person in validation else "training"
