"""The distinct rolls of a number of color dice, and the chance of each."""

from functools import lru_cache
from math import comb

import numpy as np

from raceway_cli.analysis.arrays import Floats, Ints
from raceway_cli.engine.dice import distinct_rolls
from raceway_cli.games.monza.state import Colors


def count_rolls(colors: Colors, dice: int) -> int:
    """How many distinct rolls there are."""
    return comb(len(colors) + dice - 1, dice)


class DistinctRolls:
    """The rolls of so many dice, as a state spells them. Check `count_rolls` before making one."""

    def __init__(self, colors: Colors, dice: int) -> None:
        self._colors, self._dice = colors, dice
        chances = dict(distinct_rolls(dice, len(colors)))
        self.all = [tuple(colors[face] for face in roll) for roll in chances]
        self.index = {roll: index for index, roll in enumerate(self.all)}
        self.chances: Floats = np.array(list(chances.values()))
        self.keeping = lru_cache(4096)(self._keeping)

    def counts(self) -> Ints:
        """How many dice show each color, by roll."""
        return np.array([[roll.count(color) for color in self._colors] for roll in self.all])

    def _keeping(self, kept: Colors) -> tuple[Ints, Floats]:
        """The rolls that can come of rolling all but the `kept` dice again, and their chances."""
        rest = rolls_of(self._colors, self._dice - len(kept))
        wholes = (tuple(sorted(kept + roll, key=self._colors.index)) for roll in rest.all)
        return np.array([self.index[whole] for whole in wholes]), rest.chances


rolls_of = lru_cache(32)(DistinctRolls)
