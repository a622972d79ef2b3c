"""Filling one column of a gradebook with marks, and leaving all else in it as it was."""

import codecs
import csv
import io
import re
from collections.abc import Mapping
from pathlib import Path

from raceway_cli.errors import BadInput
from raceway_cli.planning.roster import (
    OUR_HEADINGS,
    Roster,
    RosterRow,
    RowFinder,
    read_roster,
)
from raceway_cli.planning.sheet import SheetRow
from raceway_cli.reporter import note, warn
from raceway_cli.system.outputs import Output
from raceway_cli.text import abridged, counted, fold, quoted, suggest

_ASSIGNMENT = re.compile(r"(.*?) *\(\d+\)", re.DOTALL)
_NUMBER = re.compile(r"\d+([.,]\d+)?")
_EXCUSED = "ex"


class Gradebook:
    """The column of a class list that is to take the marks of a roster's people.

    Make it before the games, so that a refusal costs nothing. Marks are out of `points`, and are
    scaled if they are to be `out_of` another number."""

    def __init__(
        self, path: Path, column: str | None, roster: Roster, points: float, out_of: float | None
    ) -> None:
        self._book, self._roster = read_roster(path, needs_files=False), roster
        self._sheet = self._book.sheet
        self._rows = {row.line: row for row in self._sheet.rows}
        self._heading, self._column = self._find_column(column)
        self._scale = (out_of or points) / points
        most = self._most_points()
        self._decimal_point = "," if "," in most else "."
        if not out_of and most and abs((worth := float(most.replace(",", "."))) - points) > 0.005:
            raise BadInput(
                f"{path}: {quoted(self._heading)} is out of {worth:g}, but the criteria add up to "
                f"{points:g}. Add --out-of {worth:g} to scale the marks, or --out-of {points:g} to "
                "enter them as they are"
            )
        self._places = self._find_rows()

    @property
    def kind(self) -> Output:
        """A copy that was filled in before may be replaced."""
        top = self._sheet.text.split("\n")[: self._sheet.top.first - 1]
        cells = self._sheet.top.cells
        headings = r"\W*".join(map(re.escape, [*top, *cells]))
        return Output("a copy of that gradebook", rf"\W*{headings}", private=True)

    def filled(self, marks: Mapping[str, float]) -> bytes:
        """The gradebook with these marks, which are by roster id. Any other cell is kept."""
        changed: dict[SheetRow, str] = {}
        absent, kept, replaced = [], [], 0
        for person in (row for row in self._roster.rows if row.id in marks):
            if not (place := self._places.get(person.id)):
                absent.append(str(person))
                continue
            row, text = self._rows[place.line], self._spelt(marks[person.id])
            before = self._cell(row)
            if (
                fold(before) == _EXCUSED
                or fold(self._sheet.cell(row, "grade_can_be_changed")) == "no"
            ):
                kept.append(str(person))
                continue
            replaced += before not in ("", text)
            changed[row] = text
        path = self._book.path
        if absent:
            warn(f"{path} has no row for {'; '.join(absent)}, whose marks are not in it.")
        if kept:
            warn(f"{path} has {abridged(kept, '; ')} as excused or locked, and that stays.")
        note(
            f"Filled in {counted(len(changed), 'mark')} under {quoted(self._heading)}"
            + (f", {replaced:,} of them in the place of another." if replaced else ".")
        )
        if self._column == len(self._sheet.headings):
            changed = (
                dict.fromkeys(self._sheet.rows, "") | changed | {self._sheet.top: self._heading}
            )
        return self._with_cells(changed)

    def _find_rows(self) -> dict[str, RosterRow]:
        """Each person's row in the gradebook, by roster id. Within Canvas or Moodle only the
        platform's own id counts, since Moodle's are by assignment. Between platforms, a student
        number or an email address does."""
        book, roster, finder = self._book, self._roster, RowFinder(self._book)
        is_within = book.platform == roster.platform and book.platform in ("Canvas", "Moodle")
        owners: dict[RosterRow, RosterRow] = {}
        for person in roster.rows:
            rows = finder.find_all(person.known_as[:1] if is_within else person.known_as)
            if len(rows) > 1:
                raise BadInput(
                    f"{book.path}: the id of {person} fits both line {rows[0].line} and line "
                    f"{rows[1].line}; use the gradebook itself as the `roster`"
                )
            if rows and (other := owners.setdefault(rows[0], person)) is not person:
                raise BadInput(f"{book.where(rows[0])}: the line fits both {other} and {person}")
        if roster.rows and not owners:
            raise BadInput(
                f"{book.path} lists nobody of {roster.path}; is it another assignment's?"
            )
        return {person.id: row for row, person in owners.items()}

    def _find_column(self, name: str | None) -> tuple[str, int]:
        platform, headings = self._book.platform, self._sheet.top.cells
        if name is None and platform != "Moodle":
            raise BadInput("--into needs --column, the heading of the column that is to be filled")
        name = "Grade" if name is None else name
        if platform == "Canvas":
            titles = {h: found[1] for h in headings if (found := _ASSIGNMENT.fullmatch(h))}
        else:
            titles = {h: h for h in headings if platform != "Moodle" or fold(h) == "grade"}
        fitting = [h for h, title in titles.items() if fold(name) in (fold(h), fold(title))]
        if len(fitting) > 1:
            raise BadInput(f"--column: {quoted(name)} could be {' or '.join(map(quoted, fitting))}")
        if fitting and fold(name) in OUR_HEADINGS:
            raise BadInput(f"--column: {quoted(name)} says who people are, and cannot take marks")
        if fitting:
            return fitting[0], headings.index(fitting[0])
        if platform in ("Canvas", "Moodle") or not name.strip():
            hint = suggest(name, titles.values())
            raise BadInput(
                f"--column: {self._book.path} takes no marks under {quoted(name)}; {hint}"
            )
        return name, len(headings)

    def _cell(self, row: SheetRow) -> str:
        return row.cells[self._column] if self._column < len(row.cells) else ""

    def _most_points(self) -> str:
        """What the platform says that the column is out of, if it does."""
        for row in self._sheet.rows:
            is_canvas_row = "points_possible" in map(fold, row.cells[:2])
            text = self._cell(row) if is_canvas_row else self._sheet.cell(row, "maximum_grade")
            if _NUMBER.fullmatch(text):
                return text
        return ""

    def _spelt(self, mark: float) -> str:
        return f"{mark * self._scale:.2f}".replace(".", self._decimal_point)

    def _with_cells(self, changed: Mapping[SheetRow, str]) -> bytes:
        lines: list[str | None] = [*self._sheet.text.split("\n")]
        for row, text in changed.items():
            cells = [*row.written, *[""] * (self._column + 1 - len(row.written))]
            cells[self._column] = text
            out = io.StringIO()
            csv.writer(out, delimiter=self._sheet.separator, lineterminator="\n").writerow(cells)
            lines[row.first - 1 : row.line] = [
                out.getvalue()[:-1],
                *[None] * (row.line - row.first),
            ]
        # A byte order mark tells Excel that this is UTF-8, and the platforms pass over it.
        return codecs.BOM_UTF8 + "\n".join(line for line in lines if line is not None).encode()
