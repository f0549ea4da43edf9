"""Infrared camera and skin conductance in; anger and drowsiness alerts out."""
