"""The types and checks that the rules of all games share."""

import unicodedata
from typing import Annotated

from msgspec import Meta, Struct

from raceway_cli.config.nodes import Problem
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
