"""Processes, pipes, locks, files and the sandbox: the only code that knows the operating system.

`group` is the interface to a bot's processes, and `posix` and `windows` are its two bodies.
"""
