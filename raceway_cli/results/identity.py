"""Who is behind a bot in a results file, and why an entrant may have no rank.

Games are stored under a bot's name, which also enters the seeds of its deals. A roster's entrant
plays under a neutral name such as `entrant-7`, so their public name can be corrected at any time,
and their id stays out of every game.
"""

from collections.abc import Mapping
from typing import Literal

from msgspec import Struct

Failure = Literal["missing", "ambiguous", "unreadable", "build", "start"]

PUBLIC_REASONS: dict[Failure, str] = {
    "missing": "no entry was found",
    "ambiguous": "the entry's file name fits another entrant too",
    "unreadable": "the latest entry is broken: it cannot be read as a bot",
    "build": "the latest entry is broken: its build failed",
    "start": "the latest entry is broken: it does not start",
}


class Person(Struct, frozen=True):
    """A row of a roster, as a results file stores it."""

    id: str
    """Private."""
    name: str
    """Public, and no other entrant's."""


class LeftOut(Struct, frozen=True):
    """Why an entry cannot play, as a results file stores it."""

    failure: Failure
    detail: str
    """Private, since it names files and quotes the build's output or the bot's stderr."""

    @classmethod
    def of(cls, failure: Failure, error: Exception) -> "LeftOut":
        # The error may name a file whose name is not UTF-8.
        return cls(failure, str(error).encode(errors="backslashreplace").decode())

    def __str__(self) -> str:
        return self.detail


def bot_called(text: str, people: Mapping[str, Person]) -> str:
    """The name in the games of whoever has this public name or roster id; or else `text`."""
    by_id = {person.id: bot for bot, person in people.items()}
    by_name = {person.name: bot for bot, person in people.items()}
    return (by_id | by_name).get(text, text)
