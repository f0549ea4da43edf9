"""A synthetic drive. It shows how the monitor behaves, and says nothing of its accuracy."""
