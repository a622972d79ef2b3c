"""The types and checks that all games share, for their rules and for a `turn` message."""

import unicodedata
from typing import Annotated, Any

from msgspec import Meta, Struct

from raceway_cli.config.nodes import Key, Problem
from raceway_cli.text import quoted

MAX_SEATS = 16
MAX_SPACES = 2000

Name = Annotated[str, Meta(min_length=1, max_length=64)]
MAX_WORD = 32
"""Of a color or a kind of card, which a message can repeat thousands of times."""
Rounds = Annotated[int, Meta(ge=1, le=100_000)]


class Seats(Struct, frozen=True, forbid_unknown_fields=True):
    """The fewest and the most players."""

    min: Annotated[int, Meta(ge=1)] = 2
    max: Annotated[int, Meta(ge=1)] = 4

    def check(self, limit: int, why: str) -> None:
        """Raise Problem unless the range makes sense, and is within `limit`."""
        if self.min > self.max:
            raise Problem(f"min is {self.min}, which is more than max, {self.max}", "players")
        if self.max > limit:
            raise Problem(f"{self.max} is over the limit of {limit}{why}", "players", "max")


def check_name(name: str, *path: str | int, limit: int = 64) -> str:
    """A name in one form. Names reach terminals and pages, so they hold no control characters."""
    tidy = unicodedata.normalize("NFC", name).strip(" ")
    # Emoji and some scripts are written with joiners.
    visible = tidy.replace("\u200c", "").replace("\u200d", "")
    if not visible or not visible.isprintable():
        raise Problem(f"{quoted(name)} is no name: use printable characters", *path)
    if len(tidy) > limit:
        raise Problem(f"{quoted(name)} is longer than the limit of {limit} characters", *path)
    return tidy


def require(holds: object, cause: str, *path: Key) -> None:
    """Raise Problem unless something holds of the value at `path` in the state."""
    if not holds:
        raise Problem(cause, *path)


def require_within(value: int, least: int, most: int, *path: Key) -> None:
    """Raise Problem unless the number at `path` in the state is in its range."""
    if not least <= value <= most:
        raise Problem(f"must be from {least:,} to {most:,}, not {value:,}", *path)


def check_rounds(state: Any, max_rounds: int) -> None:
    """Check what the states of both games have: a round, a mover, and cars that may be out."""
    require_within(state.round, 1, max_rounds, "round")
    require_within(state.turn, 0, len(state.cars) - 1, "turn")
    require(not state.cars[state.turn].out, "that car has forfeited", "turn")
    racing = sum(not car.out for car in state.cars)
    require(racing > 1 or len(state.cars) == 1, "forfeits have ended this game", "cars")
