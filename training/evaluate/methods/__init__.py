"""The figures of the other published methods, on real data."""
