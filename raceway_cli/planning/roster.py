"""Reading a roster: our own `id,name,files`, or the class list of Canvas, Moodle or Gradescope."""

import re
from collections.abc import Callable, Collection
from pathlib import Path
from typing import Literal, NamedTuple

from msgspec import Struct, structs

from raceway_cli.errors import BadInput
from raceway_cli.planning.sheet import Sheet, SheetRow, plain_id, read_sheet
from raceway_cli.running.plan import MAX_BOTS
from raceway_cli.text import fold, quoted

MAX_NAME = 100

Platform = Literal["Canvas", "Moodle", "Gradescope"]
OUR_HEADINGS = (
    *("id", "sid", "email", "name", "full_name", "first_name", "last_name", "role"),
    *("files", "alias", "team", "deadline"),
)
"""Those that raceway reads in a roster of its own, or of Gradescope."""
IdKind = Literal["Canvas", "Moodle", "student number", "email"]

_ROUNDED_NUMBER = re.compile(r"\d([.,]\d+)?E\+\d+")
_MOODLE_ID = re.compile(r"(?:participant\s*)?(\d+)", re.IGNORECASE)
_MOODLE_LATE = re.compile(r"\blate\b", re.IGNORECASE)
_MOODLE_NO_GROUP = ("not a member of any group", "member of more than one group")


class KnownAs(NamedTuple):
    """An id by which a download or a gradebook may know someone."""

    kind: IdKind
    id: str

    @classmethod
    def of(cls, kind: IdKind, text: str) -> "KnownAs":
        id = plain_id(text.strip()).casefold()
        # A spreadsheet drops a number's zeros. The platforms' own ids begin with none.
        return cls(kind, id.lstrip("0") if kind == "student number" else id)


class RosterRow(Struct, frozen=True):
    """One person. In a class list, their `name` is as private as their `id`."""

    id: str
    name: str
    line: int
    known_as: tuple[KnownAs, ...] = ()
    """The surest first."""
    files: str = ""
    alias: str = ""
    team: str = ""
    deadline: str = ""
    is_late: bool | None = None
    """What the class list says of their latest hand-in."""
    is_unsubmitted: bool = False
    """Whether it says that there is none, or only a draft."""

    def __str__(self) -> str:
        return self.name or self.id

    @property
    def group(self) -> str:
        """What stands for their team among a hand-in's owners."""
        return f"the group {fold(self.team)}"


class Roster(Struct, frozen=True):
    sheet: Sheet
    platform: Platform | None
    """Whose class list it is. None for our own."""
    rows: list[RosterRow]

    @property
    def path(self) -> Path:
        return self.sheet.path

    def where(self, row: RosterRow) -> str:
        return f"{self.path}:{row.line}"


def read_roster(path: Path, needs_files: bool = True) -> Roster:
    """The people in a roster. Our own may go without `files` where there are `entries`.

    Gradescope's staff and Canvas's test student are left out."""
    own = {"id", "name", "files"} if needs_files else {"id", "name"}
    sheet = read_sheet(path, lambda headings: own <= set(headings) or _platform(headings))
    if sheet is None:
        raise BadInput(
            f"{path}: no line has the headings `id`, `name` and `files`, or the English ones of a "
            "Canvas gradebook, a Moodle grading worksheet or a Gradescope roster"
        )
    platform = None if own <= set(sheet.headings) else _platform(sheet.headings)
    people = ((row, _READERS[platform](sheet, row)) for row in sheet.rows)
    rows = [_with_our_columns(sheet, row, person) for row, person in people if person]
    return _checked(Roster(sheet, platform, rows))


def _platform(headings: Collection[str]) -> Platform | None:
    def has(*names: str) -> bool:
        return all(name in headings for name in names)

    if has("id", "section") and (has("student") or has("lastname", "firstname")):
        return "Canvas"
    if has("identifier", "grade"):
        return "Moodle"
    if has("sid", "email") and (has("name") or has("full_name") or has("first_name", "last_name")):
        return "Gradescope"
    return None


def _known_as(*ids: tuple[IdKind, str]) -> tuple[KnownAs, ...]:
    return tuple(known for kind, text in ids if (known := KnownAs.of(kind, text)).id)


def _of_our_own(sheet: Sheet, row: SheetRow) -> RosterRow:
    id = sheet.cell(row, "id")
    known_as = _known_as(("Canvas", id), ("Moodle", id), ("email", id), ("student number", id))
    return RosterRow(id, sheet.cell(row, "name"), row.line, known_as)


def _of_canvas(sheet: Sheet, row: SheetRow) -> RosterRow | None:
    parts = sheet.cell(row, "student", "lastname"), sheet.cell(row, "firstname")
    id, name = sheet.cell(row, "id"), ", ".join(filter(None, parts))
    number, login = sheet.cell(row, "sis_user_id"), sheet.cell(row, "sis_login_id")
    if not id and fold(name) in ("", "points_possible"):
        return None
    if fold(name) in ("student,_test", "test_student") and not number:
        return None
    known_as = _known_as(("Canvas", id), ("email", login), ("student number", number))
    return RosterRow(id, name, row.line, known_as)


def _of_moodle(sheet: Sheet, row: SheetRow) -> RosterRow:
    identifier = sheet.cell(row, "identifier")
    if not (found := _MOODLE_ID.fullmatch(plain_id(identifier))):
        raise BadInput(f"{sheet.where(row)}: {quoted(identifier)} is not as in `Participant 123`")
    email, number = sheet.cell(row, "email_address"), sheet.cell(row, "id_number")
    group, status = sheet.cell(row, "group"), sheet.cell(row, "status")
    is_unsubmitted = status.casefold().startswith(("no submission", "draft"))
    # Those in no group are in the default one, which is a team only if it has handed in as one.
    is_alone = group.casefold().startswith(_MOODLE_NO_GROUP) or (
        is_unsubmitted and fold(group) == "default_group"
    )
    return RosterRow(
        found[1],
        sheet.cell(row, "full_name"),
        row.line,
        _known_as(("Moodle", found[1]), ("email", email), ("student number", number)),
        team="" if is_alone else group,
        is_late=bool(_MOODLE_LATE.search(status)) if status else None,
        is_unsubmitted=is_unsubmitted,
    )


def _of_gradescope(sheet: Sheet, row: SheetRow) -> RosterRow | None:
    role = fold(sheet.cell(row, "role"))
    if role in ("instructor", "ta", "reader"):
        return None
    if role not in ("student", ""):
        raise BadInput(f"{sheet.where(row)}: {quoted(role)} is none of Gradescope's roles")
    parts = sheet.cell(row, "first_name"), sheet.cell(row, "last_name")
    name = sheet.cell(row, "name", "full_name") or " ".join(parts)
    email, number = sheet.cell(row, "email"), sheet.cell(row, "sid")
    known_as = _known_as(("email", email), ("student number", number))
    return RosterRow(number or email, name, row.line, known_as)


_READERS: dict[Platform | None, Callable[[Sheet, SheetRow], RosterRow | None]] = {
    None: _of_our_own,
    "Canvas": _of_canvas,
    "Moodle": _of_moodle,
    "Gradescope": _of_gradescope,
}


def _with_our_columns(sheet: Sheet, row: SheetRow, person: RosterRow) -> RosterRow:
    return structs.replace(
        person,
        id=plain_id(person.id),
        name=" ".join(person.name.split()),
        files=sheet.cell(row, "files").replace("\\", "/"),
        alias=" ".join(sheet.cell(row, "alias").split()),
        team=sheet.cell(row, "team") or person.team,
        deadline=sheet.cell(row, "deadline"),
    )


def with_groups(roster: Roster, path: Path) -> Roster:
    """The roster with the teams of Canvas's list of groups, since its gradebook has none."""
    sheet = read_sheet(path, {"canvas_user_id", "group_name"}.issubset)
    if sheet is None:
        raise BadInput(f"{path}: no line has Canvas's headings `canvas_user_id` and `group_name`")
    groups = {
        KnownAs.of("Canvas", sheet.cell(row, "canvas_user_id")): sheet.cell(row, "group_name")
        for row in sheet.rows
    }
    if not any(known in groups for row in roster.rows for known in row.known_as):
        raise BadInput(f"{path}: nobody in it has a Canvas id that is in {roster.path}")
    rows = []
    for row in roster.rows:
        group = next((groups[known] for known in row.known_as if known in groups), "")
        rows.append(structs.replace(row, team=row.team or group))
    return structs.replace(roster, rows=rows)


def _checked(roster: Roster) -> Roster:
    if len(roster.rows) > MAX_BOTS:
        raise BadInput(
            f"{roster.path}: {len(roster.rows):,} entrants are over the limit of {MAX_BOTS:,}"
        )
    first: dict[str, RosterRow] = {}
    for row in roster.rows:
        where = roster.where(row)
        if "\n" in row.id + row.files:
            raise BadInput(f"{where}: a cell runs over several lines; is a quote not closed?")
        if not row.id:
            raise BadInput(f"{where}: the `id` is empty")
        if not row.name and not row.files and not roster.platform:
            raise BadInput(f"{where}: {quoted(row.id)} has neither a `name` nor `files`")
        if _ROUNDED_NUMBER.fullmatch(row.id):
            raise BadInput(f"{where}: a spreadsheet has rounded the id {row.id}; make it text")
        if roster.platform == "Canvas" and not row.id.isdecimal():
            raise BadInput(f"{where}: {quoted(row.id)} is no Canvas `ID`, which is a plain number")
        if (other := first.setdefault(row.id.casefold(), row)) is not row:
            raise BadInput(f"{where}: the id {quoted(row.id)} is on line {other.line} too")
        if len(row.alias if roster.platform else row.name) > MAX_NAME:
            raise BadInput(f"{where}: the name is over the limit of {MAX_NAME} characters")
    return roster


class RowFinder:
    """Finds the row of someone whom a download or a gradebook knows by some ids."""

    def __init__(self, roster: Roster) -> None:
        self._rows: dict[KnownAs, list[RosterRow]] = {}
        for row in roster.rows:
            for known in row.known_as:
                self._rows.setdefault(known, []).append(row)

    def find(self, known_as: Collection[KnownAs]) -> RosterRow | None:
        """The row that the first of these ids means which is one person's alone."""
        return next(iter(self.find_all(known_as)), None)

    def find_all(self, known_as: Collection[KnownAs]) -> list[RosterRow]:
        candidates = (self._rows.get(known, []) for known in known_as)
        return list(dict.fromkeys(rows[0] for rows in candidates if len(rows) == 1))
