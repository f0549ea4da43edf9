"""Measures the shipped files and the decision layer on people they have not seen."""
