"""Winning chances, exact solutions, luck, reviews and learning, for any game."""
