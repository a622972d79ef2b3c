"""Matches that judge a candidate: `compare`, and `tune`."""
