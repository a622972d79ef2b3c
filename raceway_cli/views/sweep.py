"""A sweep as a terminal table, Markdown, CSV, JSON, LaTeX or a page."""

from collections.abc import Iterator, Sequence

import msgspec

from raceway_cli.experiments.sweep import Figure, Sweep
from raceway_cli.views import sweep_figures as figures
from raceway_cli.views.sweep_verdicts import verdicts
from raceway_cli.views.tables import Format, Table, csv_text, draw, draw_notes

_CSV_SUFFIXES = ("", "_error", "_difference", "_difference_error")


def render(sweep: Sweep, format: Format, changes: Sequence[str]) -> str:
    """The whole output of `raceway sweep`. `changes` are those made to every variant."""
    title = figures.title(sweep, changes)
    if format == "html":
        from raceway_cli.views.pages.sweep import sweep_page

        return sweep_page(sweep, title)
    if format == "json":
        return msgspec.json.encode(sweep).decode()
    if format == "csv":
        return csv_text(_csv_rows(sweep))
    table = Table(title, *_headers_and_rows(sweep))
    answers = [f"{verdict.heading}: {verdict.text}" for verdict in verdicts(sweep)]
    # In LaTeX the notes are only comments, which no reader of the table would see.
    parts = [_legend(sweep)] if format == "latex" else [answers, _legend(sweep)]
    notes = (draw_notes(lines, format) for lines in parts)
    return "\n\n".join(filter(None, [draw(table, format), *notes]))


def _headers_and_rows(sweep: Sweep) -> tuple[list[str], list[list[str]]]:
    columns, rows = figures.columns(sweep), []
    for index, variant in enumerate(sweep.variants):
        rows.append([figures.label(variant), *(figures.cell(each, variant) for each in columns)])
        if index:
            rows.append(
                ["(difference)", *(figures.difference_cell(each, variant) for each in columns)]
            )
    return ["Variant", *(column.heading for column in columns)], rows


def _legend(sweep: Sweep) -> Iterator[str]:
    columns = figures.columns(sweep)
    if columns[0].is_edge:
        yield "Starter, Seat: the edge of whoever starts, and of each seat, in percentage points."
        yield "An edge of +3 means winning 53% of the games between two equal bots."
    yield from (f"{column.heading}: {column.meaning}." for column in columns if not column.is_edge)
    yield from figures.notes(sweep)


def _csv_rows(sweep: Sweep) -> Iterator[list[object]]:
    """A row for each variant, with the JSON's keys and units."""
    keys = [column.key for column in figures.columns(sweep)]
    named = [key + suffix for key in keys for suffix in _CSV_SUFFIXES]
    yield [*sweep.variants[0].values, "setup", "seats", "bot", *named]
    for variant in sweep.variants:
        numbers = [number for key in keys for number in _numbers(variant.figures.get(key))]
        values = [_number_or_text(value) for value in variant.values.values()]
        yield [*values, variant.setup, variant.players, variant.bot, *numbers]


def _numbers(figure: Figure | None) -> Sequence[float | None]:
    if figure is None:
        return None, None, None, None
    if figure.difference is None:
        return figure.value, figure.error, None, None
    return figure.value, figure.error, figure.difference.value, figure.difference.error


def _number_or_text(value: str) -> int | str:
    """A negative number must not be quoted as if it were a formula."""
    return int(value) if value.startswith("-") and value[1:].isdecimal() else value
