"""Monza's track: staggered lanes of spaces, and the steps between them.

Space 0 is the start; the lanes' spaces follow, tires included; the last is the finish.
A step from A goes to a B in the same or an adjacent lane that is no tire and has
B.back <= A.front < B.front.
"""

import re
from bisect import bisect_right
from collections.abc import Collection, Sequence
from functools import reduce
from math import comb
from operator import or_
from typing import Annotated, Literal

from msgspec import Meta, Struct

from raceway_cli.config.nodes import Problem
from raceway_cli.engine.rules import MAX_SPACES, Name
from raceway_cli.games.monza.rules import FINISH, START, TIRE, MonzaRules
from raceway_cli.text import match, quoted, suggest

MAX_LANES = 8
MAX_LENGTH = 1000

Lane = Annotated[tuple[str, ...], Meta(min_length=1, max_length=MAX_SPACES)]
MAX_MOVES = 30_000


class MonzaBoardFile(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """Each lane lists its spaces as `COLOR LENGTH` or `tire LENGTH`, inside lane first."""

    game: Literal["monza"] = "monza"
    name: Name = "board"
    lanes: Annotated[tuple[Lane, ...], Meta(min_length=1, max_length=MAX_LANES)]


class Space(Struct, frozen=True):
    id: int
    lane: int | None
    back: int
    front: int
    color: str
    next: tuple[int, ...] = ()


class MonzaBoard(Struct, frozen=True):
    name: str
    length: int
    spaces: tuple[Space, ...]

    def lanes(self) -> list[list[Space]]:
        lanes: dict[int | None, list[Space]] = {}
        for space in self.spaces[1:-1]:
            lanes.setdefault(space.lane, []).append(space)
        return list(lanes.values())


def split_space(text: str) -> tuple[str, int]:
    """`red 3` as a color and a length, which is 1 if it is missing."""
    if found := re.fullmatch(r"(.*\S)\s+([+-]?[0-9]{1,9})", text.strip()):
        return found[1], int(found[2])
    return text.strip(), 1


def lay_out(file: MonzaBoardFile, colors: Sequence[str]) -> MonzaBoard:
    if (count := sum(map(len, file.lanes))) > MAX_SPACES:
        raise Problem(f"{count:,} spaces are over the limit of {MAX_SPACES:,}", "lanes")
    lanes: list[list[Space]] = []
    for number, texts in enumerate(file.lanes):
        lanes.append(_lane(number, texts, 1 + sum(map(len, lanes)), colors))
    length = lanes[0][-1].front
    for number, lane in enumerate(lanes):
        if lane[-1].front != length:
            raise Problem(
                f"lane {number + 1} has length {lane[-1].front}, but lane 1 has length {length}; "
                "all lanes must be equally long",
                *("lanes", number),
            )

    finish = Space(count + 1, None, length, length + 1, FINISH)
    spaces = [Space(0, None, 0, 0, START), *(space for lane in lanes for space in lane)]
    spaces = [
        Space(s.id, s.lane, s.back, s.front, s.color, _steps(s, lanes, finish)) for s in spaces
    ]
    _check_no_dead_end(spaces, lanes)
    return MonzaBoard(file.name, length, (*spaces, finish))


def _lane(number: int, texts: Sequence[str], first_id: int, colors: Sequence[str]) -> list[Space]:
    spaces, back = [], 0
    known = {color: color for color in (*colors, TIRE)}
    for index, text in enumerate(texts):
        word, length = split_space(text)
        color = known.get(word) or match(word, known)
        if color is None:
            raise Problem(_why_no_space(text, known), "lanes", number, index)
        if not 1 <= length <= MAX_LENGTH:
            raise Problem(
                f"{quoted(text)}: a length is from 1 to the limit of {MAX_LENGTH:,}",
                *("lanes", number, index),
            )
        spaces.append(Space(first_id + index, number, back, back + length, color))
        back += length
    return spaces


def _why_no_space(text: str, colors: Collection[str]) -> str:
    word, _ = split_space(text)
    if any(map(str.isdigit, word)):
        return f"{quoted(text)} is not one color and a whole length, such as `red 3`"
    return f"unknown color {quoted(word)}; {suggest(word, colors)}"


def _steps(space: Space, lanes: list[list[Space]], finish: Space) -> tuple[int, ...]:
    if space.color == TIRE:
        return ()
    if space.front == finish.back:
        return (finish.id,)
    near = lanes if space.lane is None else lanes[max(space.lane - 1, 0) : space.lane + 2]
    ahead = (lane[bisect_right(lane, space.front, key=lambda s: s.front)] for lane in near)
    return tuple(other.id for other in ahead if other.color != TIRE)


def _check_no_dead_end(spaces: list[Space], lanes: list[list[Space]]) -> None:
    # Every step goes forward, so a space with a step always leads to the finish or a dead end.
    for space in spaces:
        if space.next or space.color == TIRE:
            continue
        if space.lane is None:
            raise Problem("a dead end: every lane begins with a tire", "lanes")
        index = space.id - lanes[space.lane][0].id
        raise Problem(
            f"a dead end: space {index + 1} of lane {space.lane + 1} ({space.color}) has only "
            "tires ahead, so it cannot reach the finish",
            *("lanes", space.lane, index),
        )


def as_file(board: MonzaBoard) -> MonzaBoardFile:
    lanes = (tuple(f"{s.color} {s.front - s.back}" for s in lane) for lane in board.lanes())
    return MonzaBoardFile(name=board.name, lanes=tuple(lanes))


def most_moves(board: MonzaBoard, rules: MonzaRules) -> int:
    """The most moves, each an (end, steps, tiles), that a car could have if all colors fitted."""
    dice = max(rules.dice, rules.turbo_dice)
    tiles = len(rules.colors) if rules.accelerators else 0
    ends = [1 << space.id for space in board.spaces]  # by start, a bit for each space reached
    moves = [1] * len(ends)
    for steps in range(1, dice + tiles + 1):
        ends = [reduce(or_, [ends[to] for to in space.next], 0) for space in board.spaces]
        tile_sets = sum(comb(tiles, spent) for spent in range(max(steps - dice, 0), steps + 1))
        moves = [n + end.bit_count() * tile_sets for n, end in zip(moves, ends, strict=True)]
    return max(moves)


def check_move_count(board: MonzaBoard, rules: MonzaRules) -> None:
    moves = most_moves(board, rules)
    if moves > MAX_MOVES:
        raise Problem(
            f"a roll could have {moves:,} legal moves on this board, over the limit of "
            f"{MAX_MOVES:,}; use fewer dice, colors or lanes",
            "lanes",
        )
