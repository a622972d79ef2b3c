"""The referee, the protocol, and the players: programs, functions and built-in bots."""
