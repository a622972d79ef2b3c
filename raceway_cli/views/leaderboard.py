"""A leaderboard as a terminal table, Markdown, CSV, JSON or LaTeX."""

from collections.abc import Iterable, Iterator

import msgspec
from msgspec import UNSET, Struct, UnsetType

from raceway_cli.ratings.leaderboard import Leaderboard, Meeting, RaceRating, Seating, Standing
from raceway_cli.reports.bracket import Round
from raceway_cli.reports.standings import RaceStandings, Standings
from raceway_cli.text import counted
from raceway_cli.views import leaderboard_figures as figures
from raceway_cli.views.bracket import ONLY_A_SHOW, ROUGH_RATINGS, bracket_table
from raceway_cli.views.leaderboard_figures import Column, Times
from raceway_cli.views.tables import Format as Format
from raceway_cli.views.tables import Table, csv_text, draw, draw_notes


class UnrankedJson(Struct, frozen=True):
    """An entrant who has no rating, and why."""

    bot: str
    reason: str


class RaceJson(Struct, frozen=True):
    """One race of a combined ranking, with its `ratings` by bot."""

    name: str
    weight: float
    games: int
    deals: int
    ratings: dict[str, RaceRating]
    rules: str | None


class LeaderboardJson(Struct, frozen=True):
    games: int
    deals: int
    standings: list[Standing]
    seat_win_shares: list[float]
    seat_errors: list[float | None]
    luck_adjusted: bool
    anchor: str | None
    vague_bots: list[str]
    unranked: list[UnrankedJson]
    commitments: list[str]
    luck_weights: list[str]
    seats: Seating
    rules: str | None
    races: list[RaceJson] | UnsetType = UNSET
    bracket: list[Round] | UnsetType = UNSET
    head_to_head: list[Meeting] | UnsetType = UNSET
    times: list[Times] | UnsetType = UNSET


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
            anchor=board.anchor,
            vague_bots=board.vague_bots,
            unranked=[UnrankedJson(entry.bot, entry.reason) for entry in standings.unranked],
            commitments=standings.commitments,
            luck_weights=standings.luck_weights,
            seats=board.seats,
            rules=board.rules,
            races=[_race_json(race) for race in standings.races] or UNSET,
            bracket=standings.bracket or UNSET,
            head_to_head=board.head_to_head if head_to_head else UNSET,
            times=figures.bot_times(standings) if times else UNSET,
        )
        return msgspec.json.encode(document).decode()
    if format == "csv":
        return _csv(standings, head_to_head, times)

    title = counted(board.games, "game")
    if names := figures.title(standings):
        title = f"{names}: {title}"
    parts = [
        draw(_standings_table(standings, title), format),
        draw_notes(_legend(standings), format),
    ]
    if standings.bracket:
        parts.append(draw(bracket_table(standings.bracket), format))
        parts.append(draw_notes([ONLY_A_SHOW, ROUGH_RATINGS], format))
    if standings.unranked:
        rows = [[entry.bot, entry.reason] for entry in standings.unranked]
        parts.append(draw(Table("Unranked", ["Bot", "Why"], rows), format))
    if head_to_head:
        parts.append(draw(_head_to_head_table(board), format))
    if times:
        parts += [draw(_times_table(standings), format), draw_notes([figures.TIMES_NOTE], format)]
    return "\n\n".join(filter(None, parts))


def _race_json(race: RaceStandings) -> RaceJson:
    alone = race.standings.leaderboard
    return RaceJson(race.name, race.weight, alone.games, alone.deals, race.ratings, alone.rules)


def _standings_table(standings: Standings, title: str) -> Table:
    board = standings.leaderboard
    columns = [
        Column("#", lambda row: str(row.rank)),
        Column("Bot", lambda row: row.bot),
        Column("Elo", lambda row: figures.marked_elo(row.elo, row.sweep)),
        figures.ERROR,
        figures.RANK_RANGE,
        *map(figures.race_column, standings.races),
        *figures.result_columns(standings),
    ]
    rows = [[column.text(row) for column in columns] for row in board.standings]
    return Table(title, [column.heading for column in columns], rows)


def _legend(standings: Standings) -> Iterator[str]:
    board = standings.leaderboard
    if not board.standings:
        yield figures.NO_GAMES
    else:
        yield f"Rules: {figures.rules(standings)}."
    yield from figures.notes(board)
    if any(row.sweep for row in board.standings):
        yield f"{figures.SWEEP_MARK} {figures.SWEEP_NOTE}"
    yield from figures.race_notes(standings)
    for bot, kinds in standings.faults.items():
        yield f"Faults of {bot}: " + ", ".join(f"{n:,} {kind}" for kind, n in kinds.items()) + "."


def _shares_against(board: Leaderboard) -> list[list[float | None]]:
    return [
        [figures.share_against(meeting) if meeting else None for meeting in row]
        for row in figures.meetings(board)
    ]


def _head_to_head_table(board: Leaderboard) -> Table:
    rows = [
        [str(number), row.bot, *("-" if share is None else f"{share:.1%}" for share in shares)]
        for number, (row, shares) in enumerate(
            zip(board.standings, _shares_against(board), strict=True), 1
        )
    ]
    title = "Head to head: the row's share of the wins that went to it or to the column"
    return Table(title, ["", "Bot", *(f"v. {row[0]}" for row in rows)], rows)


def _times_table(standings: Standings) -> Table:
    rows = [[times.bot, *times.figures()] for times in figures.bot_times(standings)]
    return Table(figures.TIMES_TITLE, list(figures.TIMES_HEADINGS), rows)


def _csv(standings: Standings, head_to_head: bool, times: bool) -> str:
    """One table, with the JSON's keys for columns. Unranked entrants come last."""
    board = standings.leaderboard
    keys = (key for key in Standing.__struct_fields__ if key != "rank_range")
    columns = [*keys, *_race_headings(standings)]
    rows = _csv_rows(standings)
    if times:
        columns += Times.__struct_fields__[1:]
        for used in figures.bot_times(standings):
            rows[used.bot] |= msgspec.structs.asdict(used)
    if head_to_head:
        opponents = [f"v. {row.bot}" for row in board.standings]
        columns += opponents
        for row, shares in zip(board.standings, _shares_against(board), strict=True):
            rows[row.bot].update(zip(opponents, shares, strict=True))
    # A spreadsheet would take a range such as 2-3 for a date.
    columns += ["best_rank", "worst_rank", "rules"]
    if standings.unranked:
        columns.append("unranked")
    return _as_csv(columns, rows.values())


def marks_csv(standings: Standings) -> str:
    """The organiser's private table: a row for every person, with their roster id."""
    rows = _csv_rows(standings)
    if standings.leaderboard.luck_adjusted:
        for row in standings.leaderboard.standings:
            rows[row.bot]["win_share"] = row.adjusted_win_share
    for entry in standings.unranked:
        rows[entry.bot]["detail"] = entry.detail.partition("\n")[0]
    for bot in sorted(standings.members):
        rows.setdefault(bot, {"bot": bot, "unranked": "excluded"})
    lines = [
        row | {"id": id}
        for bot, row in rows.items()
        for id in [member.id for member in standings.members.get(bot, ())] or [""]
    ]
    columns = [
        *("id", "bot", "rank", "elo", "error", *_race_headings(standings)),
        *("win_share", "games", "faults", "unranked", "detail"),
    ]
    return _as_csv(columns, lines)


def _race_headings(standings: Standings) -> list[str]:
    return [f"{race.name} {key}" for race in standings.races for key in ("elo", "error")]


def _csv_rows(standings: Standings) -> dict[str, dict[str, object]]:
    """Each bot's cells, by their headings."""
    board = standings.leaderboard
    rows = {}
    for row in board.standings:
        best, worst = row.rank_range
        more = {"best_rank": best, "worst_rank": worst, "rules": board.rules}
        rows[row.bot] = msgspec.structs.asdict(row) | more
    for race in standings.races:
        for bot, rating in race.ratings.items():
            rows[bot] |= {f"{race.name} elo": rating.elo, f"{race.name} error": rating.error}
    return rows | {
        each.bot: {"bot": each.bot, "unranked": each.reason} for each in standings.unranked
    }


def _as_csv(columns: list[str], rows: Iterable[dict[str, object]]) -> str:
    return csv_text([columns, *([row.get(column) for column in columns] for row in rows)])
