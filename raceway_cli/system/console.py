"""Standard input and output that behave alike on every system."""

import errno
import io
import os
import sys


def set_up_streams() -> None:
    """Make the streams UTF-8 with `\\n` for a line's end, whatever the locale or code page."""
    for name, mode in ("stdin", "r"), ("stdout", "w"), ("stderr", "w"):
        if getattr(sys, name) is None:  # closed by the shell
            setattr(sys, name, open(os.devnull, mode))  # noqa: SIM115
    if isinstance(sys.stdin, io.TextIOWrapper):
        sys.stdin.reconfigure(encoding="utf-8-sig", errors="replace")
    for stream in sys.stdout, sys.stderr:
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace", newline="\n")
        if sys.platform == "win32" and stream.isatty():
            from raceway_cli.system.windows import obey_escape_codes

            obey_escape_codes(stream.fileno())


def is_closed_pipe(error: OSError) -> bool:
    """Whether a write failed because the reader has gone, as `head` does."""
    if sys.platform == "win32" and error.errno == errno.EINVAL:
        return error.filename is None and error.winerror is None
    return isinstance(error, BrokenPipeError)
