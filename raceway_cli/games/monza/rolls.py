"""Monza's dice and tiles as numbers.

A set of dice is one number with a few bits for the count of each color, so sets add and subtract.
A set of tiles has one bit for each color.
"""

from collections.abc import Iterable
from itertools import product
from typing import Final

from raceway_cli.games.monza.rules import MAX_DICE
from raceway_cli.games.monza.state import Colors, Reroll

BITS: Final = 5  # enough to count MAX_DICE
COUNT: Final = 2**BITS - 1
_HANDFUL: Final = 3
_MAX_REMEMBERED: Final = 100_000


def count_tiles(tiles: int) -> int:
    """How many tiles a set has."""
    return tiles.bit_count() if tiles else 0


class RerollChoices:
    """The ways to pick dice from one roll: as bots see them, and as sets with their sizes."""

    def __init__(self, legal: tuple[Reroll, ...], picks: list[int], sizes: list[int]) -> None:
        self.legal = legal
        self.picks = picks
        self.sizes = sizes


class Rolls:
    """Reads and spells the dice and tiles of one list of colors."""

    def __init__(self, colors: Colors) -> None:
        self.colors = colors
        self.die = {color: 1 << BITS * face for face, color in enumerate(colors)}
        self.tile = {color: 1 << face for face, color in enumerate(colors)}
        self.ways: list[int] = [len(colors) ** dice for dice in range(MAX_DICE + 1)]
        # A few dice at a time are read from a table, which is small enough for the CPU's cache.
        self._handfuls = [
            [sum(dice) for dice in product(self.die.values(), repeat=size)]
            for size in range(_HANDFUL + 1)
        ]
        self._dice_colors: dict[int, Colors] = {}
        self._tile_colors: dict[int, Colors] = {}
        self._rerolls: dict[int, RerollChoices] = {}
        self._choices_remembered = 0

    def read(self, number: int, count: int) -> int:
        """The set of `count` dice that a number below `ways[count]` shows."""
        dice, ways = 0, self.ways[_HANDFUL]
        while count > _HANDFUL:
            dice += self._handfuls[_HANDFUL][number % ways]
            number //= ways
            count -= _HANDFUL
        return dice + self._handfuls[count][number]

    def dice_of(self, colors: Iterable[str]) -> int:
        """The set of dice that show these colors."""
        return sum([self.die[color] for color in colors])

    def tiles_of(self, colors: Iterable[str]) -> int:
        """The set of the tiles of these colors."""
        return sum([self.tile[color] for color in colors])

    def dice_colors(self, dice: int) -> Colors:
        """A set of dice as bots see it."""
        colors = self._dice_colors.get(dice)
        if colors is None:
            if len(self._dice_colors) > _MAX_REMEMBERED:
                self._dice_colors.clear()
            colors = self._dice_colors[dice] = tuple(
                [color for color, die in self.die.items() for _ in range(dice // die & COUNT)]
            )
        return colors

    def tile_colors(self, tiles: int) -> Colors:
        """A set of tiles as bots see it."""
        colors = self._tile_colors.get(tiles)
        if colors is None:
            colors = tuple([color for color, tile in self.tile.items() if tiles & tile])
            self._tile_colors[tiles] = colors
        return colors

    def rerolls(self, dice: int) -> RerollChoices:
        """Each distinct choice of dice to roll again: fewest first, then by color."""
        choices = self._rerolls.get(dice)
        if choices is None:
            if self._choices_remembered > _MAX_REMEMBERED:
                self._rerolls, self._choices_remembered = {}, 0
            choices = self._rerolls[dice] = self._list_rerolls(dice)
            self._choices_remembered += len(choices.picks)
        return choices

    def _list_rerolls(self, dice: int) -> RerollChoices:
        # From the most of the first color down, which sorting by size then keeps.
        amounts = [range((dice // die & COUNT) * die, -1, -die) for die in self.die.values()]
        picks = [sum(amount) for amount in product(*amounts)]
        picks.sort(key=lambda pick: len(self.dice_colors(pick)))
        legal = tuple([Reroll(self.dice_colors(pick)) for pick in picks])
        return RerollChoices(legal, picks, [len(move.reroll) for move in legal])
