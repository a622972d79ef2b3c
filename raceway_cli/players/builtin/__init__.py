"""The built-in bots. Each reads only what a bot on the wire would be sent."""
