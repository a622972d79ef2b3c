"""Evaluators that look a little way ahead, and ask a network about the positions there."""

from abc import abstractmethod
from collections.abc import Hashable, Iterable, Sequence
from typing import NamedTuple

import numpy as np

from raceway_cli.analysis.arrays import Floats
from raceway_cli.analysis.learning.leaves import Estimate, Leaves, searched_outcomes
from raceway_cli.analysis.learning.network import Network, as_inputs
from raceway_cli.engine.evaluator import MAX_OUTCOMES, Evaluator, P
from raceway_cli.engine.features import Features
from raceway_cli.engine.position import Position
from raceway_cli.engine.rounds import RoundsPosition


class Example(NamedTuple):
    """A position as the network is asked about it, from the point of view of `seat`."""

    row: Floats
    prior: Floats
    seat: int


class Lookahead(Evaluator[P]):
    """An evaluator that goes by a network of so many `inputs`, once it has loaded one."""

    inputs: int

    @abstractmethod
    def load(self, network: Network) -> None:
        """Go by this network from now on."""

    @abstractmethod
    def example(self, position: P, rolled: bool) -> Example | None:
        """The position, if it is of a kind that the network is asked about, and so must learn.

        The game is not over. `rolled` says that dice led to the position, and not a move.
        """


class Expectimax(Lookahead[Position]):
    """The lookahead for any game: over each move, and the dice that follow it."""

    def __init__(self, features: Features, players: int, estimate: Estimate) -> None:
        self.inputs = features.size + 2 * players
        self._estimate = estimate
        self._features = features
        self._players = players

    def load(self, network: Network) -> None:
        self._leaves = Leaves(self._features, self._players, self._estimate, network)

    def example(self, position: Position, rolled: bool) -> Example | None:
        if not rolled and searched_outcomes(position):
            return None
        row = np.zeros(self.inputs)
        self._features.write(position, position.seat, row, 0)
        estimate, seat = list(self._estimate(position)), position.seat
        priors, row[self._features.size :] = as_inputs(
            np.array([estimate[seat:] + estimate[:seat]])
        )
        return Example(row, priors[0], seat)

    def win_chances(self, position: Position) -> Sequence[float]:
        self._leaves.begin()
        self._leaves.next_sum()
        self._leaves.add_mean(position, 1.0)
        return self._leaves.sums()[0]

    def turn_chances(self, position: Position) -> Sequence[float]:
        if isinstance(position, RoundsPosition):  # it still shows the dice of the turn before
            position = position.copy()
            assert isinstance(position, RoundsPosition)
            if not position.begin_turn():
                position.end_turn()
            position.settle()
        return self.win_chances(position)

    def luck(self, position: Position, outcome: Hashable) -> Sequence[float] | None:
        return self.lucks([(position, outcome)])[0]

    def lucks(self, rolls: Iterable[tuple[Position, Hashable]]) -> list[Sequence[float] | None]:
        self._leaves.begin()
        for position, outcome in rolls:
            self._leaves.next_sum()
            self._leaves.add_luck(position, outcome, MAX_OUTCOMES)
        return list(self._leaves.sums())

    def move_values(self, position: Position) -> Sequence[float]:
        self._leaves.begin()
        for index in range(position.choices):
            self._leaves.next_sum()
            self._leaves.add_mean(position.after(index), 1.0)
        return [chances[position.seat] for chances in self._leaves.sums()]
