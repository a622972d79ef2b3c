"""What a tournament is to be: its file, its field of bots, and their names."""
