"""Measures where the time goes, on the device itself."""
