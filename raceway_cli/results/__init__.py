"""The stored formats: writing, reading and merging them, and reports on them."""
