"""Tables and their notes for a terminal, Markdown, LaTeX or a spreadsheet. Text stays text."""

import csv
import io
import re
from collections.abc import Callable, Iterable
from typing import Literal

from msgspec import Struct

from raceway_cli.text import printable

Format = Literal["table", "markdown", "csv", "json", "latex", "html"]
_TEXT_COLUMNS = ("Bot", "Why", "Variant")


class Table(Struct):
    title: str
    headers: list[str]
    rows: list[list[str]]


def draw(table: Table, format: Format) -> str:
    """A table under its title."""
    from tabulate import tabulate

    escape: Callable[[str], str] = _markdown if format == "markdown" else printable
    align = ["left" if header in _TEXT_COLUMNS else "right" for header in table.headers]
    drawn = tabulate(
        [[escape(cell) for cell in row] for row in table.rows],
        [escape(header) for header in table.headers],
        tablefmt={"markdown": "pipe", "latex": "latex"}.get(format, "simple"),
        disable_numparse=True,
        colalign=align if table.rows else None,
    )
    title = {"markdown": "**{}**\n", "latex": "% {}"}.get(format, "{}\n")
    return f"{title.format(escape(table.title))}\n{drawn}"


def draw_notes(lines: Iterable[str], format: Format) -> str:
    """The lines that go under a table."""
    if format == "markdown":
        return "\n".join(f"- {_markdown(line)}" for line in lines)
    prefix = "% " if format == "latex" else ""
    return "\n".join(prefix + printable(line) for line in lines)


def csv_text(rows: Iterable[Iterable[object]]) -> str:
    """Rows as CSV, without the last line's end."""
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(map(_cell, row) for row in rows)
    return text.getvalue().removesuffix("\n")


def _markdown(text: str) -> str:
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
