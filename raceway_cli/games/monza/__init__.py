"""Monza, the game by HABA, with its professional mode."""
