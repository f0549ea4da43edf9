"""Cameras, and the thread that keeps frames coming from one."""
