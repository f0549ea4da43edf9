"""Skin-conductance responses: each a rise from a trough to a peak, clear of the sensor's noise."""

from typing import Final

from edge_emotion.decide.eda.grid import STEP_S
from edge_emotion.decide.timing import blend

SMALLEST_RISE_US: Final = 0.01
SLOWEST_RISE_US_PER_S: Final = 0.004  # Anything slower is drift.
NOISE_MARGIN: Final = 3.0
SMALLEST_RESPONSE_US: Final = 0.05
SHARE_OF_LARGEST: Final = 0.1  # Smaller rises are ripples for this person.
LARGEST_FADES: Final = 1 - blend(STEP_S, 600.0)


class Responses:
    def __init__(self) -> None:
        self._largest_us = 0.0
        self.restart()

    def restart(self) -> None:
        self._rising = False
        self._trough_us = self._peak_us = float("inf")
        self._uncounted_s = 0.0

    def step(self, eda_us: float, noise_us: float) -> tuple[float, bool]:
        """Seconds newly known to have been spent rising, and whether a response just peaked."""
        margin_us = max(SMALLEST_RISE_US, NOISE_MARGIN * noise_us)
        drift_us = SLOWEST_RISE_US_PER_S * STEP_S
        self._largest_us *= LARGEST_FADES
        self._uncounted_s += STEP_S
        if not self._rising:
            self._trough_us += drift_us
            if eda_us <= self._trough_us:
                self._trough_us, self._uncounted_s = eda_us, 0.0
            self._rising = eda_us > self._trough_us + margin_us
            self._peak_us = self._trough_us
            if not self._rising:
                return 0.0, False
        self._peak_us += drift_us
        if eda_us >= self._peak_us:
            # The cap keeps noise on a plateau from being counted as one long rise.
            rising_s, self._uncounted_s, self._peak_us = min(self._uncounted_s, 1.0), 0.0, eda_us
            return rising_s, False
        if eda_us > self._peak_us - margin_us:
            return 0.0, False
        amplitude_us = self._peak_us - self._trough_us
        self._largest_us = max(self._largest_us, amplitude_us)
        self.restart()
        smallest_us = max(SMALLEST_RESPONSE_US, 2 * margin_us, SHARE_OF_LARGEST * self._largest_us)
        return 0.0, amplitude_us >= smallest_us
