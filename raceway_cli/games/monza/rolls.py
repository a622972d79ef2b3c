"""Monza's dice: reading a roll, and choosing dice to roll again.

Dice are counted in one number, which has a few bits for each color.
"""

from collections.abc import Collection
from functools import lru_cache
from itertools import product

from raceway_cli.games.monza.rules import MAX_DICE, MonzaRules, payments
from raceway_cli.games.monza.state import Colors, Reroll

BITS = MAX_DICE.bit_length()
_HANDFUL = 3
_MAX_TABLED_CHOICES = 100_000


class Rolls:
    def __init__(self, rules: MonzaRules) -> None:
        self.colors = colors = rules.colors
        self.die = {color: 1 << BITS * face for face, color in enumerate(colors)}
        # A few dice at a time are read from a table, which is small enough to stay at hand.
        tables = [
            [sum(dice) for dice in product(self.die.values(), repeat=size)]
            for size in range(_HANDFUL + 1)
        ]
        self._handfuls = [
            [tables[min(dice - read, _HANDFUL)] for read in range(0, dice, _HANDFUL)]
            for dice in range(MAX_DICE + 1)
        ]
        self._outcomes = [len(colors) ** dice for dice in range(MAX_DICE + 1)]
        self._spell = lru_cache(1 << 14)(self._colors)
        choices = payments(rules.dice, len(colors), tiles=False)
        self.rerolls = lru_cache(_MAX_TABLED_CHOICES // choices)(self._rerolls)

    def roll(self, number: int, dice: int) -> Colors:
        """The first dice in a number from `chance`."""
        number, counted = number % self._outcomes[dice], 0
        for table in self._handfuls[dice]:
            counted += table[number % len(table)]
            number //= len(table)
        return self._spell(counted)

    def count(self, dice: Collection[str]) -> int:
        return sum(map(self.die.__getitem__, dice))

    def in_order(self, dice: Collection[str]) -> Colors:
        return self._spell(self.count(dice))

    def _colors(self, counted: int) -> Colors:
        return tuple(c for c, die in self.die.items() for _ in range(counted // die % 2**BITS))

    def _rerolls(self, dice: Colors) -> tuple[Reroll, ...]:
        """Each distinct choice of dice: fewest first, then by color."""
        # From the most of the first color down, which sorting by length then keeps.
        amounts = (range(dice.count(color) * die, -1, -die) for color, die in self.die.items())
        picks = [self._spell(sum(amount)) for amount in product(*amounts)]
        return tuple(map(Reroll, sorted(picks, key=len)))
