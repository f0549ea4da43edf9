"""Reads what users recorded: videos, pictures and signal files."""
