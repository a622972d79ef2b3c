"""Reading what Canvas, Moodle or Gradescope gives a teacher: all the hand-ins, in one zip."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import NamedTuple

from msgspec import structs

from raceway_cli.bots.archive import PackedFile, files_in
from raceway_cli.bots.files import is_ignored, is_source
from raceway_cli.errors import BadInput, BrokenBot
from raceway_cli.planning import canvas
from raceway_cli.planning.gradescope import METADATA, read_metadata
from raceway_cli.planning.roster import KnownAs, Roster, RosterRow, RowFinder
from raceway_cli.planning.uploads import Upload, as_text
from raceway_cli.reporter import warn
from raceway_cli.results.entrants import Stray
from raceway_cli.system.files import unreadable
from raceway_cli.text import abridged, quoted

_MOODLE = re.compile(r"([^_]+)(?:_(\d+))?_assignsubmission_([a-z]+)(?:_(.*))?")
_GRADESCOPE = re.compile(r"submission_(\d+)(\.\w+)?")
_MOST_WRAPPERS = 5

_Items = dict[str, list[PackedFile]]
"""Files by the name at the top of a download. Theirs are paths below that, or else empty."""


class MoodleName(NamedTuple):
    """The parts of `Full Name_ID_assignsubmission_KIND`, which may go on with a file's name."""

    who: str
    id: str | None
    kind: str
    rest: str | None

    @classmethod
    def of(cls, name: str) -> "MoodleName | None":
        return cls(*found.groups()) if (found := _MOODLE.fullmatch(name)) else None


class _Owner(NamedTuple):
    """Whose an upload is: a row, and its id or its group, as a hand-in has them in `owners`."""

    row: RosterRow
    tag: str


class Downloads:
    """The hand-ins of one download after another, each with the rows of those who handed it in."""

    def __init__(self, roster: Roster) -> None:
        self.uploads: list[tuple[Upload, list[RosterRow]]] = []
        self.strays: list[Stray] = []
        self._roster, self._finder = roster, RowFinder(roster)
        self._teams: dict[str, list[RosterRow]] = defaultdict(list)
        for row in roster.rows:
            self._teams[_letters(row.team)].append(row)
        self._teams.pop("", None)
        self._path, self._place = Path(), ""

    def add(self, path: Path, place: str, stack: ExitStack) -> None:
        """Add a download, zipped or unpacked. Its files can be read until the `stack` closes."""
        self._path, self._place = path, place
        items = _at_the_top(_opened(path, stack))
        if METADATA in items:
            self._add_gradescope(items)
        elif any(map(MoodleName.of, items)):
            self._add_moodle(items)
        elif any(canvas.readings(name) or canvas.is_anonymous(name) for name in items):
            self._add_canvas(items)
        elif items:
            raise BadInput(
                f"{path} is no download from Canvas, Moodle or Gradescope, since it holds "
                f"{abridged(list(map(quoted, items)))}. For other files, give the roster a "
                "column `files`"
            )

    def _stray(self, name: str, reason: str) -> None:
        self.strays.append(Stray(f"{self._place}/{name}", reason))

    def _where(self, name: str) -> tuple[Path, str]:
        return self._path / name, f"{self._place}/{name}"

    def _add(self, upload: Upload, owner: _Owner) -> None:
        self.uploads.append((structs.replace(upload, owners=(owner.tag,)), [owner.row]))

    def _group_called(self, who: str) -> _Owner | None:
        members = self._teams.get(_letters(who), [])
        return (
            _Owner(members[0], members[0].group) if len({r.group for r in members}) == 1 else None
        )

    def _add_canvas(self, items: _Items) -> None:
        by_owner: dict[_Owner, list[canvas.CanvasFile]] = defaultdict(list)
        item_of = {}
        for item, files in items.items():
            if found := self._canvas_owner(item):
                name, owner = found
                by_owner[owner] += [(name, _under(name.original, file)) for file in files]
                item_of[name] = item
        groups = []
        for owner, own in by_owner.items():
            for attempt in canvas.attempts(own, repeated=()):
                name = attempt[-1][0]
                item = item_of[name] if name == attempt[0][0] else name.for_all_files
                self._add(canvas.as_upload(attempt, *self._where(item)), owner)
            who, row = own[0][0].who, owner.row
            if self._roster.platform == "Canvas" and not row.team and not _is_called(row, who):
                groups.append(quoted(who))
            if self._path.is_dir() and (twice := canvas.repeated_names(own)):
                warn(
                    f"{self._path} has {min(twice)} of {row} more than once, and all is taken for "
                    "one upload. If it holds several downloads, list them apart under `entries`."
                )
        if groups:
            warn(
                f"{abridged(groups)} in {self._path} may be groups, but only one member of each "
                "is known. Name Canvas's list of the groups under `groups`."
            )

    def _canvas_owner(self, item: str) -> tuple[canvas.CanvasName, _Owner] | None:
        """A group's name counts before the id beside it, whose owner may have left the group."""
        names = canvas.readings(item)
        rows = [self._finder.find([KnownAs.of("Canvas", name.user)]) for name in names]
        for name, row in zip(names, rows, strict=True):
            if row and _letters(name.who) == _letters(row.name):
                return name, _Owner(row, row.id)
            if group := self._group_called(name.who):
                return name, group
        if rows and (row := rows[0]):
            return names[0], _Owner(row, row.id)
        if canvas.is_anonymous(item):
            self._stray(item, "anonymous grading hides whose it is; download it again without")
        else:
            self._stray(item, _nobody_has(names[0].user) if names else "it is no name of Canvas's")
        return None

    def _add_moodle(self, items: _Items) -> None:
        by_person: dict[tuple[str, str | None], dict[str, MoodleName]] = defaultdict(dict)
        for item in items:
            if name := MoodleName.of(item):
                by_person[name.who, name.id][item] = name
            else:
                self._stray(item, "it is no name of Moodle's")
        unsubmitted = []
        for (who, id), names in by_person.items():
            uploaded = {item: name for item, name in names.items() if name.kind == "file"} or names
            files = [_under(n.rest or "", f) for item, n in uploaded.items() for f in items[item]]
            path, place = self._where(first := next(iter(uploaded)))
            if owner := self._moodle_owner(first, who, id):
                tops = abridged(sorted({file.name.partition("/")[0] for file in files}))
                self._forget_lateness(owner.row)
                self._add(Upload(path, tops, place, files, is_late=owner.row.is_late), owner)
                unsubmitted += [str(owner.row)] * owner.row.is_unsubmitted
        if unsubmitted:
            warn(
                f"{self._roster.path} has no submission, or only a draft, for "
                f"{'; '.join(unsubmitted)}. Their files count all the same, and not as late."
            )

    def _moodle_owner(self, item: str, who: str, id: str | None) -> _Owner | None:
        """A group's id may equal a participant's, so the name has to fit too."""
        if group := self._group_called(who):
            return group
        if not (row := self._finder.find([KnownAs.of("Moodle", id or "")])):
            self._stray(item, f"the roster has no such group, and {_nobody_has(id or '')}")
            return None
        # Where there are no groups, a part of the name will do, since names change.
        fits = _is_called(row, who, all if self._teams else any)
        if fits or self._roster.platform != "Moodle" or who == "Participant":
            return _Owner(row, row.id)
        self._stray(item, f"that id belongs to {row}; if it is theirs, give them this name")
        return None

    def _forget_lateness(self, row: RosterRow) -> None:
        """The worksheet tells whether the latest hand-in is late, and nothing of earlier ones."""
        for index, (earlier, rows) in enumerate(self.uploads):
            if earlier.is_late and rows == [row] and earlier.path.parent != self._path:
                self.uploads[index] = structs.replace(earlier, is_late=None), rows

    def _add_gradescope(self, items: _Items) -> None:
        submissions = read_metadata(items.pop(METADATA)[0], self._path / METADATA)
        for item in sorted(items, key=lambda item: (len(item), item)):
            found = _GRADESCOPE.fullmatch(item)
            submission = submissions.get(f"submission_{found[1]}") if found else None
            if submission is None:
                self._stray(item, f"{METADATA} does not list it")
                continue
            rows = []
            for submitter in submission.submitters:
                if row := self._finder.find(submitter.known_as):
                    rows.append(row)
                else:
                    self._stray(item, _nobody_has(submitter.email or submitter.sid))
            if not submission.submitters:
                self._stray(item, f"{METADATA} does not say whose it is")
            if rows:
                path, place = self._where(item)
                files = [file if file.name else _under(item, file) for file in items[item]]
                ids, time = tuple(row.id for row in rows), submission.time
                upload = Upload(path, item, place, files, ids, int(time.timestamp()), time)
                self.uploads.append((upload, rows))


def _opened(path: Path, stack: ExitStack) -> list[PackedFile]:
    try:
        return stack.enter_context(files_in(path))
    except OSError as error:
        raise unreadable(path, error) from None
    except (BadInput, BrokenBot) as error:
        raise BadInput(f"{path}: {error}") from None


def _at_the_top(files: Sequence[PackedFile], depth: int = 0) -> _Items:
    """A download's files and folders, below any folder that only wraps them."""
    items: _Items = defaultdict(list)
    for file in files:
        top, _, below = as_text(file.name).removeprefix("./").partition("/")
        if not is_ignored(top) and not top.startswith("._"):
            items[top].append(structs.replace(file, name=below, executable=_may_run(file.name)))
    only = next(iter(items)) if len(items) == 1 else None
    is_wrapped = only and not MoodleName.of(only) and all(file.name for file in items[only])
    if only and is_wrapped and depth < _MOST_WRAPPERS:
        return _at_the_top(items[only], depth + 1)
    return dict(sorted(items.items()))


def _may_run(name: str) -> bool | None:
    """A platform keeps no run bits. A script goes by its interpreter, and not by its first line."""
    return False if is_source(name) and not name.endswith("sh") else None


def _under(name: str, file: PackedFile) -> PackedFile:
    return structs.replace(file, name="/".join(filter(None, [name, file.name])))


def _nobody_has(id: str) -> str:
    return f"no student on the roster has the id {quoted(id)}"


def _letters(name: str) -> str:
    """A name without all that a platform may drop from a file's."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", name.casefold())))


def _is_called(row: RosterRow, who: str, by: Callable[[Iterable[bool]], bool] = all) -> bool:
    return not row.name or by(_letters(word) in _letters(who) for word in row.name.split())
