"""The figures, marks and notes of a leaderboard, which every format lays out in its own way."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from msgspec import Struct

from raceway_cli.ratings.leaderboard import Leaderboard, Meeting, Standing
from raceway_cli.reporter import alert
from raceway_cli.reports.standings import RaceStandings, Standings
from raceway_cli.text import counted, listed

NO_GAMES = "No deal is complete yet."
TIMES_TITLE = "Answer times and CPU use of the external bots"
TIMES_HEADINGS = "Bot", "Answers", "Mean ms", "Slowest ms", "CPU s"
SEAT_NOTES = {
    "allowed-for": "Bots have not had the seats equally, so Elo allows for the seats' advantage.",
    "confounded": "Some bots never changed seats, so their strength cannot be told apart from "
    "their seats' advantage, which is in their Elo.",
}


class Column(NamedTuple):
    heading: str
    text: Callable[[Standing], str]


class Mark(NamedTuple):
    """A caution about a row: a `symbol` in plain text, and a `label` on a page."""

    symbol: str
    label: str
    meaning: str
    applies: Callable[[Standing], bool]


class Times(Struct, frozen=True):
    """An external bot's answers, by the wall clock, and the CPU time of its processes."""

    bot: str
    answers: int
    mean_ms: float
    slowest_ms: float
    cpu_seconds: float

    def figures(self) -> list[str]:
        """The cells that follow the bot's name, under `TIMES_HEADINGS`."""
        mean, slowest = f"{self.mean_ms:,.3f}", f"{self.slowest_ms:,.1f}"
        return [f"{self.answers:,}", mean, slowest, f"{self.cpu_seconds:,.2f}"]


def error_text(error: float | None) -> str:
    if error is None:
        return "?"
    return f"{max(error, 0.1):.1f}" if error else "fixed"


def signed(elo: float) -> str:
    return f"{round(elo, 1) + 0.0:+.1f}"  # adding 0 turns -0 into 0


ELO = Column("Elo", lambda row: signed(row.elo))
ERROR = Column("±95%", lambda row: error_text(row.error))
FAULTS = Column("Faults", lambda row: f"{row.faults:,}")

MARKS = (
    Mark("~", "≈", "cannot yet be told apart from the next row.", lambda row: row.close_to_next),
    Mark(
        "*",
        "sweep",
        "won or lost nearly everything, alone or as one of a tier, so the size of its lead or "
        "deficit is a guess.",
        lambda row: row.sweep,
    ),
)


def title(standings: Standings) -> str:
    """The names of the tournaments, if they have any."""
    return listed(list(dict.fromkeys(source.name for source in standings.sources if source.name)))


def rules(standings: Standings) -> str:
    """What was played, as a line under the title. Races are named with theirs."""
    if standings.races:
        return "; ".join(f"{race.name}: {rules(race.standings)}" for race in standings.races)
    seats = sorted({source.players for source in standings.sources})
    at = f", at {' or '.join([*map(str, seats[:-1]), counted(seats[-1], 'seat')])}" if seats else ""
    return (standings.leaderboard.rules or "not stated") + at


def has_groups(board: Leaderboard) -> bool:
    return any(row.group for row in board.standings)


def result_columns(board: Leaderboard) -> Iterator[Column]:
    """The columns that follow the rating and its error."""
    yield Column("Wins", lambda row: f"{row.win_share:.1%}")
    if board.luck_adjusted:
        yield Column("Adjusted", lambda row: f"{row.adjusted_win_share:.1%}")
    yield Column("Place", lambda row: f"{row.mean_place:.2f}")
    yield Column("Games", lambda row: f"{row.games:,}")
    yield FAULTS
    if has_groups(board):
        yield Column("Group", lambda row: str(row.group + 1))


def race_column(race: RaceStandings) -> Column:
    return Column(race.name, lambda row: signed(race.ratings[row.bot].elo))


def race_notes(standings: Standings) -> Iterator[str]:
    """How the races make up the rating, and which are still to come."""
    if standings.races:
        total = sum(race.weight for race in standings.races)
        parts = [f"{race.name} ({race.weight / total:.0%})" for race in standings.races]
        yield f"Elo is the weighted mean of the ratings in {listed(parts)}."
    if standings.secret_races:
        yield secret_note(standings)


def secret_note(standings: Standings) -> str:
    """It does not name the races, since a name may tell what the board is."""
    return (
        f"Not counted: {counted(len(standings.secret_races), 'secret race')}; --reveal shows all."
    )


def marks_used(board: Leaderboard) -> list[Mark]:
    return [mark for mark in MARKS if any(map(mark.applies, board.standings))]


def notes(board: Leaderboard) -> Iterator[str]:
    """What a reader must know about the figures, apart from the marks."""
    if any(row.error is None for row in board.standings):
        unlinked = ", or no link to the anchor" if board.anchor and has_groups(board) else ""
        yield f"? too few deals for an interval{unlinked}."
    if has_groups(board):
        yield "Bots in different groups never met, so their ratings cannot be compared."
    if board.anchor:
        yield f"The rating of {board.anchor} is fixed, and each interval is of the gap to it."
    if board.vague_bots:
        yield vague_note(board)
    if board.seats in SEAT_NOTES:
        yield SEAT_NOTES[board.seats]
    if board.luck_adjusted:
        yield "Elo and Adjusted have the luck of the dice taken out; Wins are as played."


def vague_note(board: Leaderboard) -> str:
    names = board.vague_bots
    if len(names) > 4:
        names = [*names[:3], f"{len(names) - 3:,} more"]
    return (
        f"Little is known of {listed(names)}, which blurs the field's mean and widens every "
        "interval; `--anchor BOT` measures from one bot instead."
    )


def share_against(meeting: Meeting) -> float | None:
    """Of the wins that went to one of the two, the bot's share; None if neither won."""
    decided = meeting.wins + meeting.losses
    return meeting.wins / decided if decided else None


def meetings(board: Leaderboard) -> list[list[Meeting | None]]:
    """Each bot's meeting with each other, in the order of the standings."""
    met = {(meeting.bot, meeting.opponent): meeting for meeting in board.head_to_head}
    return [[met.get((a.bot, b.bot)) for b in board.standings] for a in board.standings]


def bot_times(standings: Standings) -> list[Times]:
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


def alert_to_cautions(standings: Standings) -> None:
    """Tell what a reader must know, where the figures come without their notes."""
    if standings.leaderboard.seats == "confounded":
        alert(SEAT_NOTES["confounded"])
    if standings.secret_races:
        alert(secret_note(standings))
