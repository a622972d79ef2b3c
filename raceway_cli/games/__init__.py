"""The two games. Play has no I/O and no clock."""
