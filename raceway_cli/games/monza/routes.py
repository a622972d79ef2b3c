"""The search for the moves that a roll and a set of tiles can pay for.

A step is paid with a die of the color entered while one is left, else with that color's tile.
The step onto the finish takes any die, else the first tile left. There is one move for each
(end, number of steps, tiles), and its path is the lexicographically smallest.

Moves are listed by most progress; then fewest steps, fewest tiles, lowest space, and tiles by
color. Those are the digits of one number, the move's *order*, which grows step by step.
"""

from collections.abc import Sequence
from typing import Final

from raceway_cli.games.monza.board import Space
from raceway_cli.games.monza.rolls import COUNT, Rolls
from raceway_cli.games.monza.state import Drive

Path = tuple[int, ...]
"""The spaces that a car enters. It is empty to stay put."""

_ANY: Final = -1


class Moves:
    """What a car on `start` can choose from, in the order of the legal moves.

    Tables hold many of these, so they are made of plain tuples, which the garbage collector skips.
    With an object for each move, collecting garbage took a third of the time.
    """

    def __init__(self, start: int, paths: tuple[Path, ...], tiles: tuple[int, ...]) -> None:
        self.start = start
        self.paths = paths
        self.tiles = tiles  # the set that each move spends; empty if the car has none
        self.remembered = False
        # These are filled in when the moves are first shown to a player.
        self.drives: Sequence[Drive] | None = None
        self.ends: tuple[int, ...] = ()
        self.actions: list[int] | None = None  # and these for a training environment

    def end(self, index: int) -> int:
        """The space on which a move ends."""
        path = self.paths[index]
        return path[-1] if path else self.start

    def all_ends(self) -> list[int]:
        """The space on which each move ends."""
        return [self.end(index) for index in range(len(self.paths))]

    def spent(self, index: int) -> int:
        """The set of tiles that a move spends."""
        return self.tiles[index] if self.tiles else 0


class _Stop:
    """A space, with what it costs to enter and where a car can go from it."""

    def __init__(self, space: Space, rolls: Rolls, order: int) -> None:
        self.as_path: Path = (space.id,)
        self.order = order
        self.die = rolls.die.get(space.color, 0)
        # The bits of the dice and of the tiles that can pay. Any pays for the finish.
        self.dice_that_pay = self.die * COUNT or _ANY
        self.tiles_that_pay = rolls.tile.get(space.color, _ANY)
        self.next: list[_Stop] = []


class RouteSearch:
    """Finds the moves on one board, for up to `dice` dice and `tiles` tiles."""

    def __init__(self, spaces: Sequence[Space], rolls: Rolls, dice: int, tiles: int) -> None:
        # What one more of each thing adds to a move's order.
        self._space = 1 << tiles
        self._tile = self._space * len(spaces)
        self._step = self._tile * (tiles + 1)
        behind = self._step * (dice + tiles + 1)
        self._orders = behind * len(spaces)

        fronts = sorted({space.front for space in spaces}, reverse=True)
        places = {front: place for place, front in enumerate(fronts)}
        self._stops = [
            _Stop(space, rolls, places[space.front] * behind + space.id * self._space)
            for space in spaces
        ]
        for stop, space in zip(self._stops, spaces, strict=True):
            stop.next = [self._stops[to] for to in space.next]
        # The last digit has a bit for each tile that is not spent, the first color's highest.
        self._spent_by_digit = [
            sum([1 << face for face in range(tiles) if not digit << face & self._space // 2])
            for digit in range(self._space)
        ]

    def moves(self, start: int, dice: int, tiles: int) -> Moves:
        """The moves of a car with a set of dice and a set of tiles."""
        found: dict[int, Path] = {}
        self._search(self._stops[start], (), dice, tiles, self._space - 1, found, set())
        orders = sorted(found)
        spent = [self._spent_by_digit[order % self._space] for order in orders] if tiles else []
        return Moves(start, tuple([found[order] for order in orders]), tuple(spent))

    def _search(
        self,
        stop: _Stop,
        path: Path,
        dice: int,
        tiles: int,
        cost: int,
        found: dict[int, Path],
        seen: set[int],
    ) -> None:
        """Go depth first and lowest space first, so that a move's first path is its smallest."""
        order = stop.order + cost
        if found.setdefault(order, path) is not path:
            visit = dice * self._orders + order
            if visit in seen:
                return  # other paths have come here with the same dice left
            seen.add(visit)
        cost += self._step
        for to in stop.next:
            if dice & to.dice_that_pay:
                self._search(to, path + to.as_path, dice - to.die, tiles, cost, found, seen)
            elif fitting := tiles & to.tiles_that_pay:
                tile = fitting & -fitting
                dearer = cost + self._tile - self._space // 2 // tile
                self._search(to, path + to.as_path, dice, tiles - tile, dearer, found, seen)
