"""Planning a tournament, and playing what its results file lacks."""
