"""The PyTorch definition of each shipped network."""
