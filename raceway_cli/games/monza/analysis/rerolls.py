"""The sets of dice that a car can hold back, and what an extra-roll tile makes of every roll."""

from itertools import accumulate, pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from raceway_cli.analysis.arrays import Floats, Ints
from raceway_cli.games.monza.analysis.distinct_rolls import rolls_of
from raceway_cli.games.monza.state import Colors


class DiceSets:
    """Numbers the sets of up to so many dice: the smaller first, and so the whole `rolls` last.

    Arrays of values are by set or by roll, and may have further axes.
    """

    def __init__(self, colors: Colors, dice: int) -> None:
        by_size = [rolls_of(colors, size).all for size in range(dice + 1)]
        self.all = [kept for sets in by_size for kept in sets]
        self.index = index = {kept: number for number, kept in enumerate(self.all)}
        ends = accumulate(map(len, by_size), initial=0)
        self._sizes = [slice(start, stop) for start, stop in pairwise(ends)]
        self.rolls = self._sizes[-1]
        self.fewer: Ints = np.array(
            [[index.get(_without(kept, color), -1) for kept in self.all] for color in colors]
        )
        """By color and set, the set with one die of that color fewer, or -1."""
        more = np.zeros((len(colors), self.rolls.start), np.intp)
        color, larger = np.nonzero(self.fewer >= 0)
        more[color, self.fewer[color, larger]] = larger
        any_fewer = np.where(self.fewer >= 0, self.fewer, self.fewer.max(axis=0))
        self._up = [(size, more[:, size].copy()) for size in self._sizes[:-1]]
        self._down = [(size, any_fewer[:, size].copy()) for size in self._sizes[1:]]

    def means(self, by_roll: Floats) -> Floats:
        """By the set that is kept, the mean value of rolling the other dice again."""
        means = np.empty((len(self.all), *by_roll.shape[1:]))
        means[self.rolls] = by_roll
        for size, more in reversed(self._up):
            np.add.reduce(means.take(more, axis=0), out=means[size])
            means[size] /= len(more)
        return means

    def highest(self, by_set: NDArray[Any]) -> NDArray[Any]:
        """By roll, the highest value of any set that leaves a die or more to roll again."""
        best = by_set.copy()
        for size, fewer in self._down[:-1]:
            np.maximum(best[size], np.maximum.reduce(best.take(fewer, axis=0)), out=best[size])
        highest: NDArray[Any] = np.maximum.reduce(best.take(self._down[-1][1], axis=0))
        return highest

    def rolled(self, chances: Floats) -> Floats:
        """The chance of each roll after a reroll, given that of keeping each set."""
        chances = chances.copy()
        for size, more in self._up:
            for larger in more:
                chances[larger] += chances[size] / len(more)
        return chances[self.rolls]


def _without(dice: Colors, color: str) -> Any:
    """The dice less one of that color, or None if there is none."""
    if color not in dice:
        return None
    place = dice.index(color)
    return dice[:place] + dice[place + 1 :]
