"""A Monza car's situation as one number, its *footing*: a spot, and a hand of accelerator tiles.

The spots are, in order: the spaces; the finish, once for each count of steps; `nowhere`, for a
route that a roll cannot pay; and the spaces again, for a car about to roll the turbo there, once
for each count of steps so far. A hand has a bit for each color.
"""

import numpy as np

from raceway_cli.analysis.judge import Floats, Ints, Unsolved
from raceway_cli.analysis.monza.rolls import count_rolls, rolls_of
from raceway_cli.analysis.monza.routes import MAX_ROUTES, MAX_TILES
from raceway_cli.games.monza.setup import MonzaSetup
from raceway_cli.games.monza.state import Colors

MAX_ROLLS = 7_000
MAX_WORK = 600_000_000  # a few seconds
MAX_PLAIN_FOOTINGS = 10_000
MAX_TURBO_SEARCH = 30_000  # the spaces, times the turbo's distinct rolls and its dice


def tally(labels: Ints, chances: Floats, least: int) -> Floats:
    """The total chance of each label, for at `least` so many labels."""
    return np.bincount(labels, chances, least).astype(np.float64, copy=False)


class Footings:
    """Too large a turbo is left out. Raises Unsolved if the rest is too large for tables."""

    def __init__(self, setup: MonzaSetup, tiles: bool) -> None:
        rules, colors = setup.rules, len(setup.rules.colors)
        self.finish = finish = setup.track.finish
        self.tiles = tiles
        self.hands: int = 2**colors if tiles else 1
        self._bits = {color: tiles << face for face, color in enumerate(rules.colors)}

        count = count_rolls(rules.colors, rules.dice)
        routes = min(MAX_ROUTES, 3 ** (rules.dice + tiles * MAX_TILES))
        work = finish * count * (routes * colors + tiles * 4 * 3**colors)
        if count > MAX_ROLLS or work > MAX_WORK or finish * self.hands > MAX_PLAIN_FOOTINGS:
            raise Unsolved("there are too many rolls")
        self.rolls = rolls_of(rules.colors, rules.dice)

        search = finish * count_rolls(rules.colors, rules.turbo_dice) * rules.turbo_dice
        self.turbo = 0 < search <= MAX_TURBO_SEARCH
        self.turbo_rolls = rolls_of(rules.colors, rules.turbo_dice * self.turbo)
        longest = rules.dice + tiles * MAX_TILES
        self.steps_to_turbo = range(rules.dice, longest + 1) if self.turbo else range(0)

        self.steps = longest + self.turbo  # a finish in more counts as one in this many
        self.nowhere = finish + self.steps
        self.first_turbo = self.nowhere + 1
        self.spots = self.first_turbo + finish * len(self.steps_to_turbo)

    def spot(self, space: int, steps: int = 0, turbo: bool = False) -> int:
        """Where a car is after so many `steps` in its turn. `turbo` says that it has earned one."""
        if space == self.finish:
            return space + min(steps, self.steps) - 1
        if not (turbo and self.turbo):
            return space
        counts = self.steps_to_turbo
        count = min(max(steps, counts[0]), counts[-1]) - counts[0]
        return self.first_turbo + count * self.finish + space

    def of(self, space: int, tiles: Colors, steps: int = 0, turbo: bool = False) -> int:
        hand = sum(map(self._bits.__getitem__, tiles))
        return self.spot(space, steps, turbo) * self.hands + hand

    def odds(self, reached: Ints, chances: Floats, after_turbo: Ints) -> Floats:
        """The chance of each footing at the end of a turn, once any turbo has been driven."""
        plain, first_turbo = self.nowhere * self.hands, self.first_turbo * self.hands
        odds = tally(reached, chances, plain)
        if len(turbos := np.flatnonzero(odds[first_turbo:])):
            onward = np.outer(odds[first_turbo + turbos], self.turbo_rolls.chances)
            return odds[:plain] + tally(after_turbo[turbos].ravel(), onward.ravel(), plain)
        return odds[:plain]
