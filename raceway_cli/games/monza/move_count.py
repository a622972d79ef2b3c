"""A bound on the legal moves of one roll, so that no board can blow up a message."""

from functools import reduce
from math import comb
from operator import or_

from raceway_cli.config.nodes import Problem
from raceway_cli.games.monza.board import MonzaBoard
from raceway_cli.games.monza.rules import MonzaRules

MAX_MOVES = 30_000


def most_moves(board: MonzaBoard, dice: int, tiles: int) -> int:
    """The most moves, each an (end, steps, tiles), that a car could have if all colors fitted."""
    ends = [1 << space.id for space in board.spaces]  # by start, a bit for each space reached
    moves = [1] * len(ends)
    for steps in range(1, dice + tiles + 1):
        ends = [reduce(or_, [ends[to] for to in space.next], 0) for space in board.spaces]
        tile_sets = sum(comb(tiles, spent) for spent in range(max(steps - dice, 0), steps + 1))
        moves = [n + end.bit_count() * tile_sets for n, end in zip(moves, ends, strict=True)]
    return max(moves)


def check_move_count(board: MonzaBoard, rules: MonzaRules) -> None:
    tiles = len(rules.colors) if rules.accelerators else 0
    moves = most_moves(board, max(rules.dice, rules.turbo_dice), tiles)
    if moves > MAX_MOVES:
        raise Problem(
            f"a roll could have {moves:,} legal moves on this board, over the limit of "
            f"{MAX_MOVES:,}; use fewer dice, colors or lanes",
            "lanes",
        )
