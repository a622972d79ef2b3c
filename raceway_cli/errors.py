"""The errors that a user can meet. A bot's fault is not among them: that is a result."""

import re
import sys
from typing import Literal

Stage = Literal["unreadable", "build", "start"]
"""How far a broken bot got: its files could not be read, it was not built, or it did not start."""

_KINDS = {
    "int": "a whole number",
    "float": "a number",
    "str": "text",
    "bool": "true or false",
    "array": "a list",
    "object": "an object",
    "null": "null",
}


class RacewayError(Exception):
    """Something that stops a command, told in a sentence and never as a traceback."""

    exit_code = 1


class BadInput(RacewayError):
    """A file, flag or argument is wrong. The message says where and why."""

    exit_code = 2


class DamagedFile(BadInput):
    """A file that raceway wrote is no longer as it was written. No bot is to blame for that."""


class BadRecord(BadInput):
    """A record's moves do not lead to its outcome."""


class BrokenBot(RacewayError):
    """A bot could not be built or started at all. Installing its packages is part of `build`."""

    def __init__(self, message: str = "", stage: Stage = "build") -> None:
        super().__init__(message)
        self.stage = stage
        self.races: tuple[str, ...] = ()
        """The races of a season in which it did not start, but for secret ones."""


class MachineError(RacewayError):
    """The machine failed us: a full disk, a missing program, a lost cluster."""


def refuse_newer_format(path: object, kind: str, found: int, newest: int) -> None:
    """Raise BadInput if a stored file of that kind is in a later format than we know."""
    if found > newest:
        raise BadInput(
            f"{path}: {kind} format {found} is newer than this raceway reads "
            f"(format {newest}); upgrade raceway"
        )


def cause_of(error: Exception) -> str:
    """What a decoder found wrong with some JSON, in our own words. Other errors keep theirs."""
    from json import JSONDecodeError

    from msgspec import DecodeError, ValidationError

    match error:
        case RecursionError():
            return "it is nested too deeply"
        case UnicodeError():
            return "some of its text is not valid Unicode"
        case ValidationError():
            return _misfit(str(error))
        case JSONDecodeError() if error.msg.startswith("Unterminated"):
            return "it is cut short"
        case JSONDecodeError() if error.doc[error.pos :].strip():
            return f"it is not JSON from character {error.pos + 1:,} on"
        case DecodeError() if found := re.search(r"\(byte (\d+)\)$", str(error)):
            return f"it is not JSON near byte {int(found[1]) + 1:,}"
        case JSONDecodeError() | DecodeError():
            return "it is cut short"
    return str(error)


def _misfit(complaint: str) -> str:
    """msgspec's complaint that a value is not of its type, as a sentence about the key."""
    problem, _, place = complaint.partition(" - at `")
    key = place.strip("$.`")
    if found := re.fullmatch(r"Object (missing required|contains unknown) field `(.*)`", problem):
        fault = "missing" if found[1] == "missing required" else "unknown"
        return f"the key `{f'{key}.{found[2][:80]}'.lstrip('.')}` is {fault}"
    subject = f"`{key}`" if key else "it"
    if found := re.fullmatch(r"Expected `(.*)`, got `(.*)`", problem):
        wanted, given = ([_KINDS.get(k, k) for k in kinds.split(" | ")] for kinds in found.groups())
        return f"{subject} must be {' or '.join(wanted)}, but is {given[0]}"
    if problem.endswith("of length >= 1"):
        return f"{subject} must not be empty"
    if found := re.fullmatch(r"Expected `\w+` ([<>])= (.*)", problem):
        return f"{subject} must be at {'least' if found[1] == '>' else 'most'} {found[2]}"
    return f"{subject} has a value that is not allowed"


def from_worker(error: Exception) -> RacewayError:
    """What a worker passes on of an exception. One of an added game's gets the game's own line."""
    from traceback import extract_tb, walk_tb

    if isinstance(error, RacewayError):
        return error
    modules = [frame.f_globals.get("__name__", "") for frame, _ in walk_tb(error.__traceback__)]
    packages = [module.partition(".")[0] for module in modules]
    others = (name for name in packages if name not in (__package__, *sys.stdlib_module_names))
    guilty = next(others, __package__)
    frames = zip(packages, extract_tb(error.__traceback__), strict=True)
    *_, last = (frame for package, frame in frames if package == guilty)
    where = f"{last.filename}:{last.lineno}, in {last.name}"
    return RacewayError(f"{guilty} raised {type(error).__name__}: {error}\n  {where}: {last.line}")
