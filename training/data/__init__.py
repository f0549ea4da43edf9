"""Readers of the training sets, and their splits by person."""
