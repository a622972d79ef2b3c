"""How a long job tells its user what it is doing."""

import traceback
import warnings


class Progress:
    """A progress reporter that prints nothing. The command line has one that draws a bar."""

    def say(self, text: str) -> None:
        """Tell the user what they must not miss. In the Python API, it is a warning."""

    def note(self, text: str) -> None:
        """Tell the user a line of routine news, which the Python API leaves out."""

    def update(self, done: int, total: int | None, note: str = "") -> None:
        """`done` of `total` games are stored. The first call says where this run began."""

    def finish(self) -> None:
        """No update will follow."""


class WarningProgress(Progress):
    """The Python API's reporter. Its warnings point at the user's call of the API function."""

    def __init__(self) -> None:
        self._makers_depth = _stack_depth() - 1

    def say(self, text: str) -> None:
        if text.lower().startswith("warning: "):
            text = text.partition(" ")[2]
        warnings.warn(text, stacklevel=max(_stack_depth() - self._makers_depth + 2, 1))


class WithoutRepeats(Progress):
    """Passes progress on, but each warning only once, and with `notes` each note too."""

    def __init__(self, progress: Progress, *, notes: bool) -> None:
        self._progress, self._notes_once = progress, notes
        self._told: set[str] = set()

    def say(self, text: str) -> None:
        if text not in self._told:
            self._told.add(text)
            self._progress.say(text)

    def note(self, text: str) -> None:
        if not self._notes_once or text not in self._told:
            self._told.add(text)
            self._progress.note(text)

    def update(self, done: int, total: int | None, note: str = "") -> None:
        self._progress.update(done, total, note)

    def finish(self) -> None:
        self._progress.finish()


def _stack_depth() -> int:
    return sum(1 for _ in traceback.walk_stack(None))
