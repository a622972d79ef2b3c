"""Figures for a board's designer. Errors are half a 95% interval, clustered by deal."""

from collections import Counter
from collections.abc import Sequence
from itertools import accumulate
from math import sqrt
from statistics import fmean

from msgspec import Struct

from raceway_cli.analysis.board_use import BoardUse
from raceway_cli.ratings.shares import win_shares
from raceway_cli.ratings.student import t_95
from raceway_cli.tournament.results import Results
from raceway_cli.tournament.rows import Row

MAX_REPLAYED = 20_000
"""The use of spaces and cards needs games replayed, and is plain long before this many."""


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


class Place(Struct, frozen=True):
    """A space or a square, with its use in a game: `visits` also counts driving over it."""

    id: int
    label: str
    stops: float
    visits: float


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
    """How many of the games the figures below rest on. They are all means for one game."""
    spaces: list[Place]
    cards: dict[str, float]
    happenings: dict[str, float]


class _Mean:
    def __init__(self) -> None:
        self.deals, self.total, self.squares = 0, 0.0, 0.0

    def add(self, value: float) -> None:
        self.deals += 1
        self.total += value
        self.squares += value**2

    def share(self) -> Share:
        n = self.deals
        spread = self.squares - self.total**2 / n
        known = n > 1 and spread > 1e-12
        error = round(t_95(n - 1) * sqrt(spread / (n - 1) / n), 6) if known else None
        return Share(round(self.total / n, 6), error)


def board_stats(results: Results) -> Stats:
    setup, players = results.setup, results.header.players
    by_seat, by_order = ([_Mean() for _ in range(players)] for _ in range(2))
    rounds: Counter[int] = Counter()
    endings: Counter[str] = Counter()
    use, shared, replayed = BoardUse(setup), 0, 0

    for rows in results.complete_deals():
        seats, orders = [], []
        for row in map(Row._make, rows):
            record = row.record(setup, results.header.seed)
            shares = win_shares(record.outcome.ranks, [fault.seat for fault in record.faults])
            game = record.start(use.watch if replayed < MAX_REPLAYED else None)
            seats.append(shares)
            orders.append(shares[game.starter :] + shares[: game.starter])
            rounds[row.rounds] += 1
            endings[row.ending] += 1
            shared += 0 < max(shares) < 1
            if replayed < MAX_REPLAYED:
                replayed += 1
                for _ in record.follow(game):
                    pass
        _add_deal(by_seat, seats)
        _add_deal(by_order, orders)

    def a_game(count: int) -> float:
        return round(count / max(replayed, 1), 4)

    games = rounds.total()
    return Stats(
        game=setup.game,
        board=setup.board.name,
        games=games,
        deals=by_seat[0].deals,
        wins_by_seat=[mean.share() for mean in by_seat if games],
        wins_by_turn_order=[mean.share() for mean in by_order if games],
        rounds=_length(rounds) if games else None,
        shared_wins=round(shared / max(games, 1), 6),
        endings=dict(sorted(endings.items())),
        replayed=replayed,
        spaces=[
            Place(id, label, a_game(use.stops[id]), a_game(use.visits[id]))
            for id, label in use.places().items()
        ],
        cards={name: a_game(count) for name, count in use.cards.items()},
        happenings={name: a_game(count) for name, count in sorted((+use.happenings).items())},
    )


def _add_deal(means: list[_Mean], games: Sequence[Sequence[float]]) -> None:
    for mean, shares in zip(means, zip(*games, strict=True), strict=True):
        mean.add(fmean(shares))


def _length(rounds: Counter[int]) -> Length:
    lengths, games = sorted(rounds), rounds.total()
    reached = list(zip(lengths, accumulate(map(rounds.__getitem__, lengths)), strict=True))
    low, median, high = (
        next(n for n, seen in reached if seen >= q * games) for q in (0.1, 0.5, 0.9)
    )
    mean = sum(length * count for length, count in rounds.items()) / games
    return Length(round(mean, 4), lengths[0], low, median, high, lengths[-1])
