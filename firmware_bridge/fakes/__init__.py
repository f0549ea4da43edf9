"""Strict stand-ins for tests and the demo. They refuse what the real parts refuse."""
