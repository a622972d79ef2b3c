"""Reading a CSV file as a course platform or a spreadsheet saves it.

It may be UTF-8 or UTF-16, and its cells may be separated by commas, semicolons, tabs or bars.
"""

import csv
import io
import re
import unicodedata
from collections.abc import Callable, Iterator
from pathlib import Path

from msgspec import Struct

from raceway_cli.errors import BadInput
from raceway_cli.system.files import SAVE_AS_UTF8, UNDECODABLE, read_text
from raceway_cli.text import fold

_MAX_SIZE = 16 << 20
_SEPARATORS = ",;\t|"
_WHOLE_NUMBER = re.compile(r"(\d+)[.,]0{1,2}")


class SheetRow(Struct, frozen=True, eq=False):
    """A row that is not blank. It takes up the lines of the file from `first` to `line`."""

    cells: list[str]
    written: list[str]
    """The cells before they were tidied."""
    first: int
    line: int


class Sheet(Struct, frozen=True):
    path: Path
    text: str
    separator: str
    top: SheetRow
    """The row of the headings."""
    headings: list[str]
    """As `fold` spells them."""
    rows: list[SheetRow]

    def cell(self, row: SheetRow, *headings: str) -> str:
        """The row's text under the first of these headings that there is, or else nothing."""
        for heading in headings:
            if self.headings.count(heading) > 1:
                raise BadInput(f"{self.path}: two columns are headed `{heading}`")
            if heading in self.headings:
                index = self.headings.index(heading)
                return row.cells[index] if index < len(row.cells) else ""
        return ""

    def where(self, row: SheetRow) -> str:
        return f"{self.path}:{row.line}"


def plain_id(text: str) -> str:
    """An id without the `.0` that a spreadsheet may have given it."""
    return whole[1] if (whole := _WHOLE_NUMBER.fullmatch(text)) else text


def read_sheet(path: Path, are_headings: Callable[[list[str]], object]) -> Sheet | None:
    """The rows below the first line whose cells, as `fold` spells them, are the headings."""
    text = read_text(path, _MAX_SIZE)
    if UNDECODABLE in text:
        line = text.count("\n", 0, text.index(UNDECODABLE)) + 1
        raise BadInput(f"{path}:{line}: {SAVE_AS_UTF8} (in a spreadsheet, as `CSV UTF-8`)")
    for separator in _SEPARATORS:
        rows = _rows(path, text, separator)
        for top in rows:  # a title may stand above the headings
            if are_headings(headings := _folded(top)):
                below = [row for row in rows if _folded(row) != headings]  # files may be joined
                return _checked(Sheet(path, text, separator, top, headings, below))
    return None


def _folded(row: SheetRow) -> list[str]:
    return [fold(cell) for cell in row.cells]


def _rows(path: Path, text: str, separator: str) -> Iterator[SheetRow]:
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
    first = 1
    try:
        for written in reader:
            cells = [
                unicodedata.normalize("NFC", c).strip("\ufeff\u200b\x1a").strip() for c in written
            ]
            if any(cells):
                yield SheetRow(cells, written, first, reader.line_num)
            first = reader.line_num + 1
    except csv.Error:
        cause = "a cell is too long or cannot be read; is a quote left open?"
        raise BadInput(f"{path}:{reader.line_num}: {cause}") from None


def _checked(sheet: Sheet) -> Sheet:
    for row in sheet.rows:
        if any(row.cells[len(sheet.headings) :]):
            raise BadInput(
                f"{sheet.where(row)}: the line has more cells than there are headings; "
                "put quotes around a cell that holds a comma"
            )
    return sheet
