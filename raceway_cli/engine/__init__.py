"""Positions, games, dice and records, for any game. Play has no I/O and no clock."""
