"""A ladder as a terminal table, Markdown, CSV, JSON, LaTeX or a page."""

from collections.abc import Callable, Iterator

import msgspec

from raceway_cli.reports.ladder import Ladder, Rung
from raceway_cli.text import counted
from raceway_cli.views.leaderboard_figures import (
    SWEEP_MARK,
    SWEEP_NOTE,
    error_text,
    marked_elo,
    signed,
)
from raceway_cli.views.tables import Format, Table, csv_text, draw, draw_notes


def _step(rung: Rung) -> str:
    return "" if rung.step is None else f"{signed(rung.step)} ±{error_text(rung.step_error)}"


COLUMNS: dict[str, Callable[[Rung], str]] = {
    "#": lambda rung: str(rung.rank),
    "Bot": lambda rung: rung.bot,
    "Elo": lambda rung: marked_elo(rung.elo, rung.sweep),
    "±95%": lambda rung: error_text(rung.error),
    "Step": _step,
    "Games": lambda rung: f"{rung.games:,}",
    "Faults": lambda rung: f"{rung.faults:,}",
    "ms/move": lambda rung: "" if rung.mean_ms is None else f"{rung.mean_ms:,.2f}",
    "Added": lambda rung: (rung.added or "").partition(" ")[0],
    "Note": lambda rung: rung.note or "",
}


def _columns(ladder: Ladder) -> dict[str, Callable[[Rung], str]]:
    """The columns that have something to say of this ladder."""
    return {
        heading: text
        for heading, text in COLUMNS.items()
        if any(text(rung) not in ("", "0") for rung in ladder.standings)
    }


def render_ladder(ladder: Ladder, format: Format) -> str:
    columns = _columns(ladder)
    if format == "html":
        from raceway_cli.views.pages.ladder import ladder_page

        return ladder_page(ladder, columns, list(_notes(ladder)))
    if format == "json":
        return msgspec.json.encode(ladder).decode()
    if format == "csv":
        return csv_text([Rung.__struct_fields__, *map(msgspec.structs.astuple, ladder.standings)])
    rows = [[text(rung) for text in columns.values()] for rung in ladder.standings]
    table = Table(
        f"The ladder of {ladder.bot}: {counted(ladder.games, 'game')}", list(columns), rows
    )
    return f"{draw(table, format)}\n\n{draw_notes(_notes(ladder), format)}"


def _notes(ladder: Ladder) -> Iterator[str]:
    yield f"Rules: {ladder.rules}, at {counted(ladder.players, 'seat')}."
    luck = ", with luck taken out" if ladder.luck_adjusted else ""
    yield f"Elo is the lead over {ladder.anchor}{luck}. ±95% is its margin of error."
    if len(ladder.versions) > 1:
        yield "Step is the gain on the version before. A step smaller than its ± may be chance."
    if any(rung.faults for rung in ladder.standings):
        yield "Faults are the games that a bot forfeited. They count as losses."
    if any(rung.sweep for rung in ladder.standings):
        yield f"{SWEEP_MARK} {SWEEP_NOTE}"
