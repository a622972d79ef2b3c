"""Reading a roster: a CSV file with the columns `id`, `name` and `files`."""

import csv
import io
import re
import unicodedata
from collections.abc import Iterator
from pathlib import Path

from msgspec import Struct

from raceway_cli.errors import BadInput
from raceway_cli.running.plan import MAX_BOTS
from raceway_cli.system.files import SAVE_AS_UTF8, UNDECODABLE, read_text
from raceway_cli.text import fold, listed, quoted

COLUMNS = ("id", "name", "files")
MAX_NAME = 100

_MAX_SIZE = 4 << 20
_SEPARATORS = ",;\t|"
_ROUNDED_NUMBER = re.compile(r"\d([.,]\d+)?E\+\d+")


class RosterRow(Struct, frozen=True):
    id: str
    name: str
    files: str
    line: int


def read_roster(path: Path) -> list[RosterRow]:
    text = read_text(path, _MAX_SIZE)
    if UNDECODABLE in text:
        line = text.count("\n", 0, text.index(UNDECODABLE)) + 1
        raise BadInput(f"{path}:{line}: {SAVE_AS_UTF8} (in a spreadsheet, as `CSV UTF-8`)")
    for separator in _SEPARATORS:
        lines = _lines(path, text, separator)
        for _, cells in lines:  # a title may stand above the headings
            if set(COLUMNS) <= set(headings := list(map(fold, cells))):
                return _checked(path, list(_rows(path, headings, lines)))
    raise BadInput(f"{path}: no line has the headings {listed([f'`{c}`' for c in COLUMNS])}")


def _lines(path: Path, text: str, separator: str) -> Iterator[tuple[int, list[str]]]:
    """The lines that are not blank, with their numbers."""
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
    try:
        for cells in reader:
            cells = [unicodedata.normalize("NFC", cell).strip() for cell in cells]
            if any(cell.strip("\ufeff\x1a") for cell in cells):
                yield reader.line_num, cells
    except csv.Error:
        cause = "a cell is too long or cannot be read; is a quote left open?"
        raise BadInput(f"{path}:{reader.line_num}: {cause}") from None


def _rows(
    path: Path, headings: list[str], lines: Iterator[tuple[int, list[str]]]
) -> Iterator[RosterRow]:
    for column in COLUMNS:
        if headings.count(column) > 1:
            raise BadInput(f"{path}: two columns are headed `{column}`")
    for line, cells in lines:
        if any(cells[len(headings) :]):
            raise BadInput(
                f"{path}:{line}: the line has more cells than there are headings; "
                "put quotes around a cell that holds a comma"
            )
        row = dict(zip(headings, cells, strict=False))
        id, name, files = (row.get(column, "") for column in COLUMNS)
        if "\n" in id + files:
            raise BadInput(f"{path}:{line}: a cell runs over several lines; is a quote not closed?")
        if (fold(id), fold(name), fold(files)) != COLUMNS:  # as where two files were joined
            yield RosterRow(id, " ".join(name.split()), files.replace("\\", "/"), line)


def _checked(path: Path, rows: list[RosterRow]) -> list[RosterRow]:
    if len(rows) > MAX_BOTS:
        raise BadInput(f"{path}: {len(rows):,} entrants are over the limit of {MAX_BOTS:,}")
    first: dict[str, RosterRow] = {}
    for row in rows:
        where = f"{path}:{row.line}"
        if not row.id:
            raise BadInput(f"{where}: the `id` is empty")
        if not row.name and not row.files:
            raise BadInput(f"{where}: {quoted(row.id)} has neither a `name` nor `files`")
        if _ROUNDED_NUMBER.fullmatch(row.id):
            raise BadInput(f"{where}: a spreadsheet has rounded the id {row.id}; make it text")
        if (other := first.setdefault(row.id.casefold(), row)) is not row:
            raise BadInput(f"{where}: the id {quoted(row.id)} is on line {other.line} too")
        if len(row.name) > MAX_NAME:
            raise BadInput(f"{where}: the name is over the limit of {MAX_NAME} characters")
    return rows
