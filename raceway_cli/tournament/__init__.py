"""The schedule, the workers that play it, and the results."""
