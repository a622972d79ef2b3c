"""Progress on standard error: a bar on a terminal, and otherwise a line now and then."""

import sys
from datetime import timedelta
from time import monotonic
from typing import Any

from raceway_cli.text import printable
from raceway_cli.tournament.progress import Progress

_LINE_EVERY = 10
_REDRAW_EVERY = 0.1


class StderrProgress(Progress):
    def __init__(self) -> None:
        self._began: tuple[float, int] | None = None
        self._shown = 0.0
        self._live: Any = None

    def __enter__(self) -> "StderrProgress":
        return self

    def __exit__(self, *_: object) -> None:
        self.finish()

    def say(self, text: str) -> None:
        print("\n".join(map(printable, text.split("\n"))), file=sys.stderr)

    def note(self, text: str) -> None:
        self.say(text)

    def update(self, done: int, total: int | None, note: str = "") -> None:
        now = monotonic()
        if self._began is None:
            self._began, self._shown = (now, done), now
        on_terminal = sys.stderr.isatty()
        if now - self._shown < (_REDRAW_EVERY if on_terminal else _LINE_EVERY):
            return
        self._shown = now
        parts = [f"{done:,} games" if total is None else f"{done:,}/{total:,} games"]
        if (rate := (done - self._began[1]) / (now - self._began[0])) > 0:
            parts.append(f"{rate:,.0f}/s" if rate >= 10 else f"{rate:.2g}/s")
            if total is not None:
                seconds = min(max(total - done, 0) / rate, 1e12)
                parts.append(f"{timedelta(seconds=round(seconds))} left")
        text = ", ".join(filter(None, [*parts, note]))
        if on_terminal:
            self._draw(done, total, text)
        else:
            self.say(text)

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

    def finish(self) -> None:
        if self._live is not None:
            self._live.stop()
        self._live = self._began = None
