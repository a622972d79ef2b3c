"""A Monza car's situation as one number, its *state*: a location, and a hand of accelerator tiles.

The locations are, in order: the spaces; the finish, once for each count of steps; `nowhere`, for a
route that a roll cannot pay; and the spaces again, for a car about to roll the turbo there, once
for each count of steps so far. A hand has a bit for each color.
"""

import numpy as np

from raceway_cli.analysis.arrays import Floats, Ints
from raceway_cli.engine.evaluator import Unsolved
from raceway_cli.games.monza.analysis.distinct_rolls import count_rolls, rolls_of
from raceway_cli.games.monza.analysis.route_tables import MAX_ROUTES, MAX_TILES
from raceway_cli.games.monza.track import Track

MAX_ROLLS = 7_000
MAX_WORK = 600_000_000  # a few seconds
MAX_PLAIN_STATES = 10_000
MAX_TURBO_SEARCH = 30_000  # the spaces, times the turbo's distinct rolls and its dice


def tally(labels: Ints, chances: Floats, least: int) -> Floats:
    """The total chance of each label, in an array that is at `least` so long."""
    return np.bincount(labels, chances, least).astype(np.float64, copy=False)


class CarStateIndex:
    """Numbers the states of a car. Raises Unsolved if they are too many for tables.

    Too large a turbo is left out.
    """

    def __init__(self, track: Track, tiles: bool) -> None:
        rules, colors = track.rules, len(track.rules.colors)
        self.finish = finish = track.finish
        self.tiles = tiles
        self.hands: int = 2**colors if tiles else 1

        count = count_rolls(rules.colors, rules.dice)
        longest = rules.dice + (MAX_TILES if tiles else 0)
        routes = min(MAX_ROUTES, 3**longest)
        work = finish * count * (routes * colors + (4 * 3**colors if tiles else 0))
        if count > MAX_ROLLS or work > MAX_WORK or finish * self.hands > MAX_PLAIN_STATES:
            raise Unsolved("there are too many rolls")
        self.rolls = rolls_of(rules.colors, rules.dice)

        search = finish * count_rolls(rules.colors, rules.turbo_dice) * rules.turbo_dice
        self.turbo = 0 < search <= MAX_TURBO_SEARCH
        self.turbo_rolls = rolls_of(rules.colors, rules.turbo_dice if self.turbo else 0)
        self._dice: int = rules.dice
        self._longest: int = longest
        self.steps_to_turbo = range(rules.dice, longest + 1) if self.turbo else range(0)

        self.steps = longest + int(self.turbo)  # a finish in more counts as one in this many
        self.nowhere = finish + self.steps
        self.first_turbo = self.nowhere + 1
        self.locations = self.first_turbo + finish * len(self.steps_to_turbo)

    def location(self, space: int, steps: int = 0, turbo: bool = False) -> int:
        """Where a car is after so many `steps` in its turn. `turbo` says that it has earned one."""
        if space == self.finish:
            return space + min(steps, self.steps) - 1
        if not (turbo and self.turbo):
            return space
        count = min(max(steps, self._dice), self._longest) - self._dice
        return self.first_turbo + count * self.finish + space

    def of(self, space: int, tiles: int, steps: int = 0, turbo: bool = False) -> int:
        """The state of a car that holds this set of tiles, and is where `location` says."""
        hand = tiles if self.tiles else 0
        return self.location(space, steps, turbo) * self.hands + hand

    def odds(self, reached: Ints, chances: Floats, after_turbo: Ints) -> Floats:
        """The chance of each car state at the end of a turn, once any turbo has been driven."""
        plain, first_turbo = self.nowhere * self.hands, self.first_turbo * self.hands
        odds = tally(reached, chances, plain)
        if len(turbos := (odds[first_turbo:] > 0).nonzero()[0]):
            onward = np.outer(odds[first_turbo + turbos], self.turbo_rolls.chances)
            return odds[:plain] + tally(after_turbo[turbos].ravel(), onward.ravel(), plain)
        return odds[:plain]
