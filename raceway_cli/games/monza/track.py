"""Where a car can go, and where a bump sends it."""

from collections.abc import Collection, Sequence

from raceway_cli.games.monza.board import MonzaBoard
from raceway_cli.games.monza.rolls import Rolls
from raceway_cli.games.monza.routes import Route, Routes
from raceway_cli.games.monza.rules import TIRE, MonzaRules
from raceway_cli.games.monza.state import Colors, Drive, MonzaCar

# In moves, or as much memory: about 50 MB, which holds every roll on a board like `oval`.
_MAX_SIZE = 200_000

Tabled = tuple[tuple[Drive, ...], frozenset[int]]
"""The legal moves, and the spaces on which one of them could bump."""


class Track:
    """A board under a set of rules. It remembers moves, since rolls come round again."""

    def __init__(self, rules: MonzaRules, board: MonzaBoard) -> None:
        self.colors = rules.colors
        self.spaces = board.spaces
        self.finish = len(board.spaces) - 1
        self._longest = rules.path == "longest"
        self._rolls = rolls = Rolls(rules)
        self.roll, self.rerolls, self.in_order = rolls.roll, rolls.rerolls, rolls.in_order
        self._routes = Routes(board.spaces, rolls)
        self._table: dict[tuple[Colors, Colors], dict[int, Tabled]] = {}
        self._distinct: dict[tuple[Route, ...], Tabled] = {}  # many rolls give the same moves
        self._size = 0

    def drives(
        self, space: int, dice: Colors, tiles: Colors, cars: Sequence[MonzaCar] = (), seat: int = 0
    ) -> Sequence[Drive]:
        """The legal moves in order, with bumps marked if `seat` drives among `cars`."""
        drives: Sequence[Drive]
        try:
            drives, ends = self._table[dice, tiles][space]
        except KeyError:
            drives, ends = self._tabulate(space, dice, tiles)
        for car in cars:
            if car.space in ends and car is not cars[seat] and not car.out:
                drives = _bumping(drives, car.space, [other is car for other in cars].index(True))
        return drives

    def _tabulate(self, space: int, dice: Colors, tiles: Colors) -> Tabled:
        if self._size > _MAX_SIZE:
            self._table, self._distinct, self._size = {}, {}, 0
        routes = self._routes.search(space, dice, tiles)
        if (tabled := self._distinct.get(routes)) is None:
            drives = self._routes.as_moves(routes)
            if self._longest:
                drives = _longest_only(drives)
            ends = frozenset([drive.to for drive in drives]) - {0, self.finish}
            tabled = self._distinct[routes] = tuple(drives), ends
            self._size += len(routes) + 4
        self._table.setdefault((dice, tiles), {})[space] = tabled
        self._size += 1
        return tabled

    def bonus_steps(self, space: int, occupied: Collection[int]) -> list[Drive]:
        """One step onto an empty space short of the finish, or last of all, none."""
        free = [to for to in self.spaces[space].next if to != self.finish and to not in occupied]
        free.sort(key=lambda to: -self.spaces[to].front)
        return [
            *(Drive(to, self.spaces[to].front, (to,), (), None, False) for to in free),
            Drive(space, self.spaces[space].front, (), (), None, space == self.finish),
        ]

    def bumped_to(self, space: int, occupied: Collection[int]) -> int:
        """The nearest space back in the same lane that is free and no tire, or the start."""
        lane = self.spaces[space].lane
        for behind in range(space - 1, 0, -1):
            if self.spaces[behind].lane != lane:
                break
            if self.spaces[behind].color != TIRE and behind not in occupied:
                return behind
        return 0


def _bumping(drives: Sequence[Drive], at: int, seat: int) -> list[Drive]:
    return [
        Drive(at, d.progress, d.path, d.tiles, seat, False) if d.to == at else d for d in drives
    ]


def _longest_only(drives: list[Drive]) -> list[Drive]:
    """Among moves that spend the same tiles: those that finish, or else the longest."""
    finishing = {drive.tiles for drive in drives if drive.finishes}
    most: dict[Colors, int] = {}
    for drive in drives:
        most[drive.tiles] = max(most.get(drive.tiles, 0), len(drive.path))
    return [
        drive
        for drive in drives
        if (drive.finishes if drive.tiles in finishing else len(drive.path) == most[drive.tiles])
    ]
