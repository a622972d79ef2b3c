"""A ladder: the versions of one submitted bot, rated among the built-ins."""

from collections import defaultdict
from itertools import pairwise

from msgspec import Struct

from raceway_cli.analysis.evaluators import usual_opponent
from raceway_cli.bots.bot import Bot
from raceway_cli.errors import BadInput
from raceway_cli.ratings.anchor import Anchor
from raceway_cli.ratings.leaderboard import ELO_DIGITS, rounded, rounded_error
from raceway_cli.reports.merging import Merger
from raceway_cli.reports.public_names import PublicNames
from raceway_cli.results.reader import Results


class Rung(Struct, frozen=True):
    """One row of a ladder: a version such as `mybot@2`, or a built-in.

    - `elo`, `error`: its lead over the ladder's anchor, and half of the 95% interval.
    - `step`, `step_error`: the same over the version before it on the ladder; null for the first.
    - `version`, `note`, `added`, `mean_ms`: its number, what its author said of it, when it came
      onto the ladder, and its time for an answer. They are null for a built-in.
    - `sweep`: it won or lost nearly everything, so the size of its rating is a guess.
    """

    rank: int
    bot: str
    elo: float
    error: float | None
    step: float | None
    step_error: float | None
    games: int
    faults: int
    mean_ms: float | None
    version: int | None
    added: str | None
    note: str | None
    sweep: bool


class Ladder(Struct, frozen=True):
    """What `raceway ladder --format json` prints. The `standings` have the best first."""

    games: int
    deals: int
    bot: str
    rules: str
    players: int
    anchor: str
    luck_adjusted: bool
    results: str
    standings: list[Rung]

    @property
    def versions(self) -> list[Rung]:
        rungs = (rung for rung in self.standings if rung.version)
        return sorted(rungs, key=lambda rung: rung.version or 0)


def version_number(bot: Bot) -> int | None:
    """Which submitted version a bot is, if it is one."""
    return int(bot.source.partition("@")[2]) if bot.kind == "submitted" else None


def owner_of(bot: Bot) -> str:
    """The name that a bot is submitted under, or would be."""
    return bot.source.partition("@")[0] if bot.kind == "submitted" else bot.name


def whose_ladder(results: Results) -> str:
    """The name of the submitted bot whose ladder this is. Raises BadInput if it is none."""
    bots = [entrant.bot for entrant in results.entrants.current.values()]
    own = [bot for bot in bots if bot.kind != "builtin"]
    names = set(map(owner_of, own))
    if len(names) != 1 or any(bot.kind != "submitted" or bot.args or bot.env for bot in own):
        raise BadInput(
            f"{results.path} is no ladder, which holds only built-ins and the versions of one "
            "submitted bot; `raceway leaderboard` rates it"
        )
    return names.pop()


class _BySource(PublicNames):
    """Calls each bot as the command line does, so that its copies at one table are one bot."""

    def add(self, results: Results) -> dict[str, str]:
        names = super().add(results)
        return names | {label: e.bot.source for label, e in results.entrants.by_label.items()}


def read_ladder(results: Results, adjust_luck: bool) -> Ladder:
    """Rate a ladder's games, whose luck must have been measured if it is to be taken out."""
    name, anchor = whose_ladder(results), usual_opponent(results.setup)
    merger = Merger(1, with_luck=(lambda same: same) if adjust_luck else None, names=_BySource())
    merger.add_results(results)
    if anchor not in merger.bots:
        raise BadInput(
            f"{results.path} has no games of {anchor} yet; `raceway ladder add` plays them"
        )
    standings, rated = merger.finish(Anchor(anchor))
    board = standings.leaderboard
    entrants = defaultdict(list)
    for entrant in results.entrants.current.values():
        entrants[entrant.bot.source].append(entrant)
    elo = {row.bot: row.elo for row in board.standings}
    numbers = {bot: number for bot in elo if (number := version_number(entrants[bot][0].bot))}
    before = {
        later: earlier for earlier, later in pairwise(sorted(numbers, key=numbers.__getitem__))
    }

    rungs = []
    for row in board.standings:
        bot, step, step_error = row.bot, None, None
        if bot in before:
            step = rounded(elo[bot] - elo[before[bot]], ELO_DIGITS)
            pair = rated.numbers[bot], rated.numbers[before[bot]]
            step_error = rounded_error(rated.intervals.of_difference(*pair))
        first, usage = entrants[bot][0], standings.usage.get(bot)
        rungs.append(
            Rung(
                *(row.rank, bot, row.elo, row.error, step, step_error, row.games, row.faults),
                mean_ms=round(1000 * usage.thinking / max(usage.answers, 1), 3) if usage else None,
                version=numbers.get(bot),
                added=first.seen if bot in numbers else None,
                note=first.bot.note,
                sweep=row.sweep,
            )
        )
    return Ladder(
        games=board.games,
        deals=board.deals,
        bot=name,
        rules=board.rules or "",
        players=results.header.players,
        anchor=anchor,
        luck_adjusted=adjust_luck,
        results=str(results.path),
        standings=rungs,
    )
