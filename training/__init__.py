"""Workstation only: defines, trains, exports and evaluates the shipped networks."""
