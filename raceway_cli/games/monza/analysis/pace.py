"""How a Monza car gets on by itself: what it does with each roll, and when it finishes.

A car's *times* are, by turns from now and then by steps, the chance that it finishes just so.
They leave out other cars, the bonus, rerolls and the round limit.
"""

from contextlib import suppress
from functools import lru_cache

import numpy as np

from raceway_cli.analysis.arrays import Floats, Ints
from raceway_cli.analysis.cache import TableCache
from raceway_cli.engine.evaluator import Unsolved
from raceway_cli.games.monza.analysis.car_states import CarStateIndex, tally
from raceway_cli.games.monza.analysis.planner import Planner
from raceway_cli.games.monza.state import Colors
from raceway_cli.games.monza.track import Track


class Pace:
    """Tables by state: the mean `turns` to go, `times`, and the car state `after` a roll."""

    def __init__(
        self, track: Track, tiles: bool, cache: TableCache, planner: type[Planner] = Planner
    ) -> None:
        self.states = states = CarStateIndex(track, tiles)
        name = f"{planner.name}-with-tiles" if tiles else planner.name
        tables = cache.tables(name, lambda: planner(track, states).tabulate())
        self.turns: Floats = tables["turns"]
        self.times: Floats = tables["times"]
        self.after: Ints = tables["after"]
        self._after_turbo: Ints = tables["after_turbo"]
        self.flat_times = self.times.reshape(len(self.times), -1)
        self._first_turbo = states.first_turbo * states.hands
        self.prospect = lru_cache(4096)(self._prospect)
        self.outcome = lru_cache(4096)(self._outcome)

    def after_turbo(self, state: int) -> Ints:
        """By turbo roll, where a car goes from a car state that has earned it."""
        after: Ints = self._after_turbo[state - self._first_turbo]
        return after

    def chances(self, reached: Ints, by_time: Floats) -> Floats:
        """By row of chances by finish time, the chance in each of these car states."""
        turbo = reached >= self._first_turbo
        if not turbo.any():
            return by_time @ self.flat_times.take(reached, axis=0).T
        # Many turbos end alike, so each end is judged once.
        after_turbo = self._after_turbo.take(reached[turbo] - self._first_turbo, axis=0)
        possible = np.zeros(len(self.times), np.bool_)
        possible.put(reached[~turbo], True)
        possible.put(after_turbo, True)
        ends, by_end = possible.nonzero()[0], np.empty((len(by_time), len(self.times)))
        by_end[:, ends] = by_time @ self.flat_times.take(ends, axis=0).T
        chances = by_end.take(reached, axis=1, mode="clip")
        chances[:, turbo] = by_end.take(after_turbo, axis=1) @ self.states.turbo_rolls.chances
        return chances

    def odds(self, reached: Ints, chances: Floats) -> Floats:
        return self.states.odds(reached, chances, self._after_turbo)

    def _prospect(self, state: int, kept: Colors = ()) -> tuple[Floats, Floats]:
        """The mean `outcome` of a turn from this state, over all rolls of the dice not `kept`."""
        possible, chances = self.states.rolls.keeping(kept)
        return self._summary(self.odds(self.after[state, possible], chances))

    def _outcome(self, state: int) -> tuple[Floats, Floats]:
        """The times, and the chance of each location, as a turn ends that reached this state."""
        return self._summary(self.odds(np.array([state]), np.ones(1)))

    def _summary(self, odds: Floats) -> tuple[Floats, Floats]:
        reached = (odds > 0).nonzero()[0]
        odds = odds[reached]
        times = (odds @ self.flat_times[reached]).reshape(self.times.shape[1:])
        return times, tally(reached // self.states.hands, odds, self.states.nowhere)


def pace_of(track: Track, cache: TableCache, planner: type[Planner] = Planner) -> Pace:
    """The set-up's pace, without the accelerator tiles if they are too many. Raises Unsolved."""
    if track.rules.accelerators:
        with suppress(Unsolved):
            return Pace(track, True, cache, planner)
    return Pace(track, False, cache, planner)
