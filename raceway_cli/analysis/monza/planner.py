"""Working out a `Pace`'s tables, back from the finish, for a car that hurries there."""

from math import sqrt

import numpy as np

from raceway_cli.analysis.cache import Tables
from raceway_cli.analysis.judge import Floats, Ints, Unsolved
from raceway_cli.analysis.monza.footings import Footings
from raceway_cli.analysis.monza.routes import routes_from
from raceway_cli.games.monza.setup import MonzaSetup

MAX_TIMES = 6_000_000
MAX_SPACE_TURNS = 500_000  # the spaces, times the turns that a race can last
STEP = 0.06  # what a step in the last turn costs, in turns, for the sake of the tie-break
NEVER = 1e9


class Planner:
    """Its arrays are by spot and then by hand, which flattened is by footing."""

    def __init__(self, setup: MonzaSetup, footings: Footings) -> None:
        self._setup, self._footings = setup, footings
        self._counts = footings.rolls.counts()
        finish, hands = footings.finish, footings.hands
        self._turns = np.full((footings.spots, hands), NEVER)
        self._turns[finish : footings.nowhere] = STEP * np.arange(footings.steps)[:, None]
        small = np.min_scalar_type(self._turns.size)
        self._after = np.zeros((finish, hands, len(footings.rolls.all)), small)
        turbo_spots = footings.spots - footings.first_turbo
        self._after_turbo = np.zeros((turbo_spots, hands, len(footings.turbo_rolls.all)), small)
        self._spendable = [np.flatnonzero(np.arange(hands) & ~hand == 0) for hand in range(hands)]

    def tabulate(self) -> Tables:
        """Raises Unsolved."""
        racing = [space for space in self._setup.board.spaces if space.next]
        last_first = [space.id for space in sorted(racing, key=lambda space: -space.front)]
        for space in last_first:
            self._plan(space)
            self._plan_turbo(space)
        return {
            "turns": self._turns.ravel(),
            "after": self._after.reshape(-1, self._after.shape[2]),
            "after_turbo": self._after_turbo.reshape(-1, self._after_turbo.shape[2]),
            "times": self._times(last_first),
        }

    def _plan(self, space: int) -> None:
        hands, chances = self._footings.hands, self._footings.rolls.chances
        reach = self._reach(space)
        best = np.empty((hands, len(chances)), np.intp)
        for hand, spent in enumerate(self._spendable):
            options = reach[:, spent] * hands + (hand - spent)
            best[hand] = options[np.arange(len(chances)), self._turns.take(options).argmin(axis=1)]
        left = self._turns.take(best)

        # Whether a move beats waiting depends on what waiting is worth: improve both in turn.
        must_move = (left[0] < NEVER) & (self._setup.rules.path == "longest")
        turns = np.full(hands, NEVER)
        for _ in range(4):
            moves = must_move | (left < turns[:, None])
            turns = (1 + (left * moves) @ chances) / (moves @ chances)
        self._turns[space] = turns
        self._after[space] = np.where(moves, best, space * hands + np.arange(hands)[:, None])

    def _reach(self, space: int) -> Ints:
        """By roll and by the tiles spent, the best spot to drive to."""
        footings = self._footings
        routes = routes_from(self._setup, space, footings.tiles)
        lacking = routes.lacking(self._counts, footings.tiles)
        roll, route = np.nonzero(lacking >= 0)
        spent = lacking[roll, route]

        # A route ends on one of two spots: the second if it took every die, and earns the turbo.
        ends = list(zip(routes.to.tolist(), routes.steps.tolist(), strict=True))
        spots = np.array([footings.spot(*end, turbo) for turbo in (False, True) for end in ends])
        tiles_in = np.array([hand.bit_count() for hand in range(footings.hands)])
        route += len(ends) * (routes.steps[route] - tiles_in[spent] == self._setup.rules.dice)

        cost = self._turns.mean(axis=1).round(9)[spots]
        if self._setup.rules.path == "longest":
            length = np.where(routes.to == footings.finish, footings.steps + 1, routes.steps)
            cost -= NEVER * np.tile(length, 2)
        best_first = np.argsort(cost, kind="stable")
        best = np.full(len(lacking) * footings.hands, len(spots))
        np.minimum.at(best, roll * footings.hands + spent, np.argsort(best_first)[route])
        reach: Ints = np.append(spots[best_first], footings.nowhere)[best]
        return reach.reshape(-1, footings.hands)

    def _plan_turbo(self, space: int) -> None:
        footings, hands = self._footings, np.arange(self._footings.hands)
        rolls = footings.turbo_rolls
        for used in footings.steps_to_turbo:
            spot = footings.spot(space, used, turbo=True)
            after = self._after_turbo[spot - footings.first_turbo]
            for index, roll in enumerate(rolls.all):
                legal = self._setup.track.drives(space, roll, ())
                spots = np.array([footings.spot(d.to, used + len(d.path)) for d in legal])
                after[:, index] = spots[self._turns[spots].argmin(axis=0)] * len(hands) + hands
            self._turns[spot] = self._turns.take(after) @ rolls.chances

    def _times(self, last_first: list[int]) -> Floats:
        footings, slowest = self._footings, self._turns[last_first].max()
        hands, steps = footings.hands, footings.steps
        horizon = round(slowest + 3 * sqrt(slowest) + 2)
        size = footings.nowhere * hands
        if size * horizon * steps > MAX_TIMES or footings.finish * horizon > MAX_SPACE_TURNS:
            raise Unsolved("the race is too long")
        times = np.zeros((size, horizon, steps))
        by_spot = times.reshape(-1, hands, horizon, steps)
        by_spot[footings.finish :, :, 0] = np.eye(steps)[:, None]
        after_turbo = self._after_turbo.reshape(-1, self._after_turbo.shape[2])
        for space in last_first:
            chances = footings.rolls.chances
            odds = np.array(
                [footings.odds(row, chances, after_turbo) for row in self._after[space]]
            )
            reached = np.flatnonzero(odds.any(axis=0))
            # This space's own times are still 0 here, so waiting is added apart.
            driving = np.tensordot(odds[:, reached], times[reached], axes=1)
            waits = odds[:, space * hands : (space + 1) * hands].sum(axis=1, keepdims=True)
            own = by_spot[space]
            for turn in range(1, horizon):
                own[:, turn] = driving[:, turn - 1] + waits * own[:, turn - 1]
            own[:, -1, -1] += np.maximum(1 - own.sum(axis=(1, 2)), 0)
        return times
