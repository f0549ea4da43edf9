"""The first half of the core: one frame in, one uncalibrated observation out."""
