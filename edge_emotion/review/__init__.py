"""Workstation only: reports and tables from stored trips."""
