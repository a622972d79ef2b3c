"""What the results say, ready for any view: the leaderboard and what stands behind it."""

from typing import Any

from msgspec import Struct

from raceway_cli.players.player import Usage
from raceway_cli.ratings.leaderboard import Leaderboard


class Provenance(Struct, frozen=True):
    """The set-up of one results file: enough to play its games again."""

    name: str
    rules: dict[str, Any]
    """Resolved, as a rules file would spell them."""
    board: dict[str, Any]
    """As a board file would spell it."""
    setup: str
    players: int
    schedule: str
    deals: int
    limits: dict[str, int | None]
    sandbox: bool
    seed: str
    """Secret: it gives away the dice of every deal, played or not."""
    bots: dict[str, str]
    """Each bot's content: a built-in's name, or the hash of its command and files."""
    version: str
    """Of the raceway that began the file."""


class Standings(Struct, frozen=True):
    leaderboard: Leaderboard
    faults: dict[str, dict[str, int]]
    """How often each bot faulted, by kind, in the games rated. Bots without any are left out."""
    usage: dict[str, Usage]
    """The time that each external bot took, where it is known."""
    sources: list[Provenance]
    """One for each results file. JSON lines have none."""
