"""Monza's options, as a rules file sets them and as bots see them."""

from math import prod
from typing import Annotated, Literal

from msgspec import Meta, Struct, structs

from raceway_cli.config.nodes import Problem
from raceway_cli.engine.rules import MAX_WORD, Name, Rounds, Seats, check_name
from raceway_cli.text import fold, match, quoted

COLORS = ("red", "blue", "green", "yellow", "white", "purple")
START, FINISH, TIRE = "start", "finish", "tire"
MAX_DICE = 24
MAX_COLORS = 16
MAX_PAYMENTS = 10_000


class MonzaRules(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    game: Literal["monza"]
    board: str
    players: Seats = Seats()
    colors: Annotated[tuple[Name, ...], Meta(min_length=2, max_length=MAX_COLORS)] = COLORS
    dice: Annotated[int, Meta(ge=1, le=MAX_DICE)] = 6
    path: Literal["free", "longest"] = "free"
    accelerators: bool = False
    rerolls: Annotated[int, Meta(ge=0, le=1000)] = 0
    turbo_dice: Annotated[int, Meta(ge=0, le=MAX_DICE)] = 0
    bonus_move: bool = False
    max_rounds: Rounds = 1000


def resolve(rules: MonzaRules) -> MonzaRules:
    """The rules checked as a whole, with the game's own colors in their usual spelling."""
    colors: list[str] = []
    for index, typed in enumerate(rules.colors):
        color = check_name(typed, "colors", index, limit=MAX_WORD)
        if fold(color) in (START, FINISH, TIRE):
            raise Problem(f"{quoted(color)} is a kind of space, not a color", "colors", index)
        if match(color, colors):
            raise Problem(f"{quoted(color)} is given twice", "colors", index)
        colors.append(match(color, COLORS) or color)
    rules.players.check(len(colors), ", one seat for each color")
    for key, dice, tiles in (
        ("dice", rules.dice, rules.accelerators),
        ("turbo_dice", rules.turbo_dice, False),
    ):
        if (ways := payments(dice, len(colors), tiles)) > MAX_PAYMENTS:
            with_tiles = " with tiles" if tiles else ""
            raise Problem(
                f"{dice} dice of {len(colors)} colors{with_tiles} can be spent in "
                f"{ways:,} ways, over the limit of {MAX_PAYMENTS:,}",
                key,
            )
    return structs.replace(rules, colors=tuple(colors))


def payments(dice: int, colors: int, tiles: bool) -> int:
    """The most sets of dice and tiles that one roll can spend. It bounds the search for moves."""
    each, extra = divmod(dice, colors)
    return prod(each + (color < extra) + 1 + tiles for color in range(colors))
