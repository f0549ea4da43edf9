"""The second half of the core: one tick in, one record out. It counts seconds, never frames."""
