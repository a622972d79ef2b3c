"""Where a car can go, and where a bump sends it."""

from collections.abc import Sequence
from typing import Final

from raceway_cli.games.monza.board import MonzaBoard
from raceway_cli.games.monza.rolls import Rolls
from raceway_cli.games.monza.routes import Moves, Path, RouteSearch
from raceway_cli.games.monza.rules import TIRE, MonzaRules
from raceway_cli.games.monza.state import Colors, Drive

# In moves, or as much memory: about 40 MB, which holds every roll on a board like `grand-prix`.
_MAX_SIZE: Final = 400_000
_FINISHING: Final = 1000  # longer than any path


class Track:
    """A board under a set of rules. It remembers moves, since rolls come round again."""

    def __init__(self, rules: MonzaRules, board: MonzaBoard) -> None:
        self.rules = rules
        self.board = board
        self.colors = rules.colors
        self.dice = rules.dice
        self.turbo_dice = rules.turbo_dice
        self.bonus_move = rules.bonus_move
        self.has_tiles = rules.accelerators or rules.rerolls > 0
        self.max_rounds = rules.max_rounds
        self.spaces = board.spaces
        self.finish = len(board.spaces) - 1
        self.fronts = [space.front for space in board.spaces]
        self.rolls = Rolls(rules.colors)
        owners = {color: seat for seat, color in enumerate(rules.colors) if rules.bonus_move}
        self._bonus_owners = [owners.get(space.color, -1) for space in board.spaces]
        self._longest = rules.path == "longest"
        self._search = RouteSearch(
            board.spaces,
            self.rolls,
            max(rules.dice, rules.turbo_dice),
            len(rules.colors) if rules.accelerators else 0,
        )
        self._forget()

    def _forget(self) -> None:
        self._by_roll: dict[int, list[Moves | None]] = {}  # and then by space
        self._from_start: dict[tuple[int, int], Moves] = {}  # by the dice and the tiles
        # Many rolls give the same moves, and many moves have the same path.
        self._distinct: list[dict[tuple[Path, ...], Moves]] = [{} for _ in self.spaces]
        self._paths: dict[Path, Path] = {}
        self._size = 0

    def moves(self, space: int, dice: int, tiles: int) -> Moves:
        """What a car on `space` can do with a set of dice and a set of tiles."""
        if tiles:
            return self._moves_with_tiles(space, dice, tiles)
        by_space = self._by_roll.get(dice)
        moves = None if by_space is None else by_space[space]
        if moves is None:
            moves = self._remember(self._find(space, dice, 0))
            if dice not in self._by_roll:
                self._by_roll[dice] = [None] * len(self.spaces)
                self._size += len(self.spaces) // 8
            self._by_roll[dice][space] = moves
        return moves

    def _moves_with_tiles(self, space: int, dice: int, tiles: int) -> Moves:
        if space:
            return self._find(space, dice, tiles)  # these seldom come round again
        moves = self._from_start.get((dice, tiles))
        if moves is None:
            moves = self._remember(self._find(space, dice, tiles))
            self._from_start[dice, tiles] = moves
        return moves

    def _remember(self, moves: Moves) -> Moves:
        if self._size > _MAX_SIZE:
            self._forget()
        if not moves.tiles and (same := self._distinct[moves.start].get(moves.paths)):
            return same
        known = len(self._paths)
        moves.paths = tuple([self._paths.setdefault(path, path) for path in moves.paths])
        moves.remembered = True
        if not moves.tiles:
            self._distinct[moves.start][moves.paths] = moves
        self._size += 3 + len(moves.paths) + len(self._paths) - known
        return moves

    def _find(self, space: int, dice: int, tiles: int) -> Moves:
        moves = self._search.moves(space, dice, tiles)
        return self._longest_only(moves) if self._longest else moves

    def _longest_only(self, moves: Moves) -> Moves:
        """Among moves that spend the same tiles: those that finish, or else the longest."""
        lengths = [
            _FINISHING if moves.end(index) == self.finish else len(path)
            for index, path in enumerate(moves.paths)
        ]
        most: dict[int, int] = {}
        for index, length in enumerate(lengths):
            most[moves.spent(index)] = max(most.get(moves.spent(index), 0), length)
        kept = [index for index, length in enumerate(lengths) if length == most[moves.spent(index)]]
        tiles = [moves.tiles[index] for index in kept] if moves.tiles else []
        return Moves(moves.start, tuple([moves.paths[index] for index in kept]), tuple(tiles))

    def as_drives(self, moves: Moves) -> Sequence[Drive]:
        """The moves as bots see them, with no bumps. Only remembered ones come as a tuple."""
        if moves.drives is None:
            drives, ends = [], []
            tiles: Colors = ()
            for index, path in enumerate(moves.paths):
                to = path[-1] if path else moves.start
                if moves.tiles:
                    tiles = self.rolls.tile_colors(moves.tiles[index])
                drives.append(Drive(to, self.fronts[to], path, tiles, None, to == self.finish))
                ends.append(to)
            moves.drives = tuple(drives) if moves.remembered else drives
            moves.ends = tuple(ends)
        return moves.drives

    def drives(self, space: int, dice: Colors, tiles: Colors = ()) -> Sequence[Drive]:
        """The legal moves of a car that has the track to itself."""
        rolls = self.rolls
        return self.as_drives(self.moves(space, rolls.dice_of(dice), rolls.tiles_of(tiles)))

    def earns_turbo(self, to: int, steps: int, tiles: int) -> bool:
        """Whether a `move` of so many steps, and so many tiles, used every die and drives on."""
        return self.turbo_dice > 0 and steps - tiles == self.dice and to != self.finish

    def bonus_owner(self, space: int) -> int:
        """The seat that gets a bonus step when a move ends on `space`, or -1."""
        return self._bonus_owners[space]

    def bonus_steps(self, space: int, occupied: list[int]) -> Moves:
        """One step onto an empty space short of the finish, or last of all, none."""
        free = [to for to in self.spaces[space].next if to != self.finish and to not in occupied]
        free.sort(key=self.fronts.__getitem__, reverse=True)
        paths: list[Path] = [(to,) for to in free]
        return Moves(space, (*paths, ()), ())

    def bumped_to(self, space: int, occupied: list[int]) -> int:
        """The nearest space back in the same lane that is free and no tire, or the start."""
        lane = self.spaces[space].lane
        for behind in range(space - 1, 0, -1):
            if self.spaces[behind].lane != lane:
                break
            if self.spaces[behind].color != TIRE and behind not in occupied:
                return behind
        return 0
