"""One lap of Rolling Raceway: squares named in the rules, or effects written in place."""

from collections import Counter
from typing import Annotated, Literal

from msgspec import Meta, Struct

from raceway_cli.files.nodes import Problem
from raceway_cli.games.rolling_raceway.rules import (
    RacewayRules,
    SquareEffect,
    known,
    resolve_effect,
)
from raceway_cli.games.setup import MAX_SPACES, Name

MAX_LINK_ROUNDS = 5_000_000


class RacewayBoardFile(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """The squares of a lap, square one first."""

    game: Literal["rolling-raceway"] = "rolling-raceway"
    name: Name = "board"
    squares: Annotated[tuple[str | SquareEffect, ...], Meta(min_length=1, max_length=MAX_SPACES)]


class Square(Struct, frozen=True):
    name: str | None
    effect: SquareEffect


class RacewayBoard(Struct, frozen=True):
    name: str
    squares: tuple[Square, ...]


def lay_out(file: RacewayBoardFile, rules: RacewayRules) -> RacewayBoard:
    squares = []
    for index, entry in enumerate(file.squares):
        name = None
        if isinstance(entry, str):
            name = known(entry, rules.squares, "square", "squares", index)
            entry = rules.squares[name]
        effect = resolve_effect(entry, rules.squares, rules.cards, "squares", index)
        squares.append(Square(name, effect))

    named = Counter(square.name for square in squares)
    for index, square in enumerate(squares):
        if (target := square.effect.advance) and named[target] < 2:
            raise Problem(
                f"square {index + 1} advances to the next {target!r}, so the board needs at least "
                f"two of those, but has {named[target]}",
                *("squares", index),
            )
    _check_game_length(squares, rules)
    return RacewayBoard(file.name, tuple(squares))


def _check_game_length(squares: list[Square], rules: RacewayRules) -> None:
    """One turn can run over every chained `move` and every reversed `skip` of a lap."""
    reverses = any(effect.guard == "reverse" for sets in rules.cards.values() for effect in sets)
    links = sum(
        bool((rules.chain and s.effect.move) or (reverses and s.effect.skip)) for s in squares
    )
    if links * rules.max_rounds > MAX_LINK_ROUNDS:
        raise Problem(
            f"{links:,} squares that can prolong a turn, times {rules.max_rounds:,} rounds, are "
            f"over the limit of {MAX_LINK_ROUNDS:,}; lower max_rounds",
            "squares",
        )


def as_file(board: RacewayBoard) -> RacewayBoardFile:
    squares = tuple(square.name or square.effect for square in board.squares)
    return RacewayBoardFile(name=board.name, squares=squares)
