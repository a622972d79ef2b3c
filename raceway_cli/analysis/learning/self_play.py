"""Games that a lookahead plays against itself, and what they teach.

A position's target is TD(lambda)'s: a mix of the network's later opinions and the result. The luck
of each roll in between may be taken out, which leaves the mean alone and removes most of the noise.
"""

from collections.abc import Sequence
from operator import sub
from random import Random
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from raceway_cli.analysis.learning.lookahead import Example, Lookahead
from raceway_cli.analysis.learning.network import Network, as_inputs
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


class _Game:
    """A game under way. It stops at each decision, until it is given the values of the moves."""

    def __init__(self, position: Position, lookahead: Lookahead, luck: bool, rng: Random) -> None:
        self.position, self.visits = position, list[_Visit]()
        self.values: Sequence[float] = ()
        self._lookahead, self._rng = lookahead, rng
        self._by_dice: bool | None = None  # whether dice led to the position, once a step has
        self._steps = play_with_luck(
            position, self._choose, lambda p: rng.randrange(p.rolls()), lookahead if luck else None
        )

    def go_on(self) -> bool:
        """Play up to the next decision, and say whether there is one."""
        position, visits = self.position, self.visits
        for luck in self._steps:
            if self._by_dice is not None and (
                example := self._lookahead.example(position, self._by_dice)
            ):
                visits.append(_Visit(example))
            if luck and visits:
                visits[-1].luck.append(luck)
            self._by_dice = not position.choices
            if position.choices:
                return True
        return False

    def _choose(self, position: Position) -> int:
        rng, draw = self._rng, self._rng.random()
        move = best = first_best(self.values)
        if draw < ANY_MOVES:
            move = rng.randrange(position.choices)
        elif draw < ANY_MOVES + NEAR_MOVES:
            move = first_best([value + NEARNESS * rng.expovariate(1) for value in self.values])
        if move != best and self.visits:
            self.visits[-1].strayed = True
        return move


class SelfPlay:
    """Plays games of one set-up and seat count by a network. `trace` is TD's lambda."""

    def __init__(
        self, setup: Setup, players: int, lookahead: Lookahead, network: Network, trace: float
    ) -> None:
        self._trace = trace
        self._setup, self._players = setup, players
        self._lookahead, self._network = lookahead, network
        lookahead.load(network)

    def play(self, count: int, luck: bool, rng: Random) -> list[Lessons]:
        """Play so many games side by side, so that the network judges their moves together."""
        games = [_Game(self._opening(rng), self._lookahead, luck, rng) for _ in range(count)]
        waiting = games
        while waiting := [game for game in waiting if game.go_on()]:
            judged = self._lookahead.values_in_training([game.position for game in waiting])
            for game, values in zip(waiting, judged, strict=True):
                game.values = values
        return [self._lessons(game.visits, game.position.win_shares()) for game in games]

    def _opening(self, rng: Random) -> Position:
        players = self._players
        missing = rng.randint(1, players - 2) if players > 2 and rng.random() < FORFEITS else 0
        return self._setup.opening(players, rng.sample(range(players), missing))

    def _lessons(self, visits: list[_Visit], result: Sequence[float]) -> Lessons:
        players, count = self._players, len(visits)
        examples = [visit.example for visit in visits]
        priors, shown = as_inputs(
            np.reshape([each.estimate for each in examples], (count, players))
        )
        width = self._lookahead.inputs - 2 * players
        rows = np.hstack([np.reshape([each.features for each in examples], (count, width)), shown])
        opinions = self._network.chances(rows, priors)
        targets, trace = [], self._trace
        later = list(result)  # by seat
        for visit, opinion in zip(reversed(visits), reversed(opinions.tolist()), strict=True):
            seat = visit.example.seat
            held = opinion[-seat:] + opinion[:-seat]  # by seat too
            if visit.strayed:
                later = held
                continue
            for luck in visit.luck:
                later = list(map(sub, later, luck))
            targets.append(later[seat:] + later[:seat])
            later = [trace * new + (1 - trace) * old for new, old in zip(later, held, strict=True)]
        taught = np.array([not visit.strayed for visit in visits], bool)
        parts = rows[taught], priors[taught], np.reshape(targets[::-1], (-1, players))
        return Lessons(*(part.astype(np.float32) for part in parts))
