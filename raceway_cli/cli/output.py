"""Results go to standard output, and all else to standard error."""

import os
import sys
from collections.abc import Callable
from datetime import timedelta
from itertools import count
from pathlib import Path
from time import monotonic
from typing import Any, TextIO, TypeVar

from raceway_cli.reporter import Reporter, note
from raceway_cli.system.shell import join_command
from raceway_cli.text import printable

T = TypeVar("T")

_LINE_EVERY = 10
_REDRAW_EVERY = 0.1


def print_json(value: object) -> None:
    import msgspec  # which `--help` is quicker without

    print(msgspec.json.encode(value).decode())


def print_result(result: T, as_json: bool, in_words: Callable[[T], str]) -> None:
    if as_json:
        print_json(result)
    else:
        print(in_words(result))


def suggest_next(purpose: str, *words: str | Path) -> None:
    """End a command's output with the raceway command to try next, which must run as printed."""
    note(f"Next, to {purpose}: {join_command(['raceway', *words])}")


def unused_name(stem: str, suffix: str) -> str:
    """A name for a suggested command to write to, which no file has yet."""
    names = (f"{stem}-{number}{suffix}" if number > 1 else stem + suffix for number in count(1))
    return next(name for name in names if not os.path.lexists(name))


def wants_color(stream: TextIO) -> bool:
    return stream.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"


class StderrReporter(Reporter):
    """The command line's reporter. Progress is a bar on a terminal, or else a line now and then."""

    def __init__(self) -> None:
        super().__init__()
        self._began: tuple[float, int] | None = None
        self._shown = 0.0
        self._live: Any = None

    def alert(self, text: str) -> None:
        sys.stdout.flush()
        print("\n".join(map(printable, text.split("\n"))), file=sys.stderr)

    def note(self, text: str) -> None:
        self.alert(text)

    def show_progress(self, done: int, total: int | None, what: str, unit: str) -> None:
        now = monotonic()
        if self._began is None:
            self._began, self._shown = (now, done), now
        on_terminal = sys.stderr.isatty()
        if now - self._shown < (_REDRAW_EVERY if on_terminal else _LINE_EVERY):
            return
        self._shown = now
        parts = [f"{done:,} {unit}" if total is None else f"{done:,}/{total:,} {unit}"]
        if (rate := (done - self._began[1]) / (now - self._began[0])) > 0:
            parts.append(f"{rate:,.0f}/s" if rate >= 10 else f"{rate:.2g}/s")
            if total is not None:
                seconds = min(max(total - done, 0) / rate, 1e12)
                parts.append(f"{timedelta(seconds=round(seconds))} left")
        text = ", ".join(filter(None, [*parts, what]))
        if on_terminal:
            self._draw(done, total, text)
        else:
            self.note(text)

    def _draw(self, done: int, total: int | None, text: str) -> None:
        from rich.console import Console
        from rich.live import Live
        from rich.progress_bar import ProgressBar
        from rich.table import Table

        if self._live is None:
            console = Console(stderr=True)
            self._live = Live(
                console=console, transient=True, auto_refresh=False, redirect_stdout=False
            )
            self._live.start()
        line = Table.grid(padding=(0, 1))
        line.add_row(ProgressBar(total, done, width=20), text)
        self._live.update(line, refresh=True)

    def end_progress(self) -> None:
        if self._live is not None:
            self._live.stop()
        self._live = self._began = None
