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
        self._leaves.begin(1)
        self._leaves.add_mean(position, 0, 1.0)
        return list(self._leaves.sums()[0].tolist())

    def turn_chances(self, position: Position) -> Sequence[float]:
        if isinstance(position, RoundsPosition):  # it still shows the dice of the turn before
            position = position.copy()
            assert isinstance(position, RoundsPosition)
            if not position.begin_turn():
                position.end_turn()
            position.settle()
        return self.win_chances(position)

    def luck(self, position: Position, outcome: Hashable) -> Sequence[float]:
        return self.total_luck([(position, outcome)], self._players)

    def total_luck(self, rolls: Iterable[tuple[Position, Hashable]], players: int) -> list[float]:
        self._leaves.begin(1)
        for position, outcome in rolls:
            self._leaves.add_luck(position, outcome, MAX_OUTCOMES)
        return list(self._leaves.sums()[0].tolist())

    def move_values(self, position: Position) -> Sequence[float]:
        self._leaves.begin(position.choices)
        for index in range(position.choices):
            after = position.copy()
            after.play(index)
            self._leaves.add_mean(after, index, 1.0)
        return list(self._leaves.sums()[:, position.seat].tolist())
