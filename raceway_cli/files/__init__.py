"""Files as people save them, turned into checked, typed values. Knows no game."""
