"""Follows one closure of the eyes at a time, from blink to sleep."""

import math
from dataclasses import dataclass
from typing import Final, NamedTuple

from edge_emotion.decide.timing import EPSILON_S

CLOSING: Final = 0.5
OPEN: Final = 0.4
MAX_FRAME_GAP_S: Final = 0.7  # Dropped frames between two closed ones count as closed.
MAX_BRIDGED_S: Final = 0.2  # So do the unlit frames of a flickering lamp.
MAX_UNSEEN_S: Final = 0.6  # Unseen eyes pause the timer, and after this long they end it.
ORDINARY_BLINK_S: Final = 0.4
FLICKER_S: Final = 0.15  # One misread frame does not end a long closure.
# Heavy lids read as nearly shut between blinks, but clearly less so than in the blinks themselves.
FULLY_SHUT, PARTED, PARTED_S = 0.99, 0.93, 0.2
MAX_EXCUSED_S: Final = 5.0  # Sleepers' mouths fall open too.
MAX_HELD_S: Final = 60.0  # Sunglasses put on after an alarm must not keep it sounding for ever.


class EyeFrame(NamedTuple):
    closed: float | None  # Calibrated; None when unseen.
    shut: bool  # Closed enough to count toward sleep.
    excused: bool = False  # Yawning or laughing.
    head_dropped: bool = False


@dataclass
class Closure:
    start_t: float
    seen_t: float  # When the eyes were last seen not open.
    may_be_blink: bool  # It began with open eyes, and has not been counted yet.
    peak: float = 0.0
    peak_t: float = 0.0
    shut_frames: int = 0
    shut_s: float = 0.0
    excused_s: float = 0.0  # How much of `shut_s` came before the mouth last closed.
    head_dropped: bool = False
    unseen_s: float = 0.0  # Of a held closure.
    tight_t: float | None = None  # When the lids last read as meeting, once they fully have.
    opened_t: float | None = None

    @property
    def asleep_s(self) -> float:
        return self.shut_s - self.excused_s + self.unseen_s + EPSILON_S


class Closures:
    def __init__(self, microsleep_s: float) -> None:
        self._microsleep_s = microsleep_s
        self._previous_t = 0.0
        self._open_t = -math.inf
        self._was_shut = False
        self.current: Closure | None = None

    def update(self, t: float, eyes: EyeFrame) -> Closure | None:
        """Returns the closure that the eyes were just seen to end, if any."""
        elapsed_s, self._previous_t = t - self._previous_t, t
        was_shut, self._was_shut = self._was_shut, eyes.shut
        closure = self.current
        if closure is None:
            if eyes.closed is None:
                return None
            if eyes.closed < CLOSING:
                self._open_t = t
                return None
            closure = self.current = Closure(t, t, t - self._open_t <= MAX_FRAME_GAP_S)
        closure.head_dropped |= eyes.head_dropped
        if eyes.closed is None:
            self._while_unseen(t, elapsed_s, closure)
            return None
        if eyes.closed < OPEN or (not eyes.shut and t - closure.seen_t > MAX_UNSEEN_S):
            closure.may_be_blink &= eyes.closed < CLOSING  # A lasting squint is not a blink.
            return self._while_open(t, closure)
        if self._lids_parted(t, eyes.closed, closure):
            closure.opened_t, self.current = t, None
            return closure
        closure.opened_t = None
        if eyes.closed > closure.peak - 0.05:
            closure.peak, closure.peak_t = max(closure.peak, eyes.closed), t
        if eyes.shut:
            gap_s, closure.seen_t = t - closure.seen_t, t
            bridged_s = MAX_FRAME_GAP_S if was_shut else MAX_BRIDGED_S
            if closure.shut_frames and gap_s <= bridged_s + EPSILON_S:
                closure.shut_s += gap_s
                closure.unseen_s = max(closure.unseen_s - (gap_s - elapsed_s), 0.0)
            closure.shut_frames += 1
        if eyes.excused and closure.asleep_s < self._microsleep_s:
            closure.excused_s = min(closure.shut_s, MAX_EXCUSED_S)
        return None

    def _lids_parted(self, t: float, closed: float, closure: Closure) -> bool:
        if closed >= (FULLY_SHUT if closure.tight_t is None else PARTED):
            closure.tight_t = t
        if (
            closure.tight_t is None
            or closure.head_dropped
            or closure.asleep_s >= self._microsleep_s
        ):
            return False
        return t - closure.tight_t + EPSILON_S >= PARTED_S

    def _while_unseen(self, t: float, elapsed_s: float, closure: Closure) -> None:
        """A driver who slumps out of view with the eyes shut has not woken up."""
        slumped = closure.head_dropped and closure.asleep_s >= ORDINARY_BLINK_S
        held = closure.opened_t is None and (slumped or closure.asleep_s >= self._microsleep_s)
        if held and closure.unseen_s < MAX_HELD_S:
            closure.unseen_s += elapsed_s
        elif t - closure.seen_t > MAX_UNSEEN_S:
            self.current = None

    def _while_open(self, t: float, closure: Closure) -> Closure | None:
        self._open_t = t
        if closure.opened_t is None:
            closure.opened_t = t
        if closure.shut_s >= ORDINARY_BLINK_S and t - closure.opened_t < FLICKER_S:
            return None
        self.current = None
        return closure
