"""Where a car can go: the legal moves for a space, a roll and a set of tiles.

A step is paid with a die of the color entered while one is left, else with that color's tile.
The step onto the finish takes any die, else the first tile left. There is one move for each
(end, number of steps, tiles), and its path is the lexicographically smallest.
"""

from collections.abc import Collection, Sequence
from functools import lru_cache
from itertools import product

from raceway_cli.games.dice import faces
from raceway_cli.games.monza.board import MonzaBoard
from raceway_cli.games.monza.rules import MAX_DICE, TIRE, MonzaRules, payments
from raceway_cli.games.monza.state import Colors, Drive, MonzaCar, Reroll

# Enough for every roll on every space of a board like `oval`.
_MAX_TABLED_MOVES = 300_000
# The search holds dice as one number, with a few bits for each color's count, and tiles as bits.
_DIE_BITS = MAX_DICE.bit_length()
_ANY = -1


class Track:
    """A board under a set of rules. It remembers moves, since rolls come round again."""

    def __init__(self, rules: MonzaRules, board: MonzaBoard) -> None:
        self.colors = rules.colors
        self.spaces = board.spaces
        self.finish = len(board.spaces) - 1
        self._longest = rules.path == "longest"
        self._face = {color: face for face, color in enumerate(rules.colors)}
        self._die = {color: 1 << _DIE_BITS * face for color, face in self._face.items()}
        self._tile = {color: 1 << face for color, face in self._face.items()}
        self._steps = [[self._price(to) for to in reversed(space.next)] for space in self.spaces]
        self._tiles = lru_cache(4096)(self._spell_tiles)
        self._table: dict[tuple[int, Colors, Colors], tuple[tuple[Drive, ...], int]] = {}
        self._tabled_moves = 0
        self.roll = lru_cache(1 << 16)(self._roll)
        choices = payments(rules.dice, len(rules.colors), tiles=False)
        self.rerolls = lru_cache(_MAX_TABLED_MOVES // choices)(self._rerolls)

    def in_order(self, colors: Collection[str]) -> Colors:
        return tuple(sorted(colors, key=self._face.__getitem__))

    def _roll(self, number: int, dice: int) -> Colors:
        """The dice in `number`, which is below sides**dice."""
        colors = self.colors
        return tuple([colors[face] for face in sorted(faces(number, dice, len(colors)))])

    def _rerolls(self, dice: Colors) -> tuple[Reroll, ...]:
        """Each distinct choice of dice: fewest first, then by color."""
        picks = [
            [face for face, count in enumerate(counts) for _ in range(count)]
            for counts in product(*(range(dice.count(color) + 1) for color in self.colors))
        ]
        picks.sort(key=lambda pick: (len(pick), pick))
        return tuple(Reroll(tuple(self.colors[face] for face in pick)) for pick in picks)

    def drives(
        self, space: int, dice: Colors, tiles: Colors, cars: Sequence[MonzaCar] = (), seat: int = 0
    ) -> Sequence[Drive]:
        """The legal moves in order, with bumps marked if `seat` drives among `cars`."""
        key = space, dice, tiles
        drives: Sequence[Drive]
        drives, ends = self._table.get(key) or self._tabulate(key)
        for other, car in enumerate(cars):
            if ends >> car.space & 1 and other != seat and not car.out:
                at = car.space
                drives = [
                    Drive(at, d.progress, d.path, d.tiles, other, False) if d.to == at else d
                    for d in drives
                ]
        return drives

    def _tabulate(self, key: tuple[int, Colors, Colors]) -> tuple[tuple[Drive, ...], int]:
        """Table the moves, and a bit for each space on which one of them could bump."""
        drives = self._search(*key)
        if self._longest:
            drives = _longest_only(drives)
        ends = 0
        for drive in drives:
            ends |= 1 << drive.to
        self._tabled_moves += len(drives)
        if self._tabled_moves > _MAX_TABLED_MOVES:
            self._table.clear()
            self._tabled_moves = len(drives)
        entry = self._table[key] = tuple(drives), ends & ~(1 | 1 << self.finish)
        return entry

    def _search(self, start: int, dice: Colors, tiles: Colors) -> list[Drive]:
        steps, spaces = self._steps, self.spaces
        held = sum(map(self._tile.__getitem__, tiles))
        stack: list[tuple[int, tuple[int, ...], int, int]]
        stack = [(start, (), sum(map(self._die.__getitem__, dice)), 0)]
        seen = set()
        found = {}
        # Depth first and lowest space first, so a move's first path is its smallest.
        while stack:
            space, path, left, spent = stack.pop()
            if (position := (space, left, spent)) in seen:
                continue
            seen.add(position)
            spent_faces, spent_tiles = self._tiles(spent)
            front = spaces[space].front
            order = -front, len(path), len(spent_faces), space, spent_faces
            if order not in found:
                found[order] = Drive(space, front, path, spent_tiles, None, space == self.finish)
            for to, dice_that_pay, die, tiles_that_pay in steps[space]:
                if left & dice_that_pay:
                    stack.append((to, (*path, to), left - die, spent))
                elif fitting := held & ~spent & tiles_that_pay:
                    stack.append((to, (*path, to), left, spent | fitting & -fitting))
        return [found[order] for order in sorted(found)]

    def _price(self, to: int) -> tuple[int, int, int, int]:
        """A step, with the bits of the dice that pay for it, of one such die, and of the tiles."""
        if to == self.finish:
            return to, _ANY, 0, _ANY
        color = self.spaces[to].color
        return to, self._die[color] * (2**_DIE_BITS - 1), self._die[color], self._tile[color]

    def _spell_tiles(self, spent: int) -> tuple[tuple[int, ...], Colors]:
        spent_faces = tuple(face for face in range(len(self.colors)) if spent >> face & 1)
        return spent_faces, tuple(self.colors[face] for face in spent_faces)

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
