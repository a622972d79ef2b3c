"""The positions at the end of a short search, gathered so that a network judges many at once."""

from array import array
from collections.abc import Callable, Hashable, Sequence
from itertools import islice
from typing import Any, Final

import numpy as np

from raceway_cli.analysis.learning.network import Network, as_inputs
from raceway_cli.engine.features import Features
from raceway_cli.engine.position import Position

MAX_SEARCHED: Final = 64  # outcomes of the dice that follow a move
_LEAST_FOLLOWED: Final = 0.03  # the chance of an outcome whose own dice are searched too
_BATCH: Final = 32_000  # features, which then stay in the processor's cache

Estimate = Callable[[Any], Sequence[float]]
"""From a position to each seat's chance, which the network corrects."""


class Leaves:
    """Adds up each seat's weighted chances over positions, in one sum after another."""

    def __init__(
        self, features: Features, players: int, estimate: Estimate, network: Network
    ) -> None:
        self._features = features
        self._players = players
        self._estimate = estimate
        self._network = network
        self._width: int = features.size + 2 * players
        self._room: int = max(_BATCH // self._width, 16)
        self._buffer: Any = array("d", bytes(8 * self._room * self._width))
        self._rows: Any = np.frombuffer(self._buffer).reshape(self._room, self._width)
        seats = np.arange(players)
        self._seats_from: Any = (seats[:, None] + seats) % players
        # Of the positions that wait: their estimates, points of view, sums and weights.
        self._estimates: list[float] = []
        self._seats: list[int] = []
        self._firsts: list[int] = []
        self._weights: list[float] = []
        self._sums: list[float] = []  # by number and seat

    def begin(self) -> None:
        """Start with no sums."""
        self._clear()
        self._sums = []

    def next_sum(self) -> None:
        """Start one more sum, to which positions are added from now on."""
        self._sums.extend([0.0] * self._players)

    def sums(self) -> list[list[float]]:
        """The sums in order, each by seat."""
        self._judge()
        players = self._players
        return [self._sums[at : at + players] for at in range(0, len(self._sums), players)]

    def add(self, position: Position, weight: float) -> None:
        """Add the position's chances."""
        first = len(self._sums) - self._players
        if position.outcome is not None:
            for seat, share in enumerate(position.win_shares()):
                self._sums[first + seat] += weight * share
            return
        if len(self._seats) == self._room:
            self._judge()
        self._features.write(position, position.seat, self._buffer, len(self._seats) * self._width)
        self._seats.append(position.seat)
        self._estimates.extend(self._estimate(position))
        self._firsts.append(first)
        self._weights.append(weight)

    def add_moves(self, position: Position) -> None:
        """Make a sum of the position after each legal move, or of itself if there are none."""
        for index in range(position.choices or 1):
            self.next_sum()
            self.add(position.after(index) if position.choices else position, 1.0)

    def add_mean(self, position: Position, weight: float) -> None:
        """Add the mean over the dice that are due, and over those that the roller has next."""
        outcomes = searched_outcomes(position)
        if not outcomes:
            return self.add(position, weight)
        for outcome, chance in outcomes:
            after, share = rolled(position, outcome), weight * chance
            rolls_on = after.seat == position.seat and after.round == position.round
            if rolls_on and chance < 1 and share >= _LEAST_FOLLOWED:
                self.add_mean(after, share)
            else:
                self.add(after, share)
        return None

    def add_luck(self, position: Position, fell: Hashable, most: int) -> None:
        """Add the luck of a roll, unless there are over `most` outcomes."""
        for outcome, chance in outcomes_up_to(position, most):
            self.add(rolled(position, outcome), 1 - chance if outcome == fell else -chance)

    def _judge(self) -> None:
        count, players = len(self._seats), self._players
        if count:
            rows, seats = self._rows[:count], self._seats_from.take(self._seats, axis=0)
            places = seats + np.arange(0, count * players, players)[:, None]
            priors, rows[:, self._features.size :] = as_inputs(np.array(self._estimates)[places])
            chances: list[float] = self._network.chances(rows, priors).ravel().tolist()
            for leaf in range(count):
                first, weight = self._firsts[leaf], self._weights[leaf]
                for place in range(players):
                    seat = (self._seats[leaf] + place) % players
                    self._sums[first + seat] += weight * chances[leaf * players + place]
            self._clear()

    def _clear(self) -> None:
        self._rows[: len(self._seats) + 1] = 0
        self._estimates, self._seats, self._firsts, self._weights = [], [], [], []


def even_chances(position: Position) -> list[float]:
    """The estimate of a game that has none: the same chance for all who have not forfeited."""
    share = 1 / (position.players - position.out.bit_count())
    return [0.0 if position.is_out(seat) else share for seat in range(position.players)]


def searched_outcomes(position: Position) -> list[tuple[Hashable, float]]:
    """The outcomes that a search looks at after a move: none, unless few dice are due."""
    if position.choices or position.outcome is not None:
        return []
    return outcomes_up_to(position, MAX_SEARCHED)


def outcomes_up_to(position: Position, most: int) -> list[tuple[Hashable, float]]:
    """The outcomes of the dice that are due, or none if they are more than `most`."""
    outcomes = list(islice(position.outcomes(), most + 1))
    return outcomes if len(outcomes) <= most else []


def rolled(position: Position, outcome: Hashable) -> Position:
    """A copy of the position, in which the dice have fallen so."""
    after = position.copy()
    after.roll(outcome)
    return after
