"""The live page, for a phone or laptop in the car."""
