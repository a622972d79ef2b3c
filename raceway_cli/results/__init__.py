"""The stored formats: writing, reading and upgrading them. All SQL is here."""
