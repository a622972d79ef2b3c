"""How a Monza car gets on by itself: what it does with each roll, and when it finishes.

A car's *times* are, by turns from now and then by steps, the chance that it finishes just so.
They leave out other cars, the bonus, rerolls and the round limit.
"""

from contextlib import suppress
from functools import lru_cache
from pathlib import Path

import numpy as np

from raceway_cli.analysis.cache import cached
from raceway_cli.analysis.judge import Floats, Ints, Unsolved
from raceway_cli.analysis.monza.footings import Footings, tally
from raceway_cli.analysis.monza.planner import Planner
from raceway_cli.games.monza.setup import MonzaSetup
from raceway_cli.games.monza.state import Colors


class Pace:
    """Tables by footing: the mean `turns` to go, `times`, and the footing `after` a roll."""

    def __init__(self, setup: MonzaSetup, tiles: bool, cache: Path | None) -> None:
        self.footings = footings = Footings(setup, tiles)
        name = "monza-pace-with-tiles" if tiles else "monza-pace"
        tables = cached(name, setup, cache, lambda: Planner(setup, footings).tabulate())
        self.turns: Floats = tables["turns"]
        self.times: Floats = tables["times"]
        self.after: Ints = tables["after"]
        self._after_turbo: Ints = tables["after_turbo"]
        self._flat_times = self.times.reshape(len(self.times), -1)
        self._first_turbo = footings.first_turbo * footings.hands
        self.prospect = lru_cache(4096)(self._prospect)
        self.outcome = lru_cache(4096)(self._outcome)

    def after_turbo(self, footing: int) -> Ints:
        """By turbo roll, where a car goes from a footing that has earned it."""
        after: Ints = self._after_turbo[footing - self._first_turbo]
        return after

    def mean_over_turbo(self, values: Floats, footings: Ints) -> Floats:
        """The value of each of `footings`, given the `values` of those with no turbo to come."""
        means = values.take(footings, mode="clip")
        if (turbo := footings >= self._first_turbo).any():
            after = self._after_turbo[footings[turbo] - self._first_turbo]
            means[turbo] = values[after] @ self.footings.turbo_rolls.chances
        return means

    def odds(self, reached: Ints, chances: Floats) -> Floats:
        return self.footings.odds(reached, chances, self._after_turbo)

    def _prospect(self, footing: int, kept: Colors = ()) -> tuple[Floats, Floats]:
        """How a turn ends, over all rolls of the dice not `kept`. It is as for `outcome`."""
        possible, chances = self.footings.rolls.keeping(kept)
        return self._summary(self.odds(self.after[footing, possible], chances))

    def _outcome(self, footing: int) -> tuple[Floats, Floats]:
        """The times, and the chance of each spot, as a turn ends that has reached this footing."""
        return self._summary(self.odds(np.array([footing]), np.ones(1)))

    def _summary(self, odds: Floats) -> tuple[Floats, Floats]:
        reached = np.flatnonzero(odds)
        odds = odds[reached]
        times = (odds @ self._flat_times[reached]).reshape(self.times.shape[1:])
        return times, tally(reached // self.footings.hands, odds, self.footings.nowhere)


def pace_of(setup: MonzaSetup, cache: Path | None) -> Pace:
    """With the tiles in it, unless that is too much. Raises Unsolved."""
    if setup.rules.accelerators:
        with suppress(Unsolved):
            return Pace(setup, True, cache)
    return Pace(setup, False, cache)
