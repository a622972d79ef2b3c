"""Players and a game in, a record out."""
