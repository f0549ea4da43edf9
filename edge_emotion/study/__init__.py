"""Workstation only: learns from labelled trips."""
