"""The search for the moves that a roll and a set of tiles can pay for.

A step is paid with a die of the color entered while one is left, else with that color's tile.
The step onto the finish takes any die, else the first tile left. There is one move for each
(end, number of steps, tiles), and its path is the lexicographically smallest.
"""

from collections.abc import Sequence
from functools import lru_cache

from raceway_cli.games.monza.board import Space
from raceway_cli.games.monza.rolls import BITS, Rolls
from raceway_cli.games.monza.state import Colors, Drive

Route = tuple[int, tuple[int, ...], int]
"""An end, the path to it, and the tiles spent, as a bit for each color."""

_ANY = -1


class Routes:
    def __init__(self, spaces: Sequence[Space], rolls: Rolls) -> None:
        self._spaces = spaces
        self._finish = len(spaces) - 1
        self._rolls = rolls
        self._tile = {color: 1 << face for face, color in enumerate(rolls.colors)}
        self._steps = [[self._price(to) for to in reversed(space.next)] for space in spaces]
        self._tiles = lru_cache(4096)(self._spell_tiles)

    def _price(self, to: int) -> tuple[int, int, int, int]:
        """A step, with the bits of the dice that pay for it, of one such die, and of the tiles."""
        if to == self._finish:
            return to, _ANY, 0, _ANY
        color = self._spaces[to].color
        die = self._rolls.die[color]
        return to, die * (2**BITS - 1), die, self._tile[color]

    def search(self, start: int, dice: Colors, tiles: Colors) -> tuple[Route, ...]:
        """One route for each move, in the order of their paths."""
        steps, held = self._steps, sum(map(self._tile.__getitem__, tiles))
        stack: list[tuple[int, tuple[int, ...], int, int]]
        stack = [(start, (), self._rolls.count(dice), 0)]
        seen = set()
        found: dict[tuple[int, int, int], Route] = {}
        # Depth first and lowest space first, so a move's first path is its smallest.
        while stack:
            space, path, left, spent = stack.pop()
            if (position := (space, left, spent)) in seen:
                continue
            seen.add(position)
            found.setdefault((space, len(path), spent), (space, path, spent))
            for to, dice_that_pay, die, tiles_that_pay in steps[space]:
                if left & dice_that_pay:
                    stack.append((to, (*path, to), left - die, spent))
                elif held and (fitting := held & ~spent & tiles_that_pay):
                    stack.append((to, (*path, to), left, spent | fitting & -fitting))
        return tuple(found.values())

    def as_moves(self, routes: Sequence[Route]) -> list[Drive]:
        """Most progress first; then fewest steps, fewest tiles, lowest space, and by color."""
        moves = {}
        for to, path, spent in routes:
            front, (faces, tiles) = self._spaces[to].front, self._tiles(spent)
            order = -front, len(path), len(faces), to, faces
            moves[order] = Drive(to, front, path, tiles, None, to == self._finish)
        return [moves[order] for order in sorted(moves)]

    def _spell_tiles(self, spent: int) -> tuple[tuple[int, ...], Colors]:
        colors = self._rolls.colors
        faces = tuple(face for face in range(len(colors)) if spent >> face & 1)
        return faces, tuple(colors[face] for face in faces)
