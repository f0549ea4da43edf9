"""Signs of drowsiness in the eyes, mouth and head."""
