"""Robust statistics of one driver, and their storage. The caller says when to learn."""
