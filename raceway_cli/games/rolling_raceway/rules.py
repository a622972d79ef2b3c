"""Rolling Raceway's options, with squares and cards as effects."""

from collections.abc import Iterable, Mapping
from typing import Annotated, Literal, TypeVar

from msgspec import UNSET, Meta, Struct, UnsetType, field, structs

from raceway_cli.config.nodes import Key, Problem
from raceway_cli.engine.dice import MAX_OUTCOMES
from raceway_cli.engine.rules import MAX_WORD, Name, Rounds, Seats, check_name
from raceway_cli.text import match, quoted, suggest

MAX_PLAYERS = 8
MAX_KINDS = 12
MAX_SQUARE_NAMES = 200
MAX_EXTRA_ROLLS = 20
"""In one turn, under house rules that could otherwise earn them without end."""
KINDS = ("attack", "defense", "utility")
_WORDS = (*KINDS, "blank", "bandit", "nitrous", "forward", "back", "miss")

Dice = Annotated[int, Meta(ge=1, le=128)]
Count = Annotated[int, Meta(ge=1, le=100)]
Held = Annotated[int, Meta(ge=0, le=100)]
Distance = Annotated[int, Meta(ge=1, le=1_000_000)]
Guard = Literal["ignore", "reverse", "shield"]
T = TypeVar("T")


class SquareEffect(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """What a square does: at most one of these."""

    draw: Name | None = None
    rob: Literal["leader"] | None = None
    advance: Name | None = None
    move: Annotated[int, Meta(ge=-1_000_000, le=1_000_000)] | None = None
    skip: Count | None = None
    again: Annotated[int, Meta(ge=1, le=MAX_EXTRA_ROLLS)] | None = None
    goto: Annotated[int, Meta(ge=0)] | None = None
    repeat: bool | None = None


class SetEffect(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """What a set of cards does: at most one of these."""

    add: Distance | None = None
    dice: Dice | None = None
    stun: Count | None = None
    guard: Guard | None = None
    add_if_shared: Distance | None = None
    push: Distance | None = None
    steal: Count | None = None


NO_EFFECT = SquareEffect()
Sets = Annotated[tuple[SetEffect, ...], Meta(min_length=1, max_length=3)]


class RacewayRules(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    game: Literal["rolling-raceway"]
    board: str
    players: Seats = Seats()
    laps: Annotated[int, Meta(ge=1, le=1000)] = 4
    dice: Dice = 2
    sides: Annotated[int, Meta(ge=2, le=1_000_000)] = 6
    first: Literal["highest-roll", "seat-order"] = "highest-roll"
    finish: Literal["pass", "stay", "bounce"] = "pass"
    chain: bool = True
    max_rounds: Rounds = 1000
    squares: Annotated[dict[str, SquareEffect], Meta(max_length=MAX_SQUARE_NAMES)] = field(
        default_factory=lambda: {"blank": NO_EFFECT}
    )
    cards: Annotated[dict[str, Sets], Meta(max_length=MAX_KINDS)] = {}
    # House rules are absent where they are not used: from the hash, the messages and the files.
    again_on: Annotated[tuple[int, ...], Meta(max_length=1000)] | UnsetType = UNSET
    starting_cards: Annotated[dict[str, Held], Meta(max_length=MAX_KINDS)] | UnsetType = UNSET

    @property
    def lucky_totals(self) -> tuple[int, ...]:
        """`again_on`, which is empty if it is absent."""
        return () if self.again_on is UNSET else self.again_on

    @property
    def cards_at_start(self) -> dict[str, int]:
        """`starting_cards`, which is empty if it is absent."""
        return {} if self.starting_cards is UNSET else self.starting_cards


def resolve(rules: RacewayRules) -> RacewayRules:
    """The rules checked as a whole, with names in order and in one spelling."""
    rules.players.check(MAX_PLAYERS, "")
    _check_dice(rules.dice, rules.sides, "dice")
    cards = _by_name(rules.cards, "cards", MAX_WORD)
    for kind, sets in cards.items():
        for index, effect in enumerate(sets):
            _check_one_key(effect, "cards", kind, index)
            _check_dice(effect.dice or 1, rules.sides, "cards", kind, index)
    squares = _by_name(rules.squares, "squares", 64)
    # Inherited squares may outlive their cards, as long as the board does not use them.
    kinds = {*cards, *KINDS}
    squares = {
        name: resolve_effect(effect, squares, kinds, "squares", name)
        for name, effect in squares.items()
    }
    return structs.replace(
        rules,
        squares=squares,
        cards=cards,
        again_on=_again_on(rules) or UNSET,
        starting_cards=_starting_cards(rules.cards_at_start, cards) or UNSET,
    )


def _again_on(rules: RacewayRules) -> tuple[int, ...]:
    counts = {rules.dice, *(e.dice for sets in rules.cards.values() for e in sets if e.dice)}
    for index, total in enumerate(rules.lucky_totals):
        if not any(dice <= total <= dice * rules.sides for dice in counts):
            span = f"{rules.dice} to {rules.dice * rules.sides:,}"
            raise Problem(f"the dice cannot total {total}; they show {span}", "again_on", index)
    return tuple(sorted(set(rules.lucky_totals)))


def _starting_cards(typed: Mapping[str, int], kinds: Iterable[str]) -> dict[str, int]:
    named = _by_name(typed, "starting_cards", MAX_WORD)
    hand = {
        known(name, kinds, "kind of card", "starting_cards", name): named[name] for name in named
    }
    return {kind: held for kind, held in sorted(hand.items()) if held}


def resolve_effect(
    effect: SquareEffect, squares: Iterable[str], kinds: Iterable[str], *path: Key
) -> SquareEffect:
    _check_one_key(effect, *path)
    if effect.draw is not None:
        return SquareEffect(draw=known(effect.draw, sorted(kinds), "kind of card", *path))
    if effect.advance is not None:
        return SquareEffect(advance=known(effect.advance, squares, "square", *path))
    return NO_EFFECT if effect.repeat is False else effect


def known(word: str, names: Iterable[str], what: str, *path: Key) -> str:
    names = list(names)
    if word in names:
        return word
    if name := match(word, names):
        return name
    raise Problem(f"unknown {what} {quoted(word)}; {suggest(word, names)}", *path)


def _by_name(entries: Mapping[str, T], key: str, limit: int) -> dict[str, T]:
    named: dict[str, T] = {}
    for typed, value in entries.items():
        name = check_name(typed, key, typed, limit=limit)
        if match(name, named):
            raise Problem(f"{quoted(name)} is given twice", key, name)
        named[match(name, _WORDS) or name] = value
    return dict(sorted(named.items()))


def _check_one_key(effect: SquareEffect | SetEffect, *path: Key) -> None:
    keys = [key for key, value in structs.asdict(effect).items() if value is not None]
    if len(keys) > 1:
        raise Problem(f"an effect has at most one key, but this has {' and '.join(keys)}", *path)


def _check_dice(dice: int, sides: int, *path: Key) -> None:
    if sides**dice > MAX_OUTCOMES:
        raise Problem(f"{dice} dice of {sides} sides are over the limit of 2**128 rolls", *path)
