"""How raceway tells its user what is no result: warnings, routine notes, and progress.

A command, or a function of the API, installs a `Reporter` with `reporting`. It reaches all the code
that runs within, which speaks through the functions here.
"""

import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_PREFIX = "Warning: "
_OUR_FRAMES = "raceway_cli.", "contextlib"


class Reporter:
    """The Python API's reporter. Alerts become Python's warnings, and all else is left out."""

    def __init__(self) -> None:
        self.told: set[str] = set()

    def alert(self, text: str) -> None:
        warnings.warn(text.removeprefix(_PREFIX), stacklevel=_depth_of_caller())

    def note(self, text: str) -> None:
        pass

    def show_progress(self, done: int, total: int | None, what: str, unit: str) -> None:
        pass

    def end_progress(self) -> None:
        pass


class Collector(Reporter):
    """Keeps the alerts, for a caller that passes them on in words of its own."""

    def __init__(self) -> None:
        super().__init__()
        self.alerts: list[str] = []

    def alert(self, text: str) -> None:
        self.alerts.append(text.removeprefix(_PREFIX))


_installed: ContextVar[Reporter] = ContextVar("reporter")


@contextmanager
def reporting(reporter: Reporter | None = None) -> Iterator[None]:
    """Have all that happens within told to this reporter, or else to a new one of the API's."""
    reporter = reporter or Reporter()
    token = _installed.set(reporter)
    try:
        yield
    finally:
        _installed.reset(token)
        reporter.end_progress()


def alert(text: str) -> None:
    """Tell the user what they must not miss, unless they have been told already."""
    if _is_news(text):
        _reporter().alert(text)


def warn(text: str) -> None:
    """An alert that the command line heads with the word "Warning"."""
    alert(_PREFIX + text)


def note(text: str, once: bool = False) -> None:
    """Tell the user a line of routine news."""
    if not once or _is_news(text):
        _reporter().note(text)


def show_progress(done: int, total: int | None, what: str = "", unit: str = "games") -> None:
    """Say that `done` of `total` are done. The first call says where this run began."""
    _reporter().show_progress(done, total, what, unit)


def end_progress() -> None:
    _reporter().end_progress()


def _reporter() -> Reporter:
    return _installed.get(None) or Reporter()


def _is_news(text: str) -> bool:
    told = _reporter().told
    is_news = text not in told
    told.add(text)
    return is_news


def _depth_of_caller() -> int:
    """The `stacklevel` that points a warning at the user's call of raceway."""
    frame, depth = sys._getframe(1), 1
    while frame.f_back and frame.f_globals.get("__name__", "").startswith(_OUR_FRAMES):
        frame, depth = frame.f_back, depth + 1
    return depth
