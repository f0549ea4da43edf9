"""Turns a float parent into the two shipped int8 files and their manifest entry."""
