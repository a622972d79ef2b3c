"""What a results file knows of each bot, besides its games."""

from msgspec import Struct, field, structs

from raceway_cli.bots.bot import Bot
from raceway_cli.bots.fingerprint import Fingerprint
from raceway_cli.players.player import Usage
from raceway_cli.results.deals import Absences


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
