"""What each network learns: its batches, its loss and its validation."""
