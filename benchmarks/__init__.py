"""Side-by-side speed and accuracy against the peers, and the soak."""
