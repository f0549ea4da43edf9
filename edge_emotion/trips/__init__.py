"""One SQLite file for each drive: writing, reading, labelling and fetching them."""
