"""Standard input and output that behave alike on every system."""

import errno
import io
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from typing import Any, TextIO, cast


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


def discard_output(stream: TextIO) -> None:
    """Send what is yet to be written nowhere. Python would try a failed write again."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


@contextmanager
def outlasting_readers() -> Iterator[None]:
    """Let the block run to its end, even if whoever reads its output has gone."""
    out, errors = (cast(TextIO, _Unread(stream)) for stream in (sys.stdout, sys.stderr))
    with redirect_stdout(out), redirect_stderr(errors):
        yield
        out.flush()


class _Unread:
    """A stream that may lose its reader."""

    def __init__(self, stream: TextIO) -> None:
        self._stream = stream

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)

    def write(self, text: str) -> int:
        self._attempt(lambda: self._stream.write(text))
        return len(text)

    def flush(self) -> None:
        self._attempt(self._stream.flush)

    def _attempt(self, writing: Callable[[], object]) -> None:
        try:
            writing()
        except OSError as error:
            if not is_closed_pipe(error):
                raise
            discard_output(self._stream)
