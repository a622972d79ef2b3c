"""Working out a `Pace`'s tables, back from the finish, for a car that hurries there."""

from math import sqrt

import numpy as np

from raceway_cli.analysis.arrays import Floats, Ints
from raceway_cli.analysis.cache import Tables, in_steps
from raceway_cli.engine.evaluator import Unsolved
from raceway_cli.games.monza.analysis.car_states import CarStateIndex
from raceway_cli.games.monza.analysis.route_tables import routes_from
from raceway_cli.games.monza.track import Track

MAX_TIMES = 6_000_000
MAX_SPACE_TURNS = 500_000  # the spaces, times the turns that a game can last
STEP = 0.06  # what a step in the last turn costs, in turns, for the sake of the tie-break
NEVER = 1e9


class Planner:
    """Builds the tables. Its arrays are by location and by hand, which flattened is by state."""

    name = "monza-pace"

    def __init__(self, track: Track, states: CarStateIndex) -> None:
        self._track, self._states = track, states
        self._counts = states.rolls.counts()
        finish, hands = states.finish, states.hands
        self._turns = np.full((states.locations, hands), NEVER)
        self._turns[finish : states.nowhere] = STEP * np.arange(states.steps)[:, None]
        small = np.min_scalar_type(self._turns.size)
        self._after = np.zeros((finish, hands, len(states.rolls.all)), small)
        turbo_locations = states.locations - states.first_turbo
        self._after_turbo = np.zeros((turbo_locations, hands, len(states.turbo_rolls.all)), small)
        self._spendable = [np.flatnonzero(np.arange(hands) & ~hand == 0) for hand in range(hands)]

    def tabulate(self) -> Tables:
        """The tables, by name. Raises Unsolved."""
        last_first = self._last_first()
        for space in in_steps(last_first, len(last_first)):
            self._plan(space)
            self._plan_turbo(space)
        return {
            "turns": self._turns.ravel(),
            "after": self._after.reshape(-1, self._after.shape[2]),
            "after_turbo": self._after_turbo.reshape(-1, self._after_turbo.shape[2]),
            "times": self._times(last_first),
        }

    def _last_first(self) -> list[int]:
        racing = [space for space in self._track.board.spaces if space.next]
        return [space.id for space in sorted(racing, key=lambda space: -space.front)]

    def _plan(self, space: int) -> None:
        hands, chances = self._states.hands, self._states.rolls.chances
        best = self._best_drives(space)
        left = self._turns.take(best)

        # Whether a move beats waiting depends on what waiting is worth: improve both in turn.
        must_move = (left[0] < NEVER) & (self._track.rules.path == "longest")
        turns = np.full(hands, NEVER)
        for _ in range(4):
            moves = must_move | (left < turns[:, None])
            turns = (1 + (left * moves) @ chances) / (moves @ chances)
        self._turns[space] = turns
        self._after[space] = np.where(moves, best, space * hands + np.arange(hands)[:, None])

    def _best_drives(self, space: int) -> Ints:
        """By hand and roll, the best state to drive to."""
        hands, chances = self._states.hands, self._states.rolls.chances
        reach = self._reach(space)
        best = np.empty((hands, len(chances)), np.intp)
        for hand, spent in enumerate(self._spendable):
            options = reach[:, spent] * hands + (hand - spent)
            best[hand] = options[np.arange(len(chances)), self._turns.take(options).argmin(axis=1)]
        return best

    def _reach(self, space: int) -> Ints:
        """By roll and by the tiles spent, the best location to drive to."""
        states = self._states
        routes = routes_from(self._track, space, states.tiles)
        lacking = routes.lacking(self._counts, states.tiles)
        roll, route = np.nonzero(lacking >= 0)
        spent = lacking[roll, route]

        # A route has two possible locations: the second if it took every die, and earns the turbo.
        ends = list(zip(routes.to.tolist(), routes.steps.tolist(), strict=True))
        locations = np.array(
            [states.location(*end, turbo) for turbo in (False, True) for end in ends]
        )
        tiles_in = np.array([hand.bit_count() for hand in range(states.hands)])
        took_every_die = routes.steps[route] - tiles_in[spent] == self._track.rules.dice
        route[took_every_die] += len(ends)

        cost = self._turns.mean(axis=1).round(9)[locations]
        if self._track.rules.path == "longest":
            length = np.where(routes.to == states.finish, states.steps + 1, routes.steps)
            cost -= NEVER * np.tile(length, 2)
        best_first = np.argsort(cost, kind="stable")
        best = np.full(len(lacking) * states.hands, len(locations))
        np.minimum.at(best, roll * states.hands + spent, np.argsort(best_first)[route])
        reach: Ints = np.append(locations[best_first], states.nowhere)[best]
        return reach.reshape(-1, states.hands)

    def _plan_turbo(self, space: int) -> None:
        states, hands = self._states, np.arange(self._states.hands)
        rolls = states.turbo_rolls
        for used in states.steps_to_turbo:
            location = states.location(space, used, turbo=True)
            after = self._after_turbo[location - states.first_turbo]
            for index, roll in enumerate(rolls.all):
                legal = self._track.drives(space, roll)
                locations = np.array([states.location(d.to, used + len(d.path)) for d in legal])
                after[:, index] = (
                    locations[self._turns[locations].argmin(axis=0)] * len(hands) + hands
                )
            self._turns[location] = self._turns.take(after) @ rolls.chances

    def _times(self, last_first: list[int]) -> Floats:
        states, slowest = self._states, self._turns[last_first].max()
        hands, steps = states.hands, states.steps
        horizon = round(slowest + 3 * sqrt(slowest) + 2)
        size = states.nowhere * hands
        if size * horizon * steps > MAX_TIMES or states.finish * horizon > MAX_SPACE_TURNS:
            raise Unsolved("the race is too long")
        times = np.zeros((size, horizon, steps))
        by_location = times.reshape(-1, hands, horizon, steps)
        by_location[states.finish :, :, 0] = np.eye(steps)[:, None]
        after_turbo = self._after_turbo.reshape(-1, self._after_turbo.shape[2])
        for space in in_steps(last_first, len(last_first)):
            chances = states.rolls.chances
            odds = np.array([states.odds(row, chances, after_turbo) for row in self._after[space]])
            reached = np.flatnonzero(odds.any(axis=0))
            # This space's own times are still 0 here, so waiting is added apart.
            driving = np.tensordot(odds[:, reached], times[reached], axes=1)
            waits = odds[:, space * hands : (space + 1) * hands].sum(axis=1, keepdims=True)
            own = by_location[space]
            for turn in range(1, horizon):
                own[:, turn] = driving[:, turn - 1] + waits * own[:, turn - 1]
            own[:, -1, -1] += np.maximum(1 - own.sum(axis=(1, 2)), 0)
        return times
