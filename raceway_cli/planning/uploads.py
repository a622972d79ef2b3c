"""What entrants have uploaded, and finding that by globs."""

import glob
import os
import re
import unicodedata
from collections.abc import Iterable
from datetime import UTC, datetime
from fnmatch import fnmatch, fnmatchcase
from functools import lru_cache
from pathlib import Path

from msgspec import Struct

from raceway_cli.bots.archive import PackedFile, archive_ending
from raceway_cli.bots.build import sources
from raceway_cli.bots.files import is_clutter
from raceway_cli.bots.finding import could_be_bot, is_named_as_bot
from raceway_cli.errors import BadInput, BrokenBot
from raceway_cli.text import quoted

_MAX_PATTERN = 10_000
_MAX_DEPTH = 100


class Upload(Struct, frozen=True):
    """A file or folder that was handed in. Its fields are as in a `HandIn`."""

    path: Path
    name: str
    place: str
    files: list[PackedFile] | None = None
    """What it consists of, if it has to be gathered from a platform's download."""
    owners: tuple[str, ...] = ()
    order: int | None = None
    time: datetime | None = None
    is_late: bool | None = None
    """What the platform says, if it does."""

    @classmethod
    def of(cls, path: Path, pattern: str, folder: Path) -> "Upload":
        """What a glob has matched."""
        parts = Path(pattern).parts
        fixed = next((i for i, part in enumerate(parts) if glob.has_magic(part)), len(parts) - 1)
        name = "/".join(path.parts[fixed - len(parts) :]) if fixed >= 0 else path.name
        place = (
            path if Path(os.path.expanduser(pattern)).is_absolute() else path.relative_to(folder)
        )
        return cls(path, as_text(name), as_text(place.as_posix()), time=_changed_at(path))

    @property
    def could_be_bot(self) -> bool:
        if self.files is None:
            return could_be_bot(self.path)
        return any(is_named_as_bot(file.name.rpartition("/")[2]) for file in self.files)


def matching(pattern: str, folder: Path) -> list[Path]:
    """What a glob matches. A path that exists stands for itself, whatever is in its name."""
    if "\0" in pattern:
        raise BadInput(f"the pattern {quoted(pattern)} has a NUL character")
    if len(pattern) > _MAX_PATTERN or pattern.count("/") > _MAX_DEPTH:
        raise BadInput(
            f"the pattern {quoted(pattern)} is over the limit of {_MAX_PATTERN:,} characters or "
            f"{_MAX_DEPTH} folders"
        )
    # macOS splits accents off their letters. Where both spellings find a file, one is enough.
    spellings = pattern, _composed(pattern), unicodedata.normalize("NFD", pattern)
    matches: dict[str, str] = {}
    for spelling in dict.fromkeys(spellings):
        if os.path.lexists(folder / spelling):
            return [folder / spelling]
        found = glob.glob(os.path.expanduser(spelling), root_dir=folder)
        matches = {_composed(match): match for match in found} | matches
    return [folder / match for match in sorted(matches.values())]


def _composed(text: str) -> str:
    return unicodedata.normalize("NFC", text)


def fits(place: str, pattern: str) -> bool:
    """Whether a glob would match a file at this place, if that were still there."""
    place, pattern = _composed(place), _composed(pattern)
    if _longest_literal(pattern) not in place.casefold():  # a roster asks this of every row
        return False
    parts, wanted = _parts(place), _parts(pattern)
    if len(parts) != len(wanted):
        return False
    return parts == wanted or all(map(fnmatch, parts, wanted))


@lru_cache(4096)
def _longest_literal(pattern: str) -> str:
    last = Path(pattern).name.casefold()
    return max(re.split(r"[*?]|\[.*\]", last), key=len)


@lru_cache(4096)
def _parts(path: str) -> tuple[str, ...]:
    return Path(os.path.expanduser(path)).parts


def as_text(path: str | Path) -> str:
    return os.fsencode(path).decode(errors="replace")


def real_place(path: Path) -> str:
    return as_text(os.path.realpath(path))


def by_arrival(uploads: Iterable[Upload]) -> list[Upload]:
    """One entrant's matches of a glob, the latest last. A platform's order comes before times."""
    listed = sorted(uploads, key=lambda each: (each.time, _counting_order(each.path), each.name))
    if all(each.order is not None for each in listed):
        listed.sort(key=lambda each: each.order or 0)
    return listed


def _changed_at(path: Path) -> datetime:
    """In whole seconds, since copying a batch of files gives them times in any order."""
    try:
        files = sources(path, skip=is_clutter).values() if path.is_dir() else [path]
        return datetime.fromtimestamp(max(int(file.stat().st_mtime) for file in files), UTC)
    except (OSError, BrokenBot, ValueError, OverflowError):
        return datetime.fromtimestamp(0, UTC)


def _counting_order(path: Path) -> list[str]:
    """A key by which `bot` comes before `bot-2`, and that before `bot-10`."""
    stem = path.name.removesuffix(archive_ending(path) or path.suffix)
    return [part.zfill(40) if part.isdecimal() else part for part in re.split(r"(\d+)", stem)]


class NamePattern:
    """A glob for a file's name, in which `{name}` stands for the entrant's."""

    def __init__(self, text: str) -> None:
        if text.count("{name}") != 1:
            raise BadInput(f"name_pattern: {quoted(text)} needs one `{{name}}`, as in '{{name}}_*'")
        self._before, self._after = text.split("{name}")

    def name_in(self, text: str) -> str | None:
        """The first and shortest part of a file's name that can stand for `{name}`."""
        places = range(len(text) + 1)
        ends = [end for end in places if fnmatchcase(text[end:], self._after)]
        starts = (start for start in places if fnmatchcase(text[:start], self._before))
        return next((text[start:end] for start in starts for end in ends if start < end), None)
