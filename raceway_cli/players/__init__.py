"""Whoever takes a seat: a program at the end of a pipe, or a built-in bot."""
