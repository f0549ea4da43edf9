"""Turns the data sets, as their makers distribute them, into the data folder."""
