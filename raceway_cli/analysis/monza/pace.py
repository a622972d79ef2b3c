"""How a Monza car gets on by itself: what it does with each roll, and when it finishes.

A *footing* is a car's spot together with the accelerator tiles it holds, as one number. The tables
are worked back from the finish for a car that hurries there. They leave out other cars, the bonus,
rerolls and the turbo, and on a large set-up the tiles as well.
"""

from functools import partial
from math import sqrt
from pathlib import Path

import numpy as np

from raceway_cli.analysis.cache import Tables, cached
from raceway_cli.analysis.judge import Floats, Ints, Unsolved
from raceway_cli.analysis.monza.rolls import Rolls, count_rolls, rolls_of
from raceway_cli.analysis.monza.routes import MAX_ROUTES, MAX_TILES, routes_from
from raceway_cli.games.monza.setup import MonzaSetup
from raceway_cli.games.monza.state import Colors

MAX_WORK = 1_000_000_000  # a few seconds
MAX_SPACES_WITH_TILES = 250
MAX_ROLLS = 10_000
MAX_TIMES = 8_000_000
STEP = 0.06  # what a step in the last turn costs, in turns, for the sake of the tie-break
NEVER = 1e9


class Pace:
    """Raises Unsolved if the tables would be too large. They are all by footing:

    - `turns`: the mean number of turns to the finish.
    - `after`: by roll, the footing that the car drives to.
    - `times`: by turns from now and then by steps, the chance of finishing just so.
    """

    def __init__(self, setup: MonzaSetup, cache: Path | None) -> None:
        tables = cached("monza-pace", setup, cache, partial(_tabulate, setup))
        self.turns: Floats = tables["turns"]
        self.after: Ints = tables["after"]
        self.times: Floats = tables["times"]
        self._finish = setup.track.finish
        self._hands = len(self.after) // self._finish
        self._bits = {color: 1 << face for face, color in enumerate(setup.rules.colors)}

    def footing(self, space: int, tiles: Colors, steps: int | None = None) -> int:
        """`steps` are those of the car's turn, and count only on the finish."""
        if steps and space == self._finish:
            space += min(steps, self.times.shape[2]) - 1
        return space * self._hands + self.hand(tiles)

    def hand(self, tiles: Colors) -> int:
        """What these tiles add to a footing."""
        return sum(map(self._bits.__getitem__, tiles)) % self._hands if tiles else 0


def _tabulate(setup: MonzaSetup) -> Tables:
    rules, finish = setup.rules, setup.track.finish
    colors, count = len(rules.colors), count_rolls(rules.colors, rules.dice)

    def affordable(tiles: bool) -> bool:
        routes = min(MAX_ROUTES, 3**rules.dice)
        work = finish * count * (routes * colors + tiles * 4 * 3**colors)
        return count <= MAX_ROLLS and work <= MAX_WORK

    if not affordable(tiles=False):
        raise Unsolved("there are too many rolls")
    tiles = rules.accelerators and finish <= MAX_SPACES_WITH_TILES and affordable(tiles=True)
    rolls = rolls_of(rules.colors, rules.dice)
    planner = _Planner(setup, rolls, tiles)
    racing = [space for space in setup.board.spaces if space.next]
    last_first = [space.id for space in sorted(racing, key=lambda space: -space.front)]
    for space in last_first:
        planner.plan(space)
    return {
        "turns": planner.turns.ravel(),
        "after": planner.after.reshape(-1, count),
        "times": planner.times(last_first),
    }


class _Planner:
    """Fills in `turns` and `after`, by spot and hand. Spaces further ahead must come first."""

    def __init__(self, setup: MonzaSetup, rolls: Rolls, tiles: bool) -> None:
        self._setup, self._tiles = setup, tiles
        self._chances, self._counts = rolls.chances, rolls.counts()
        self._finish = finish = setup.track.finish
        self._hands = hands = 2 ** len(setup.rules.colors) if tiles else 1
        self._most_steps = setup.rules.dice + tiles * MAX_TILES
        # The last spot is no place at all: it is where a roll goes that cannot pay.
        self.turns = np.full((finish + self._most_steps + 1, hands), NEVER)
        self.turns[finish:-1] = STEP * np.arange(self._most_steps)[:, None]
        shape = finish, hands, len(rolls.all)
        self.after = np.zeros(shape, np.min_scalar_type(self.turns.size))
        self._spendable = [np.flatnonzero(np.arange(hands) & ~hand == 0) for hand in range(hands)]

    def plan(self, space: int) -> None:
        hands, chances, reach = self._hands, self._chances, self._reach(space)
        footings = np.empty((hands, len(chances)), np.intp)
        for hand, spent in enumerate(self._spendable):
            options = reach[:, spent] * hands + (hand - spent)
            footings[hand] = options[np.arange(len(chances)), self.turns.take(options).argmin(1)]
        left = self.turns.take(footings)

        # Whether a move beats waiting depends on what waiting is worth: improve both in turn.
        must_move = (left[0] < NEVER) & (self._setup.rules.path == "longest")
        turns = np.full(hands, NEVER)
        for _ in range(4):
            moves = must_move | (left < turns[:, None])
            turns = (1 + (left * moves) @ chances) / (moves @ chances)
        self.turns[space] = turns
        self.after[space] = np.where(moves, footings, (space * hands + np.arange(hands))[:, None])

    def _reach(self, space: int) -> Ints:
        """By roll and by the tiles spent, the best spot to drive to."""
        routes = routes_from(self._setup, space, self._tiles)
        finishes = routes.to == self._finish
        spots = routes.to + finishes * (routes.steps - 1)
        cost = self.turns[spots].mean(axis=1).round(9)
        if self._setup.rules.path == "longest":
            cost -= NEVER * np.where(finishes, self._most_steps + 1, routes.steps)
        best_first = np.argsort(cost, kind="stable")

        lacking = routes.lacking(self._counts, self._tiles)[:, best_first]
        roll, rank = np.nonzero(lacking >= 0)
        best = np.full(len(lacking) * self._hands, len(spots))
        np.minimum.at(best, roll * self._hands + lacking[roll, rank], rank)
        reach: Ints = np.append(spots[best_first], len(self.turns) - 1)[best]
        return reach.reshape(-1, self._hands)

    def times(self, last_first: list[int]) -> Floats:
        hands, steps, slowest = self._hands, self._most_steps, self.turns[last_first].max()
        horizon = round(slowest + 3 * sqrt(slowest) + 3)
        if self.turns.size * horizon * steps > MAX_TIMES or self._finish * horizon > MAX_TIMES / 16:
            raise Unsolved("the race is too long")
        times = np.zeros((self.turns.size, horizon, steps))
        by_spot = times.reshape(-1, hands, horizon, steps)
        by_spot[self._finish : -1, :, 0] = np.eye(steps)[:, None]
        for space in last_first:
            reached, which = np.unique(self.after[space], return_inverse=True)
            odds = np.zeros((hands, len(reached)))
            np.add.at(odds, (np.arange(hands)[:, None], which.reshape(hands, -1)), self._chances)
            driving = np.tensordot(odds, times[reached], axes=1)  # this space's own are still 0
            waits = odds[:, reached // hands == space].sum(axis=1, keepdims=True)
            own = by_spot[space]
            for turn in range(1, horizon):
                own[:, turn] = driving[:, turn - 1] + waits * own[:, turn - 1]
            own[:, -1, -1] += np.maximum(1 - own.sum(axis=(1, 2)), 0)
        return times
