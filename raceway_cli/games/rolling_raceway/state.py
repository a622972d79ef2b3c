"""A Rolling Raceway position and its moves, exactly as bots see them."""

from msgspec import Struct

Cards = dict[str, int]
"""How many of each kind, in the order of the kinds' names."""


class RacewayCar(Struct, gc=False):
    progress: int
    lap: int
    square: int
    cards: Cards
    shield: bool = False
    skips: int = 0
    out: bool = False


class RacewayState(Struct, gc=False):
    round: int
    turn: int
    first: int
    cars: list[RacewayCar]


class CardSet(Struct, frozen=True, gc=False):
    """A legal move at `play`. `card` is null to play nothing, and `target` but for a stun."""

    card: str | None
    count: int
    target: int | None


class Give(Struct, frozen=True, gc=False):
    """A legal move at `give`: the half of a robbed hand that the last car gets."""

    give: Cards
    to: int
