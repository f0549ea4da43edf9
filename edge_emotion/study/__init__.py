"""Workstation only: learns from trips and signal files."""
