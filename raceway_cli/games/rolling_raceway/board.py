"""One lap of Rolling Raceway: squares named in the rules, or effects written in place."""

from collections import Counter
from collections.abc import Sequence
from typing import Annotated, Literal

from msgspec import UNSET, Meta, Struct, UnsetType

from raceway_cli.config.nodes import Problem
from raceway_cli.engine.rules import MAX_SPACES, Name
from raceway_cli.games.rolling_raceway.rules import (
    MAX_EXTRA_ROLLS,
    RacewayRules,
    SquareEffect,
    known,
    resolve_effect,
)

MAX_LINK_ROUNDS = 5_000_000


class RacewayBoardFile(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """The squares of a lap, the start first.

    `count_from` is the number that people give the start: 1 unless it is set to 0.
    """

    game: Literal["rolling-raceway"] = "rolling-raceway"
    name: Name = "board"
    count_from: Annotated[int, Meta(ge=0, le=1)] | UnsetType = UNSET
    squares: Annotated[tuple[str | SquareEffect, ...], Meta(min_length=1, max_length=MAX_SPACES)]


class Square(Struct, frozen=True):
    name: str | None
    effect: SquareEffect


class RacewayBoard(Struct, frozen=True, omit_defaults=True):
    name: str
    squares: tuple[Square, ...]
    count_from: int = 1


def lay_out(file: RacewayBoardFile, rules: RacewayRules) -> RacewayBoard:
    squares = []
    for index, entry in enumerate(file.squares):
        name = None
        if isinstance(entry, str):
            name = known(entry, rules.squares, "square", "squares", index)
            entry = rules.squares[name]
        effect = resolve_effect(entry, rules.squares, rules.cards, "squares", index)
        squares.append(Square(name, effect))

    count_from = 1 if file.count_from is UNSET else file.count_from
    named = Counter(square.name for square in squares)
    for index, square in enumerate(squares):
        if (target := square.effect.advance) and named[target] < 2:
            raise Problem(
                f"square {index + count_from} advances to the next {target!r}, so the board needs "
                f"at least two of those, but has {named[target]}",
                *("squares", index),
            )
        if (square.effect.goto or 0) >= len(squares):
            raise Problem(
                f"square {index + count_from} has `goto: {square.effect.goto}`, but the indexes "
                f"of a lap go from 0 to {len(squares) - 1}",
                *("squares", index),
            )
    _check_game_length(squares, rules)
    return RacewayBoard(file.name, tuple(squares), count_from)


def turns_can_loop(squares: Sequence[Square], rules: RacewayRules) -> bool:
    """Whether a house rule could let a turn earn extra rolls without end."""
    rolls_again = any(square.effect.again for square in squares)
    return rolls_again or bool(rules.lucky_totals) or rules.finish == "bounce"


def _check_game_length(squares: list[Square], rules: RacewayRules) -> None:
    """One roll can run over every chained square of a lap, and a turn over every reversed skip."""
    reverses = any(effect.guard == "reverse" for sets in rules.cards.values() for effect in sets)
    effects = [square.effect for square in squares]
    chained = sum(bool(e.move or e.repeat or e.goto is not None) for e in effects if rules.chain)
    reversed_skips = sum(bool(effect.skip) for effect in effects if reverses)
    if (
        rules.lucky_totals
        or any(e.again for e in effects)
        or (reversed_skips and rules.finish == "bounce")
    ):
        links, what = (chained + 1) * (MAX_EXTRA_ROLLS + 1), "moves that extra rolls allow in"
    else:
        links, what = chained + reversed_skips, "squares that can prolong"
    if links * rules.max_rounds > MAX_LINK_ROUNDS:
        raise Problem(
            f"{links:,} {what} a turn, times {rules.max_rounds:,} rounds, are "
            f"over the limit of {MAX_LINK_ROUNDS:,}; lower max_rounds",
            "squares",
        )


def as_file(board: RacewayBoard) -> RacewayBoardFile:
    squares = tuple(square.name or square.effect for square in board.squares)
    # The usual numbering is left unsaid, so that it adds nothing to a set-up's hash.
    count_from = UNSET if board.count_from == 1 else board.count_from
    return RacewayBoardFile(name=board.name, count_from=count_from, squares=squares)
