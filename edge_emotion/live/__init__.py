"""Runs the core against real devices and a real clock."""
