"""Tables and their notes for a terminal, Markdown, LaTeX or a spreadsheet. Text stays text."""

import csv
import io
import re
from collections.abc import Callable, Container, Iterable, Sequence
from typing import Literal

from msgspec import Struct

from raceway_cli.text import printable

Format = Literal["table", "markdown", "csv", "json", "latex", "html"]
_TEXT_COLUMNS = ("Bot", "Why", "Variant", "Note", "Round", "Bot (seeded)", "Against")


class Table(Struct):
    title: str
    headers: list[str]
    rows: list[list[str]]


def table_text(
    headers: Sequence[str],
    rows: Sequence[Sequence[str]],
    right: Container[int] = (),
    style: str = "simple",
) -> str:
    """Rows under their headers, in one of tabulate's styles, with these columns to the `right`."""
    from tabulate import tabulate

    escape: Callable[[str], str] = markdown if style == "pipe" else printable
    columns = range(len(rows[0]) if rows else 0)
    return tabulate(
        [[escape(cell) for cell in row] for row in rows],
        [escape(header) for header in headers],
        style,
        disable_numparse=True,
        colalign=["right" if column in right else "left" for column in columns] or None,
    )


def draw(table: Table, format: Format) -> str:
    """A table under its title."""
    figures = [index for index, header in enumerate(table.headers) if header not in _TEXT_COLUMNS]
    style = {"markdown": "pipe", "latex": "latex"}.get(format, "simple")
    title = markdown(table.title) if format == "markdown" else printable(table.title)
    heading = {"markdown": "**{}**\n", "latex": "% {}"}.get(format, "{}\n").format(title)
    return f"{heading}\n{table_text(table.headers, table.rows, figures, style)}"


def draw_notes(lines: Iterable[str], format: Format) -> str:
    """The lines that go under a table."""
    if format == "markdown":
        return "\n".join(f"- {markdown(line)}" for line in lines)
    prefix = "% " if format == "latex" else ""
    return "\n".join(prefix + printable(line) for line in lines)


def csv_text(rows: Iterable[Iterable[object]]) -> str:
    """Rows as CSV, without the last line's end."""
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(map(_cell, row) for row in rows)
    return text.getvalue().removesuffix("\n")


def markdown(text: str) -> str:
    text = re.sub(r"[\\`*_\[\]|~!$]", r"\\\g<0>", printable(text))
    return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")


def _cell(value: object) -> object:
    if isinstance(value, str):
        # A spreadsheet would run text that begins like a formula.
        prefix = "'" if value.lstrip().startswith(("=", "+", "-", "@")) else ""
        return prefix + printable(value)
    if isinstance(value, bool):
        return str(value).lower()
    return round(value, 6) if isinstance(value, float) else value
