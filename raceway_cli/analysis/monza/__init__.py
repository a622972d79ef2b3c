"""Monza solved, for one car or two, and estimated for the rest."""
