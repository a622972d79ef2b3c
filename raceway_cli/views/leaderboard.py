"""A leaderboard as a terminal table, Markdown, CSV, JSON or LaTeX."""

import csv
import io
import re
from collections.abc import Callable, Iterator
from typing import Literal

import msgspec
from msgspec import UNSET, Struct, UnsetType

from raceway_cli.files.words import printable
from raceway_cli.games.events import counted
from raceway_cli.ratings.leaderboard import Leaderboard, Meeting, Standing
from raceway_cli.tournament.standings import Standings

Format = Literal["table", "markdown", "csv", "json", "latex", "html"]


class Times(Struct, frozen=True):
    """An external bot's answers, by the wall clock, and the CPU time of its processes."""

    bot: str
    answers: int
    mean_ms: float
    slowest_ms: float
    cpu_seconds: float


class LeaderboardJson(Struct, frozen=True):
    games: int
    deals: int
    standings: list[Standing]
    seat_win_shares: list[float]
    seat_errors: list[float | None]
    luck_adjusted: bool
    head_to_head: list[Meeting] | UnsetType = UNSET
    times: list[Times] | UnsetType = UNSET


class _Table(Struct):
    title: str
    headers: list[str]
    rows: list[list[str]]


def render(
    standings: Standings,
    format: Format,
    head_to_head: bool = False,
    times: bool = False,
    show_seed: bool = False,
) -> str:
    board = standings.leaderboard
    if format == "html":
        from raceway_cli.views.pages.leaderboard import leaderboard_page

        return leaderboard_page(standings, show_seed=show_seed)
    if format == "json":
        document = LeaderboardJson(
            *(board.games, board.deals, board.standings, board.seat_win_shares, board.seat_errors),
            luck_adjusted=board.luck_adjusted,
            head_to_head=board.head_to_head if head_to_head else UNSET,
            times=_times(standings) if times else UNSET,
        )
        return msgspec.json.encode(document).decode()
    if format == "csv":
        return _csv(standings, head_to_head, times)

    names = ", ".join(dict.fromkeys(source.name for source in standings.sources if source.name))
    title = f"{counted(board.games, 'game')} in {counted(board.deals, 'deal')}"
    tables = [_standings_table(board, f"{names}: {title}" if names else title)]
    tables += [_head_to_head_table(board)] if head_to_head else []
    tables += [_times_table(standings)] if times else []
    parts = [_draw(table, format) for table in tables]
    parts.insert(1, _notes(list(_legend(standings)), format))
    return "\n\n".join(filter(None, parts))


def _standings_table(board: Leaderboard, title: str) -> _Table:
    adjusted = ["Adjusted"] * board.luck_adjusted
    grouped = ["Group"] * any(row.group for row in board.standings)
    headers = [
        "#",
        "Bot",
        "Elo",
        "±95%",
        "",
        "Wins",
        *adjusted,
        "Place",
        "Games",
        "Faults",
        *grouped,
    ]
    rows = [
        [
            *(str(row.rank), row.bot, f"{row.elo:+.1f}"),
            "?" if row.error is None else f"{max(row.error, 0.1):.1f}",
            "~" * row.close_to_next + "*" * row.sweep,
            f"{row.win_share:.1%}",
            *(f"{row.adjusted_win_share:.1%}" for _ in adjusted),
            *(f"{row.mean_place:.2f}", f"{row.games:,}", f"{row.faults:,}"),
            *(str(row.group + 1) for _ in grouped),
        ]
        for row in board.standings
    ]
    return _Table(title, headers, rows)


def _legend(standings: Standings) -> Iterator[str]:
    rows = standings.leaderboard.standings
    if not rows:
        yield "No deal is complete yet."
    if any(row.close_to_next for row in rows):
        yield "~ cannot yet be told apart from the next row."
    if any(row.sweep for row in rows):
        yield "* won or lost nearly everything, so the prior shapes this rating."
        if len(rows) > 2:
            yield "That widens all the intervals; `leaderboard --exclude NAME` leaves a bot out."
    if any(row.error is None for row in rows):
        yield "? too few deals for an interval."
    if any(row.group for row in rows):
        yield "Bots in different groups never met, so their ratings cannot be compared."
    if standings.leaderboard.luck_adjusted:
        yield "Elo and Adjusted have the luck of the dice taken out; Wins are as played."
    for bot, kinds in standings.faults.items():
        yield f"Faults of {bot}: " + ", ".join(f"{n:,} {kind}" for kind, n in kinds.items()) + "."


def _shares_against(board: Leaderboard) -> list[list[float | None]]:
    """Of the wins that went to one of two bots, the share that went to the row's."""
    shares = {
        (met.bot, met.opponent): met.wins / (met.wins + met.losses)
        for met in board.head_to_head
        if met.wins + met.losses
    }
    return [[shares.get((a.bot, b.bot)) for b in board.standings] for a in board.standings]


def _head_to_head_table(board: Leaderboard) -> _Table:
    rows = [
        [str(number), row.bot, *("-" if share is None else f"{share:.1%}" for share in shares)]
        for number, (row, shares) in enumerate(
            zip(board.standings, _shares_against(board), strict=True), 1
        )
    ]
    title = "Head to head: the row's share of the wins that went to it or to the column"
    return _Table(title, ["", "Bot", *(f"v. {row[0]}" for row in rows)], rows)


def _times(standings: Standings) -> list[Times]:
    return [
        Times(
            row.bot,
            usage.answers,
            round(1000 * usage.thinking / max(usage.answers, 1), 3),
            round(1000 * usage.slowest, 3),
            round(usage.cpu, 3),
        )
        for row in standings.leaderboard.standings
        if (usage := standings.usage.get(row.bot))
    ]


def _times_table(standings: Standings) -> _Table:
    rows = [
        [t.bot, f"{t.answers:,}", f"{t.mean_ms:.3f}", f"{t.slowest_ms:.1f}", f"{t.cpu_seconds:.2f}"]
        for t in _times(standings)
    ]
    headers = ["Bot", "Answers", "Mean ms", "Slowest ms", "CPU s"]
    return _Table("Answer times and CPU use of the external bots", headers, rows)


def _markdown(text: str) -> str:
    text = re.sub(r"[\\`*_\[\]|~!$]", r"\\\g<0>", printable(text))
    return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")


def _draw(table: _Table, format: Format) -> str:
    from tabulate import tabulate

    escape: Callable[[str], str] = _markdown if format == "markdown" else printable
    align = ["left" if header == "Bot" else "right" for header in table.headers]
    drawn = tabulate(
        [[escape(cell) for cell in row] for row in table.rows],
        table.headers,
        tablefmt={"markdown": "pipe", "latex": "latex"}.get(format, "simple"),
        disable_numparse=True,
        colalign=align if table.rows else None,
    )
    title = {"markdown": "**{}**\n", "latex": "% {}"}.get(format, "{}\n")
    return f"{title.format(escape(table.title))}\n{drawn}"


def _notes(lines: list[str], format: Format) -> str:
    if format == "markdown":
        return "\n".join(f"- {_markdown(line)}" for line in lines)
    return "\n".join("% " * (format == "latex") + printable(line) for line in lines)


def _csv(standings: Standings, head_to_head: bool, times: bool) -> str:
    """One table, with the JSON's keys for columns."""
    board = standings.leaderboard
    timed = {entry.bot: entry for entry in _times(standings)}
    time_keys = Times.__struct_fields__[1:] if times else ()
    opponents = [f"v. {row.bot}" for row in board.standings] if head_to_head else []
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(map(_cell, [*Standing.__struct_fields__, *time_keys, *opponents]))
    against = _shares_against(board) if head_to_head else [[] for _ in board.standings]
    for row, shares in zip(board.standings, against, strict=True):
        used = (getattr(timed.get(row.bot), key, None) for key in time_keys)
        writer.writerow(map(_cell, [*msgspec.structs.astuple(row), *used, *shares]))
    return text.getvalue().removesuffix("\n")


def _cell(value: object) -> object:
    if isinstance(value, str):
        # A spreadsheet would run text that begins like a formula.
        return "'" * value.lstrip().startswith(("=", "+", "-", "@")) + printable(value)
    if isinstance(value, bool):
        return str(value).lower()
    return round(value, 6) if isinstance(value, float) else value
