"""Games that a lookahead plays against itself, and what they teach.

A position's target is TD(lambda)'s: a mix of the network's later opinions and the result. The luck
of each roll in between is taken out, which leaves the mean alone and removes most of the noise.
"""

from collections.abc import Sequence
from random import Random
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from raceway_cli.analysis.arrays import Floats
from raceway_cli.analysis.learning.lookahead import Example, Lookahead
from raceway_cli.analysis.learning.network import Network
from raceway_cli.analysis.luck import play_with_luck
from raceway_cli.engine.evaluator import first_best
from raceway_cli.engine.position import Position
from raceway_cli.engine.setup import Setup

# Other bots play other moves, so now and then a near-best move is tried, or any move at all.
NEAR_MOVES = 0.10
NEARNESS = 0.02  # of a win
ANY_MOVES = 0.01
FORFEITS = 0.05  # the share of games in which seats are missing


class Lessons(NamedTuple):
    """Positions, with each seat's chance as it should have been judged. All are by position."""

    rows: NDArray[np.float32]
    priors: NDArray[np.float32]
    targets: NDArray[np.float32]


class _Visit:
    """A position that was played through, and what happened until the next."""

    def __init__(self, example: Example) -> None:
        self.example = example
        self.luck: list[Sequence[float]] = []
        self.strayed = False  # from the best move, so what followed says nothing of this position


class SelfPlay:
    """Plays games of one set-up and seat count by a network. `trace` is TD's lambda."""

    def __init__(
        self, setup: Setup, players: int, lookahead: Lookahead, network: Network, trace: float
    ) -> None:
        self._trace = trace
        self._setup, self._players = setup, players
        self._lookahead, self._network = lookahead, network
        lookahead.load(network)

    def play(self, rng: Random) -> Lessons:
        """Play one game."""
        lookahead, players = self._lookahead, self._players
        missing = rng.randint(1, players - 2) if players > 2 and rng.random() < FORFEITS else 0
        position = self._setup.opening(players, rng.sample(range(players), missing))
        visits: list[_Visit] = []

        def choose(position: Position) -> int:
            move, best = self._move(position, rng)
            if move != best and visits:
                visits[-1].strayed = True
            return move

        rolled = None  # whether dice led to the position, once a step has led to it
        for luck in play_with_luck(position, choose, lambda p: rng.randrange(p.rolls()), lookahead):
            if rolled is not None and (example := lookahead.example(position, rolled)):
                visits.append(_Visit(example))
            if luck and visits:
                visits[-1].luck.append(luck)
            rolled = not position.choices
        return self._lessons(visits, np.array(position.win_shares()))

    def _move(self, position: Position, rng: Random) -> tuple[int, int]:
        """The move to make, and the best one."""
        values, draw = self._lookahead.move_values(position), rng.random()
        move = best = first_best(values)
        if draw < ANY_MOVES:
            move = rng.randrange(position.choices)
        elif draw < ANY_MOVES + NEAR_MOVES:
            move = first_best([value + NEARNESS * rng.expovariate(1) for value in values])
        return move, best

    def _lessons(self, visits: list[_Visit], result: Floats) -> Lessons:
        players, count = self._players, len(visits)
        rows = np.reshape([visit.example.row for visit in visits], (count, self._lookahead.inputs))
        priors = np.reshape([visit.example.prior for visit in visits], (count, players))
        opinions = self._network.chances(rows, priors)
        targets = np.empty_like(opinions)
        later: Any = result  # by seat
        for index, visit in reversed(list(enumerate(visits))):
            seats = (visit.example.seat + np.arange(players)) % players
            if visit.strayed:
                later[seats] = opinions[index]
                continue
            for luck in visit.luck:
                later -= luck
            targets[index] = later[seats]
            later[seats] = self._trace * targets[index] + (1 - self._trace) * opinions[index]
        taught = np.array([not visit.strayed for visit in visits], bool)
        return Lessons(*(part[taught].astype(np.float32) for part in (rows, priors, targets)))
