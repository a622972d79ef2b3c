"""Who is behind a bot in a results file, and why an entrant may have no rank.

Games are stored under a bot's name, which also enters the seeds of its deals. A roster's entrant
plays under a neutral name such as `entrant-7`, so their public name can be corrected at any time,
and their id stays out of every game.
"""

from collections.abc import Mapping
from typing import Literal

from msgspec import Struct, field, structs

from raceway_cli.bots.bot import Bot
from raceway_cli.bots.fingerprint import Fingerprint
from raceway_cli.players.player import Usage
from raceway_cli.results.deals import Absences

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


class Entrant(Struct, frozen=True):
    """A bot in a tournament: how it is run, what it was made of, and which deals it missed."""

    bot: Bot
    content: Fingerprint
    away: Absences

    @property
    def has_left(self) -> bool:
        """Whether the latest run was played without it."""
        return any(last is None for _, last in self.away)

    def entering(self, begun: int) -> "Entrant":
        """The entrant, in the field from the deal after `begun`."""
        closed = [(after, begun if last is None else last) for after, last in self.away]
        return structs.replace(self, away=[(after, last) for after, last in closed if after < last])

    def leaving(self, begun: int) -> "Entrant":
        """The entrant, out of the field from the deal after `begun`."""
        if self.has_left:
            return self
        return structs.replace(self, away=[*self.away, (begun, None)])


class BotCounters(Struct):
    """What is counted of a bot across the runs of a tournament."""

    usage: Usage = field(default_factory=Usage)
    stalls: int = 0
    """How many of the bot's last games in a row ended in a `timeout` or `start` fault."""
