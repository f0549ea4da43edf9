"""Fits the decision layer's small models, on features from the live code."""
