"""The board in a terminal: drawn, animated, and played on."""
