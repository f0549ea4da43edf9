"""Reads what users recorded: videos, pictures and EDA files."""
