"""Finding the files that entrants handed in, and choosing among them."""

import glob
import os
import re
from collections.abc import Sequence
from fnmatch import fnmatchcase
from pathlib import Path

from msgspec import structs

from raceway_cli.bots.archive import archive_ending
from raceway_cli.bots.bot import Bot, BotFile, is_bot_file
from raceway_cli.bots.build import sources
from raceway_cli.bots.finding import could_be_bot, entry_at
from raceway_cli.bots.home import Home
from raceway_cli.bots.kept import file_name, keep, kept_copy
from raceway_cli.errors import BadInput, BrokenBot, DamagedFile
from raceway_cli.results.entrants import Fate, HandIn, LeftOut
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


class HandIns:
    """All that one entrant has handed in, in order, of which the latest that works is to play.

    A hand-in is known by its name and content. One that was never seen is later than all that were,
    so copying the entries changes nothing. One that is gone can still play from the home's copy,
    unless it was taken out and an earlier one was left."""

    def __init__(
        self,
        paths: Sequence[Path],
        earlier: Sequence[HandIn],
        home: Home,
        defaults: BotFile | None,
        private: list[str],
    ) -> None:
        self._home, self._defaults = home, defaults
        known = {(each.name, each.content): each for each in earlier}
        self._paths: dict[_Key, Path] = {}
        problems: dict[_Key, LeftOut] = {}
        for path in sorted(paths, key=lambda path: (_changed_at(path), _counting_order(path))):
            whole = path.parent if is_bot_file(path.name) and path.is_file() else path
            try:
                key = file_name(whole), keep(whole, home, private)
            except BadInput as error:
                problems[key := (file_name(whole), "")] = LeftOut.of("unreadable", error)
            self._paths[key] = path
            seen = known[key].seen if key in known else timestamp()
            if key in known and _was_overwritten(key, list(known)):
                del known[key]  # it has been handed in again
            known.setdefault(key, HandIn(*key, seen))
        self.listed = list(known.values())
        self._problems = problems
        self._note_absences()
        self._playing = len(self.listed)
        self.bot = self._next() if paths else None
        """The bot in the latest hand-in that can be read, before any is built."""

    @property
    def latest_path(self) -> Path:
        """Where the latest one lies of those that are still there and may be bots."""
        present = [self._paths[key] for key in map(_key, self.listed) if key in self._paths]
        return (list(filter(could_be_bot, present)) or present)[-1]

    @property
    def failure(self) -> LeftOut | None:
        """Why none plays, if all have been passed over: what is wrong with the latest attempt."""
        return self.first_failure if self._playing < 0 else None

    @property
    def first_failure(self) -> LeftOut | None:
        """Why the latest hand-in that was meant as a bot does not play, if it does not."""
        latest = next(
            (e for e in self.listed if self._paths.get(_key(e)) == self.latest_path), None
        )
        match latest:
            case HandIn(fate="unreadable" | "build" | "start" as failure):
                return LeftOut(failure, latest.detail)
        return None

    def pass_over(self, why: BrokenBot) -> Bot | None:
        """Give up on the one that was to play, and return the one before it, if there is any."""
        self._set(self._playing, why.stage, LeftOut.of(why.stage, why).detail)
        return self._next()

    def add_shared(self, path: Path) -> None:
        """Note a file that plays for nobody, since it could be another entrant's."""
        known = next((each for each in self.listed if _key(each) == (file_name(path), "")), None)
        if known:
            self._set(self.listed.index(known), "ambiguous")
        else:
            self.listed.append(HandIn(file_name(path), "", timestamp(), "ambiguous"))

    def _note_absences(self) -> None:
        """Mark what is gone though nothing later came, and clear the marks of the latest run."""
        present = [index for index, each in enumerate(self.listed) if _key(each) in self._paths]
        for index, each in enumerate(self.listed):
            if index in present:
                if each.fate in ("plays", "removed", "ambiguous"):
                    self._set(index, "earlier")
            elif present and index > present[-1] and each.fate != "ambiguous":
                self._set(index, "removed")
            elif each.fate == "plays":
                self._set(index, "earlier")

    def _next(self) -> Bot | None:
        while (index := self._playing - 1) >= 0:
            self._playing = index
            if self.listed[index].fate not in ("removed", "ambiguous") and (
                bot := self._read(index)
            ):
                return bot
        self._playing = -1
        return None

    def _read(self, index: int) -> Bot | None:
        key = _key(self.listed[index])
        if key in self._problems:
            self._set(index, "unreadable", self._problems[key].detail)
        elif copy := kept_copy(*key, self._home):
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
        return os.fsencode(self._paths.get(key, key[0])).decode(errors="replace")

    def _set(self, index: int, fate: Fate, detail: str = "") -> None:
        self.listed[index] = structs.replace(self.listed[index], fate=fate, detail=detail)


def _key(handin: HandIn) -> _Key:
    return handin.name, handin.content


def _was_overwritten(key: _Key, known: list[_Key]) -> bool:
    return any(name == key[0] for name, _ in known[known.index(key) + 1 :])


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
