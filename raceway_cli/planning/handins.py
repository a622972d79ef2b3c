"""Finding the files that entrants handed in, and choosing among them."""

import glob
import os
import re
from collections.abc import Callable, Mapping, Sequence
from fnmatch import fnmatch, fnmatchcase
from functools import lru_cache
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from msgspec import structs

from raceway_cli.bots.archive import archive_ending
from raceway_cli.bots.bot import Bot, BotFile, is_bot_file
from raceway_cli.bots.build import sources
from raceway_cli.bots.finding import could_be_bot, entry_at
from raceway_cli.bots.home import Home
from raceway_cli.bots.kept import keep, kept_copy
from raceway_cli.errors import BadInput, BrokenBot, DamagedFile
from raceway_cli.results.entrants import NOT_THEIRS, Fate, HandIn, LeftOut
from raceway_cli.system.machine import timestamp
from raceway_cli.text import quoted

_MAX_PATTERN = 10_000
_MAX_DEPTH = 100

_Key = tuple[str, str]
"""A hand-in's name and the hash of its content."""


def matching(pattern: str, folder: Path) -> list[Path]:
    """What a glob matches. A path that exists stands for itself, whatever is in its name."""
    if "\0" in pattern:
        raise BadInput(f"the pattern {quoted(pattern)} has a NUL character")
    if len(pattern) > _MAX_PATTERN or pattern.count("/") > _MAX_DEPTH:
        raise BadInput(
            f"the pattern {quoted(pattern)} is over the limit of {_MAX_PATTERN:,} characters or "
            f"{_MAX_DEPTH} folders"
        )
    if os.path.lexists(folder / pattern):
        return [folder / pattern]
    matches = glob.glob(os.path.expanduser(pattern), root_dir=folder)
    return [folder / match for match in sorted(matches)]


class Upload(NamedTuple):
    """A file or folder that a glob has matched. `name` and `place` are as in a `HandIn`."""

    path: Path
    name: str
    place: str

    @classmethod
    def of(cls, path: Path, pattern: str, folder: Path) -> "Upload":
        parts = Path(pattern).parts
        fixed = next((i for i, part in enumerate(parts) if glob.has_magic(part)), len(parts) - 1)
        name = "/".join(path.parts[fixed - len(parts) :]) if fixed >= 0 else path.name
        place = (
            path if Path(os.path.expanduser(pattern)).is_absolute() else path.relative_to(folder)
        )
        return cls(path, _as_text(name), _as_text(place.as_posix()))


def fits(place: str, pattern: str) -> bool:
    """Whether a glob would match a file at this place, if that were still there."""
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


def _as_text(path: str | Path) -> str:
    return os.fsencode(path).decode(errors="replace")


class HandIns:
    """All that one entrant has handed in, in order, of which the latest that works is to play.

    A hand-in is known by its name and content. One that was never seen is later than all that were,
    so copying the entries changes nothing. One that is gone can still play from the home's copy,
    unless it was taken out and an earlier one was left, or `is_theirs` now denies its place."""

    def __init__(
        self,
        uploads: Sequence[Upload],
        earlier: Sequence[HandIn],
        home: Home,
        defaults: BotFile | None,
        private: list[str],
        is_theirs: Callable[[str], bool],
    ) -> None:
        self._home, self._defaults = home, defaults
        self._paths: dict[_Key, Path] = {}
        self._problems: dict[_Key, LeftOut] = {}
        places = {}
        for path, name, place in sorted(uploads, key=_arrival):
            whole = path.parent if is_bot_file(path.name) and path.is_file() else path
            try:
                key = name, keep(whole, _kept_name(place), home, private)
            except BadInput as error:
                self._problems[key := (name, "")] = LeftOut.of("unreadable", error)
            self._paths[key], places[key] = path, place
        self.listed = _in_order(earlier, places, is_theirs)
        self._playing = len(self.listed)
        self.bot = self._next() if uploads else None
        """The bot in the latest hand-in that can be read, before any is built."""

    @property
    def latest_path(self) -> Path:
        """Where the latest one lies of those that are still there and may be bots."""
        latest = self._latest_attempt()
        assert latest
        return self._paths[_key(latest)]

    def _latest_attempt(self) -> HandIn | None:
        present = [each for each in reversed(self.listed) if _key(each) in self._paths]
        attempts = (each for each in present if could_be_bot(self._paths[_key(each)]))
        return next(attempts, present[0] if present else None)

    @property
    def failure(self) -> LeftOut | None:
        """Why none plays, if all have been passed over: what is wrong with the latest attempt."""
        return self.first_failure if self._playing < 0 else None

    @property
    def first_failure(self) -> LeftOut | None:
        """Why the latest hand-in that was meant as a bot does not play, if it does not."""
        match self._latest_attempt():
            case HandIn(fate="unreadable" | "build" | "start" as failure, detail=detail):
                return LeftOut(failure, detail)
        return None

    def pass_over(self, why: BrokenBot) -> Bot | None:
        """Give up on the one that was to play, and return the one before it, if there is any."""
        self._set(self._playing, why.stage, LeftOut.of(why.stage, why).detail)
        return self._next()

    def add_shared(self, upload: Upload) -> None:
        """Note a file that plays for nobody, since it could be another entrant's."""
        known = [index for index, each in enumerate(self.listed) if each.name == upload.name]
        for index in known:
            self._set(index, "ambiguous")
        if not known:
            self.listed.append(HandIn(upload.name, "", timestamp(), upload.place, "ambiguous"))

    def _next(self) -> Bot | None:
        while (index := self._playing - 1) >= 0:
            self._playing = index
            if self.listed[index].fate not in ("removed", *NOT_THEIRS) and (
                bot := self._read(index)
            ):
                return bot
        self._playing = -1
        return None

    def _read(self, index: int) -> Bot | None:
        key = _key(self.listed[index])
        if key in self._problems:
            self._set(index, "unreadable", self._problems[key].detail)
        elif copy := kept_copy(_kept_name(self.listed[index].place), key[1], self._home):
            try:
                bot = entry_at(copy, self._home, self._defaults)
                self._set(index, "plays")
                return structs.replace(bot, handin=str(copy))
            except DamagedFile:
                raise
            except (BadInput, BrokenBot) as error:
                told = LeftOut.of("unreadable", error).detail
                self._set(index, "unreadable", told.replace(str(copy), self._where(key)))
        elif self.listed[index].content:
            self._set(index, "lost")
        return None

    def _where(self, key: _Key) -> str:
        return _as_text(self._paths.get(key, key[0]))

    def _set(self, index: int, fate: Fate, detail: str = "") -> None:
        self.listed[index] = structs.replace(self.listed[index], fate=fate, detail=detail)


def _kept_name(place: str) -> str:
    """What a hand-in's copy is called. A bot.yaml stands for the folder that it lies in."""
    path = PurePosixPath(place)
    return (path.parent.name if is_bot_file(path.name) else path.name) or "entry"


def _key(handin: HandIn) -> _Key:
    return handin.name, handin.content


def _in_order(
    earlier: Sequence[HandIn], present: Mapping[_Key, str], is_theirs: Callable[[str], bool]
) -> list[HandIn]:
    """The earlier hand-ins and those that are there now, the latest last, with none yet playing.

    `present` has the places of those that are there."""
    last_of_name = {each.name: each for each in earlier}
    # A file that is put back over its own replacement has been handed in again.
    again = [e for e in earlier if e.is_gone and _key(e) in present and last_of_name[e.name] != e]
    known = set(map(_key, earlier))
    listed = [each for each in earlier if each not in again] + again
    listed += [
        HandIn(*key, timestamp(), place) for key, place in present.items() if key not in known
    ]
    latest = max(
        (index for index, e in enumerate(listed) if _key(e) in present), default=len(listed)
    )
    for index, each in enumerate(listed):
        fate, is_gone = each.fate, _key(each) not in present
        if is_gone and not is_theirs(each.place):
            fate = "foreign"
        elif index > latest:
            fate = "removed"
        elif fate in ("plays", *NOT_THEIRS) or (not is_gone and fate in ("removed", "lost")):
            fate = "earlier"
        place = present.get(_key(each), each.place)
        listed[index] = structs.replace(each, place=place, fate=fate, is_gone=is_gone)
    return listed


def _arrival(upload: Upload) -> tuple[int, list[str], str]:
    return _changed_at(upload.path), _counting_order(upload.path), upload.name


def _changed_at(path: Path) -> int:
    """In whole seconds, since copying a batch of files gives them times in any order."""
    try:
        files = sources(path).values() if path.is_dir() else [path]
        return max((int(file.stat().st_mtime) for file in files), default=0)
    except (OSError, BrokenBot):
        return 0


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
