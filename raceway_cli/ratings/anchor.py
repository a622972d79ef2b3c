"""The bot that a leaderboard is measured from, in place of the field's mean."""

from typing import NamedTuple

from raceway_cli.errors import BadInput
from raceway_cli.text import quoted, suggest

MAX_ELO = 100_000


class Anchor(NamedTuple):
    """A bot, and the rating at which it is fixed."""

    bot: str
    elo: float = 0.0

    @classmethod
    def parse(cls, text: str) -> "Anchor":
        """Read `BOT` or `BOT=ELO`. An `=` that no number follows is part of the name."""
        bot, _, number = text.rpartition("=")
        try:
            anchor = cls(bot, float(number)) if bot else cls(text)
        except ValueError:
            return cls(text)
        if not abs(anchor.elo) <= MAX_ELO:
            raise BadInput(f"--anchor: {quoted(number)} is not a rating within ±{MAX_ELO:,}")
        return anchor

    def index_in(self, names: list[str]) -> int:
        if self.bot not in names:
            raise self.not_among(names)
        return names.index(self.bot)

    def not_among(self, names: list[str], where: str = "--anchor") -> BadInput:
        hint = suggest(self.bot, names)
        return BadInput(f"{where}: no bot {quoted(self.bot)} is among those rated; {hint}")
