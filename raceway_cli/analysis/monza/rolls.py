"""The distinct rolls of a number of color dice, and the chance of each."""

from collections import Counter
from functools import lru_cache
from itertools import combinations_with_replacement
from math import comb, factorial, prod

import numpy as np

from raceway_cli.analysis.judge import Floats, Ints
from raceway_cli.games.monza.state import Colors


def count_rolls(colors: Colors, dice: int) -> int:
    return comb(len(colors) + dice - 1, dice)


class Rolls:
    """`all` lists the rolls as a state spells them. Check `count_rolls` before making one."""

    def __init__(self, colors: Colors, dice: int) -> None:
        self._colors, self._dice = colors, dice
        self.all = list(combinations_with_replacement(colors, dice))
        self.index = {roll: index for index, roll in enumerate(self.all)}
        ways = [
            factorial(dice) // prod(map(factorial, Counter(roll).values())) for roll in self.all
        ]
        self.chances: Floats = np.array([each / len(colors) ** dice for each in ways])
        self.keeping = lru_cache(4096)(self._keeping)

    def counts(self) -> Ints:
        """How many dice show each color, by roll."""
        return np.array([[roll.count(color) for color in self._colors] for roll in self.all])

    def _keeping(self, kept: Colors) -> tuple[Ints, Floats]:
        """The rolls that can come of rolling all but the `kept` dice again, and their chances."""
        rest = rolls_of(self._colors, self._dice - len(kept))
        wholes = (tuple(sorted(kept + roll, key=self._colors.index)) for roll in rest.all)
        return np.array([self.index[whole] for whole in wholes]), rest.chances


rolls_of = lru_cache(32)(Rolls)


def without(dice: Colors, picked: Colors) -> Colors:
    left = list(dice)
    for color in picked:
        left.remove(color)
    return tuple(left)
