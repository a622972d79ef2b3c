"""A Monza position and its moves, exactly as bots see them."""

from msgspec import Struct

Colors = tuple[str, ...]
"""Dice or tiles, in the order of the rules' colors."""


class MonzaCar(Struct, gc=False):
    space: int
    progress: int
    tiles: Colors
    rerolls: int
    finished: int | None = None
    out: bool = False


class MonzaState(Struct, gc=False):
    round: int
    turn: int
    dice: Colors
    used: int
    cars: list[MonzaCar]


class Drive(Struct, frozen=True, gc=False):
    """A legal move at `move`, `turbo` and `bonus`."""

    to: int
    progress: int
    path: tuple[int, ...]
    tiles: Colors
    bumps: int | None
    finishes: bool


class Reroll(Struct, frozen=True, gc=False):
    """A legal move at `reroll`. Picking no dice keeps the tile."""

    reroll: Colors
