"""The figures and notes of a leaderboard, which every format lays out in its own way."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from msgspec import Struct

from raceway_cli.ratings.leaderboard import Leaderboard, Meeting, Standing
from raceway_cli.reporter import alert
from raceway_cli.reports.standings import RaceStandings, Standings
from raceway_cli.text import counted, listed

NO_GAMES = "There are no games to rate yet."
TIMES_TITLE = "Answer times and CPU use of the external bots"
TIMES_NOTE = "A timeout counts for as long as raceway waited."
TIMES_HEADINGS = "Bot", "Answers", "Mean ms", "Slowest ms", "CPU s"
SEAT_NOTES = {
    "allowed-for": "Bots have not had the seats equally, so Elo allows for the seats' advantage.",
    "confounded": "Some bots never changed seats, so their strength cannot be told apart from "
    "their seats' advantage, which is in their Elo.",
}


class Column(NamedTuple):
    heading: str
    text: Callable[[Standing], str]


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


def marked_elo(elo: float, sweep: bool) -> str:
    return f"{SWEEP_MARK} " * sweep + signed(elo)


def _range_text(row: Standing) -> str:
    return "\N{EN DASH}".join(map(str, dict.fromkeys(row.rank_range)))


ELO = Column("Elo", lambda row: signed(row.elo))
ERROR = Column("±95%", lambda row: error_text(row.error))
RANK_RANGE = Column("Rank range", _range_text)
FAULTS = Column("Faults", lambda row: f"{row.faults:,}")

SWEEP_MARK = "*"
SWEEP_NOTE = (
    "The bot won or lost nearly everything, alone or along with others, so the size of its rating "
    "is a guess."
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


def result_columns(standings: Standings) -> Iterator[Column]:
    """The columns that follow the rating and its range of ranks."""
    board = standings.leaderboard
    yield Column("Wins", lambda row: f"{row.win_share:.1%}")
    if board.luck_adjusted:
        yield Column("Adjusted", lambda row: f"{row.adjusted_win_share:.1%}")
    if _most_seats(standings) > 2:  # of two, the wins say it all
        yield Column("Mean place", lambda row: f"{row.mean_place:.2f}")
    yield Column("Games", lambda row: f"{row.games:,}")
    yield FAULTS
    if has_groups(board):
        yield Column("Group", lambda row: str(row.group + 1))


def _most_seats(standings: Standings) -> int:
    races = [race.standings for race in standings.races] or [standings]
    return max(len(race.leaderboard.seat_win_shares) for race in races)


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


def notes(board: Leaderboard) -> Iterator[str]:
    """What a reader must know about the figures, apart from the sweeps."""
    if board.standings:
        origin = f"{board.anchor}, whose rating is fixed" if board.anchor else "the average bot"
        yield f"Elo measures strength, counted from {origin}. ±95% is its margin of error."
        yield "A bot's true rank lies within its rank range, with 95% confidence."
    if any(row.error is None for row in board.standings):
        unlinked = ", or none links it to the anchor" if board.anchor and has_groups(board) else ""
        yield f"? means that a bot has too few games for a margin of error{unlinked}."
    if has_groups(board):
        yield "Bots in different groups never met, so their ratings cannot be compared."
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
        f"It is unclear how far the others are from {listed(names)}, which widens every ±95%. "
        "`--anchor BOT` avoids that."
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
