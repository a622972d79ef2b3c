"""Figures for a board's designer. Errors are half a 95% interval, clustered by deal."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import accumulate
from statistics import fmean
from typing import Any

from msgspec import Struct
from msgspec.structs import astuple

from raceway_cli.analysis.course import Course
from raceway_cli.engine.overrides import overrides_of
from raceway_cli.engine.position import watching_states
from raceway_cli.engine.record import Record
from raceway_cli.engine.view import BoardUse
from raceway_cli.ratings.estimate import Estimate, Mean
from raceway_cli.results.reader import Results
from raceway_cli.results.rows import Row

MAX_REPLAYED = 20_000
"""How many games are played again, for their course and their use of the board."""


class Share(Struct, frozen=True):
    win_share: float
    error: float | None


class Length(Struct, frozen=True):
    """Rounds in a game. Four games in five last from `low` to `high`."""

    mean: float
    shortest: int
    low: int
    median: int
    high: int
    longest: int
    error: float | None = None
    """Of the mean."""


class Place(Struct, frozen=True):
    """A space or a square, with its use in a game: `visits` also counts driving over it."""

    id: int
    label: str
    stops: float
    visits: float


class Skill(Struct, frozen=True):
    """A bot's win share at the tables where the built-in `against` has every other seat."""

    bot: str
    against: str
    win_share: float
    error: float | None


class Stats(Struct, frozen=True):
    game: str
    board: str
    games: int
    deals: int
    wins_by_seat: list[Share]
    wins_by_turn_order: list[Share]
    """The starter first."""
    rounds: Length | None
    shared_wins: float
    endings: dict[str, int]
    replayed: int
    """How many games the figures from here to `margin` rest on. They are means for one game."""
    spaces: list[Place]
    cards: dict[str, float]
    happenings: dict[str, float]
    lead_changes: Estimate | None
    comebacks: Estimate | None
    margin: Estimate | None
    skill: list[Skill]
    """From all the games, the strongest first."""
    rules: str
    """The built-in rule set that is nearest to the one played."""
    overrides: dict[str, Any]
    """How the rules differ from it, by the keys of `--set`."""


def board_stats(results: Results) -> Stats:
    """The figures of `raceway stats`, over the complete deals."""
    setup, players, entrants = results.setup, results.header.players, results.entrants
    by_seat, by_order = ([Mean() for _ in range(players)] for _ in range(2))
    course: dict[str, Mean] = defaultdict(Mean)
    skill: dict[tuple[str, str], Mean] = defaultdict(Mean)
    rounds: Counter[int] = Counter()
    endings: Counter[str] = Counter()
    use, mean_rounds, shared, replayed = setup.board_use() or BoardUse(), Mean(), 0, 0
    builtins = {
        entrants.neutral_name(label): entrant.bot.source
        for label, entrant in entrants.by_label.items()
        if entrant.bot.kind == "builtin"
    }

    for rows in results.complete_deals():
        records = [results.record(row, entrants.neutral_name) for row in map(Row._make, rows)]
        shares = [record.win_shares() for record in records]
        _add_deal(by_seat, shares)
        _add_deal(by_order, [_by_turn_order(record) for record in records])
        mean_rounds.add(fmean(record.outcome.rounds for record in records))
        rounds.update(record.outcome.rounds for record in records)
        endings.update(record.outcome.ending for record in records)
        shared += sum(0 < max(each) < 1 for each in shares)
        for bot, opponent in _alone_against(records[0].bots, builtins):
            own = [won[game.bots.index(bot)] for game, won in zip(records, shares, strict=True)]
            skill[bot, opponent].add(fmean(own))
        if replayed < MAX_REPLAYED:
            replayed += len(records)
            courses = [_replay(record, use) for record in records]
            for name in courses[0]:
                course[name].add(fmean(figures[name] for figures in courses))

    def per_game(count: int) -> float:
        return round(count / max(replayed, 1), 4)

    games, (rule_set, overrides) = rounds.total(), overrides_of(setup)
    estimates = {name: mean.estimate() for name, mean in course.items()}
    skills = [Skill(*pair, *astuple(mean.estimate())) for pair, mean in skill.items()]
    return Stats(
        game=setup.game,
        board=setup.board.name if setup.board else "",
        games=games,
        deals=mean_rounds.count,
        wins_by_seat=[Share(*astuple(mean.estimate())) for mean in by_seat if games],
        wins_by_turn_order=[Share(*astuple(mean.estimate())) for mean in by_order if games],
        rounds=_length(rounds, mean_rounds.estimate().error) if games else None,
        shared_wins=round(shared / max(games, 1), 6),
        endings=dict(sorted(endings.items())),
        replayed=replayed,
        spaces=[
            Place(id, label, per_game(use.stops[id]), per_game(use.visits[id]))
            for id, label in use.places().items()
        ],
        cards={name: per_game(count) for name, count in use.cards.items()},
        happenings={name: per_game(count) for name, count in sorted((+use.happenings).items())},
        lead_changes=estimates.get("lead_changes"),
        comebacks=estimates.get("comebacks"),
        margin=estimates.get("margin"),
        skill=sorted(skills, key=lambda each: (each.against, -each.win_share, each.bot)),
        rules=rule_set,
        overrides=overrides,
    )


def _by_turn_order(record: Record) -> tuple[float, ...]:
    starter = record.setup.new_game(len(record.bots), record.seed, record.absent).starter
    shares = record.win_shares()
    return shares[starter:] + shares[:starter]


def _alone_against(table: Sequence[str], builtins: dict[str, str]) -> Iterator[tuple[str, str]]:
    """Each bot that meets only `greedy` or only `random` at this table, with which of them."""
    for bot in table:
        others = {builtins.get(other) for other in table if other != bot}
        for opponent in "greedy", "random":
            if others == {opponent} and builtins.get(bot) != opponent:
                yield bot, opponent


def _replay(record: Record, use: BoardUse) -> dict[str, float]:
    """Count the game's use of the board, and return the figures of its course."""
    position, course = record.opening(watching_states(use.watch)), Course()
    for _ in record.follow(position):
        course.see(position)
    return course.figures(position)


def _add_deal(means: list[Mean], games: Sequence[Sequence[float]]) -> None:
    for mean, shares in zip(means, zip(*games, strict=True), strict=True):
        mean.add(fmean(shares))


def _length(rounds: Counter[int], error: float | None) -> Length:
    lengths, games = sorted(rounds), rounds.total()
    reached = list(zip(lengths, accumulate(map(rounds.__getitem__, lengths)), strict=True))
    low, median, high = (
        next(n for n, seen in reached if seen >= q * games) for q in (0.1, 0.5, 0.9)
    )
    mean = sum(length * count for length, count in rounds.items()) / games
    return Length(round(mean, 4), lengths[0], low, median, high, lengths[-1], error)
