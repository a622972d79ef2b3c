"""Evaluators that look a little way ahead, and ask a network about the positions there."""

from abc import abstractmethod
from collections.abc import Hashable, Iterable, Sequence
from itertools import islice
from typing import Any, NamedTuple

from raceway_cli.analysis.learning.leaves import (
    Estimate,
    Leaves,
    outcomes_up_to,
    rolled,
    searched_outcomes,
)
from raceway_cli.analysis.learning.network import Network
from raceway_cli.engine.evaluator import MAX_OUTCOMES, Evaluator, P, first_best
from raceway_cli.engine.features import Features, zeros
from raceway_cli.engine.position import Position
from raceway_cli.engine.rounds import RoundsPosition


class Example(NamedTuple):
    """A position as the network is asked about it, from the point of view of `seat`."""

    features: Any
    estimate: Sequence[float]
    seat: int


class Lookahead(Evaluator[P]):
    """An evaluator that goes by a network of so many `inputs`, once it has loaded one."""

    inputs: int

    @abstractmethod
    def load(self, network: Network) -> None:
        """Go by this network from now on."""

    @abstractmethod
    def example(self, position: P, by_dice: bool) -> Example | None:
        """The position, if it is of a kind that the network is asked about, and so must learn.

        The game is not over. `by_dice` says that dice led to the position, and not a move.
        """

    def values_in_training(self, positions: Sequence[P]) -> list[Sequence[float]]:
        """The `move_values` by which self-play chooses, for each position."""
        return self.each_move_values(positions)


class Expectimax(Lookahead[Position]):
    """The lookahead for any game: over each move, and the dice that follow it."""

    def __init__(self, features: Features, players: int, estimate: Estimate) -> None:
        self.inputs = features.size + 2 * players
        self._estimate = estimate
        self._features = features
        self._players = players

    def load(self, network: Network) -> None:
        self._leaves = Leaves(self._features, self._players, self._estimate, network)

    def example(self, position: Position, by_dice: bool) -> Example | None:
        return None if not by_dice and searched_outcomes(position) else self._example(position)

    def _example(self, position: Position) -> Example:
        estimate, seat = list(self._estimate(position)), position.seat
        features = zeros(self._features.size)
        self._features.write(position, seat, features, 0)
        return Example(features, estimate[seat:] + estimate[:seat], seat)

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


class Afterstates(Expectimax):
    """The lookahead for a game that is learnt from nothing, which takes very many games.

    The network judges the position just after a move, so a decision is worth what its best move
    is. Self-play asks no more than that. Play looks further, at the best move after each roll.
    """

    def example(self, position: Position, by_dice: bool) -> Example | None:
        return None if by_dice and position.choices else self._example(position)

    def values_in_training(self, positions: Sequence[Position]) -> list[Sequence[float]]:
        by_move = zip(positions, self._by_move(positions), strict=True)
        return [[chances[position.seat] for chances in moves] for position, moves in by_move]

    def win_chances(self, position: Position) -> Sequence[float]:
        outcomes = searched_outcomes(position)
        after = [(rolled(position, outcome), chance) for outcome, chance in outcomes]
        return self._weighed(after or [(position, 1.0)])

    def lucks(self, rolls: Iterable[tuple[Position, Hashable]]) -> list[Sequence[float] | None]:
        return [self._luck(position, outcome) for position, outcome in rolls]

    def _luck(self, position: Position, fell: Hashable) -> Sequence[float]:
        return self._weighed(
            [
                (rolled(position, outcome), 1 - chance if outcome == fell else -chance)
                for outcome, chance in outcomes_up_to(position, MAX_OUTCOMES)
            ]
        )

    def move_values(self, position: Position) -> Sequence[float]:
        after = [position.after(index) for index in range(position.choices)]
        return [self.win_chances(each)[position.seat] for each in after]

    def _weighed(self, weighted: list[tuple[Position, float]]) -> list[float]:
        """The weighted sum of the positions' chances, with the best move at any decision."""
        total, by_move = [0.0] * self._players, self._by_move([each for each, _ in weighted])
        for (position, weight), moves in zip(weighted, by_move, strict=True):
            best = moves[first_best([chances[position.seat] for chances in moves])]
            for seat, chance in enumerate(best):
                total[seat] += weight * chance
        return total

    def _by_move(self, positions: Sequence[Position]) -> list[list[list[float]]]:
        """For each, the chances after each legal move, or its own if no decision is due."""
        self._leaves.begin()
        for position in positions:
            self._leaves.add_moves(position)
        sums = iter(self._leaves.sums())
        return [list(islice(sums, position.choices or 1)) for position in positions]
