"""Keeping all that an entrant has handed in, and choosing what plays."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from datetime import datetime
from pathlib import Path, PurePosixPath

from msgspec import Struct, structs

from raceway_cli.bots.bot import Bot, BotFile, is_bot_file
from raceway_cli.bots.finding import entry_at
from raceway_cli.bots.home import Home
from raceway_cli.bots.kept import keep, keep_gathered, kept_copy
from raceway_cli.errors import BadInput, BrokenBot, DamagedFile
from raceway_cli.planning.uploads import Upload, as_text
from raceway_cli.results.entrants import NOT_THEIRS, Fate, HandIn, LeftOut
from raceway_cli.system.machine import timestamp

_GATHERED = "entry"
"""What the copy of a gathered hand-in is called, since a platform's name holds a person's."""

_Key = tuple[str, str]
"""A hand-in's name and the hash of its content."""


class Keeper(Struct, frozen=True):
    """Where hand-ins are kept, and how they are read. The `private` paths are no part of any."""

    home: Home
    defaults: BotFile | None
    private: list[str]

    def keep(self, upload: Upload) -> str:
        """Copy an upload into the home, and return its hash. Raises BadInput."""
        path = upload.path
        if upload.files is not None:
            return keep_gathered(upload.files, Path(upload.name), _GATHERED, self.home)
        whole = path.parent if is_bot_file(path.name) and path.is_file() else path
        return keep(whole, _kept_name(upload.place), self.home, self.private)

    def copy_of(self, handin: HandIn) -> Path | None:
        name = _GATHERED if handin.is_gathered else _kept_name(handin.place)
        return kept_copy(name, handin.content, self.home)


class HandIns:
    """All that one entrant has handed in, in order, of which the latest that works is to play.

    A hand-in is known by its name and content. One that was never seen is later than all that were,
    so copying the entries changes nothing. One that is gone can still play from the home's copy,
    unless it was taken out and an earlier one was left, or `is_theirs` now denies it. One
    that is late plays only if none of the others works."""

    def __init__(
        self,
        uploads: Sequence[Upload],
        earlier: Sequence[HandIn],
        keeper: Keeper,
        is_theirs: Callable[[HandIn], bool],
        deadline: datetime | None,
    ) -> None:
        self._keeper = keeper
        self._uploads: dict[_Key, Upload] = {}
        self._problems: dict[_Key, LeftOut] = {}
        for upload in uploads:
            self._add(upload)
        listed = _in_order(earlier, self._uploads, is_theirs)
        self.listed = [_judged(each, deadline) for each in listed]
        self._untried = sorted(range(len(listed)), key=lambda i: (not self.listed[i].is_late, i))
        self._playing: int | None = None
        self.bot = self._next() if uploads else None
        """The bot in the latest hand-in that can be read, before any is built."""

    def _add(self, upload: Upload) -> None:
        try:
            key = upload.name, self._keeper.keep(upload)
        except BadInput as error:
            self._problems[key := (upload.name, "")] = LeftOut.of("unreadable", error)
        if same := self._uploads.pop(key, None):  # in an earlier download too
            is_late = False if same.is_late is False else upload.is_late
            upload = structs.replace(upload, time=same.time, is_late=is_late)
        self._uploads[key] = upload

    @property
    def latest_path(self) -> Path:
        """Where the latest one lies of those that are still there and may be bots."""
        latest = self._latest_attempt()
        assert latest
        return self._uploads[_key(latest)].path

    def _latest_attempt(self) -> HandIn | None:
        present = [each for each in reversed(self.listed) if _key(each) in self._uploads]
        present.sort(key=lambda each: each.fate == "late")
        attempts = (each for each in present if self._uploads[_key(each)].could_be_bot)
        return next(attempts, present[0] if present else None)

    @property
    def failure(self) -> LeftOut | None:
        """Why none plays, if all have been passed over: what is wrong with the latest attempt."""
        return self.first_failure if self._playing is None else None

    @property
    def first_failure(self) -> LeftOut | None:
        """Why the latest hand-in that was meant as a bot does not play, if it does not."""
        match self._latest_attempt():
            case HandIn(fate="unreadable" | "build" | "start" as failure, detail=detail) as handin:
                return LeftOut(failure, detail, handin.races)
        return None

    def pass_over(self, why: BrokenBot) -> Bot | None:
        """Give up on the one that was to play, and return the one before it, if there is any."""
        assert self._playing is not None
        self._set(self._playing, why.stage, LeftOut.of(why.stage, why).detail, why.races)
        return self._next()

    def add_shared(self, upload: Upload) -> None:
        """Note a file that plays for nobody, since it could be another entrant's."""
        known = [index for index, each in enumerate(self.listed) if each.name == upload.name]
        for index in known:
            self._set(index, "ambiguous")
        if not known:
            self.listed.append(HandIn(upload.name, "", timestamp(), upload.place, "ambiguous"))

    def _next(self) -> Bot | None:
        while self._untried:
            self._playing = index = self._untried.pop()
            if self.listed[index].fate not in ("removed", *NOT_THEIRS) and (
                bot := self._read(index)
            ):
                return bot
        self._playing = None
        return None

    def _read(self, index: int) -> Bot | None:
        handin, keeper = self.listed[index], self._keeper
        if problem := self._problems.get(_key(handin)):
            self._set(index, "unreadable", problem.detail)
        elif copy := keeper.copy_of(handin):
            try:
                bot = entry_at(copy, keeper.home, keeper.defaults)
                self._set(index, "plays")
                return structs.replace(bot, handin=str(copy))
            except DamagedFile:
                raise
            except (BadInput, BrokenBot) as error:
                told = LeftOut.of("unreadable", error).detail
                self._set(index, "unreadable", told.replace(str(copy), self._where(handin)))
        elif handin.content:
            self._set(index, "lost")
        return None

    def _where(self, handin: HandIn) -> str:
        upload = self._uploads.get(_key(handin))
        return as_text(upload.path) if upload and not handin.is_gathered else handin.name

    def _set(self, index: int, fate: Fate, detail: str = "", races: tuple[str, ...] = ()) -> None:
        handin = self.listed[index]
        self.listed[index] = structs.replace(handin, fate=fate, detail=detail, races=races)


def _kept_name(place: str) -> str:
    """What a hand-in's copy is called. A bot.yaml stands for the folder that it lies in."""
    path = PurePosixPath(place)
    return (path.parent.name if is_bot_file(path.name) else path.name) or "entry"


def _key(handin: HandIn) -> _Key:
    return handin.name, handin.content


def _judged(handin: HandIn, deadline: datetime | None) -> HandIn:
    """The hand-in, as late or not: by the platform's word, or else by its time."""
    is_late = handin.said_late
    if is_late is None:
        is_late = bool(deadline and handin.time and handin.time > deadline)
    fate = "late" if is_late and handin.fate == "earlier" else handin.fate
    return structs.replace(handin, is_late=is_late, fate=fate)


def _in_order(
    earlier: Sequence[HandIn], present: Mapping[_Key, Upload], is_theirs: Callable[[HandIn], bool]
) -> list[HandIn]:
    """The earlier hand-ins and those that are there now, the latest last, with none yet playing."""
    stored = {_key(each): each for each in earlier}
    now = {key: _as_seen(key, upload, stored.get(key)) for key, upload in present.items()}
    if now and all(each.is_gathered for each in now.values()):  # a platform knows the order best
        listed = [*(each for key, each in stored.items() if key not in now), *now.values()]
        if all(each.order is not None for each in listed):
            listed.sort(key=lambda each: each.order or 0)
    else:
        listed = [now.get(key) or stored[key] for key in _as_they_came(earlier, present)]
    latest = max((i for i, each in enumerate(listed) if _key(each) in now), default=len(listed))
    for index, each in enumerate(listed):
        fate, is_gone = each.fate, _key(each) not in present
        if is_gone and not is_theirs(each):
            fate = "foreign"
        elif index > latest:
            fate = "removed"
        elif fate in ("plays", "late", *NOT_THEIRS) or (
            not is_gone and fate in ("removed", "lost")
        ):
            fate = "earlier"
        listed[index] = structs.replace(each, fate=fate, is_gone=is_gone)
    return listed


def _as_they_came(earlier: Sequence[HandIn], present: Mapping[_Key, Upload]) -> Iterator[_Key]:
    last_of_name = {each.name: each for each in earlier}
    # A file that is put back over its own replacement has been handed in again.
    again = [e for e in earlier if e.is_gone and _key(e) in present and last_of_name[e.name] != e]
    yield from (_key(each) for each in earlier if each not in again)
    yield from map(_key, again)
    known = set(map(_key, earlier))
    yield from (key for key in present if key not in known)


def _as_seen(key: _Key, upload: Upload, stored: HandIn | None) -> HandIn:
    """An upload as a hand-in. It keeps its earliest time, so that copying cannot make it late."""
    handin = stored or HandIn(*key, timestamp(), upload.place)
    return structs.replace(
        handin,
        place=upload.place,
        is_gathered=upload.files is not None,
        owners=upload.owners,
        order=upload.order,
        time=min(filter(None, [handin.time, upload.time]), default=None),
        said_late=upload.is_late,
    )
