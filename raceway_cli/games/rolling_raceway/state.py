"""A Rolling Raceway position and its moves, exactly as bots see them."""

from msgspec import Struct

from raceway_cli.games.rolling_raceway.rules import Guard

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


class OwedRolls(Struct, frozen=True, gc=False):
    """The `rolls` that the mover has yet to make, after the extra rolls that it has `made`."""

    rolls: int
    made: int
    guard: Guard | None


class RacewayState(Struct, gc=False, omit_defaults=True):
    round: int
    turn: int
    first: int
    cars: list[RacewayCar]
    owed: OwedRolls | None = None
    """Only at a `give` after which the turn goes on."""


class CardSet(Struct, frozen=True, gc=False):
    """A legal move at `play`. `card` is null to play nothing, and `target` but for a stun."""

    card: str | None
    count: int
    target: int | None


class Give(Struct, frozen=True, gc=False):
    """A legal move at `give`: the half of a robbed hand that the last car gets."""

    give: Cards
    to: int
