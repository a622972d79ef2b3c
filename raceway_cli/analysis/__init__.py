"""Exact solutions, the worth of a position, and luck."""
