"""The errors that a user can meet. A bot's fault is not among them: that is a result."""

from collections.abc import Iterable


class RacewayError(Exception):
    """Something that stops a command, told in a sentence and never as a traceback."""

    exit_code = 1


class BadInput(RacewayError):
    """A file, flag or argument is wrong. The message says where and why."""

    exit_code = 2


class BrokenBot(RacewayError):
    """A bot could not be built or started at all."""


class MachineError(RacewayError):
    """The machine failed us: a full disk, a missing program, a lost cluster."""


def nearest(word: str, choices: Iterable[str], cutoff: float = 0.6) -> str | None:
    """The valid name that `word` most resembles, if any is close."""
    import difflib

    matches = difflib.get_close_matches(word[:100].lower(), list(choices), n=1, cutoff=cutoff)
    return matches[0] if matches else None


def suggest(word: str, choices: Iterable[str]) -> str:
    """The end of a message about an unknown name: the nearest valid one, or the choices."""
    names = list(choices)
    if match := nearest(word, names):
        return f"did you mean {match!r}?"
    if not names:
        return "there are none"
    return "choose from " + ", ".join(names[:20]) + (", …" if len(names) > 20 else "")


def quoted(text: str, limit: int = 80) -> str:
    """Someone else's text, made short and harmless for a message."""
    return repr(text if len(text) <= limit else text[:limit] + "…")
