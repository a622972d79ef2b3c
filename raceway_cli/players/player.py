"""What the referee asks of a player, and how a player fails."""

from abc import ABC, abstractmethod
from typing import Any

from msgspec import Struct

from raceway_cli.games.game import Decision, Outcome
from raceway_cli.games.record import FaultKind


class BotFault(Exception):
    """The player's fault, never ours. It forfeits one game and nothing else."""

    def __init__(
        self, kind: FaultKind, detail: str, stderr: str = "", exit_status: int | None = None
    ) -> None:
        super().__init__(detail)
        self.kind: FaultKind = kind
        self.detail = detail
        self.stderr = stderr
        self.exit_status = exit_status

    def told(self) -> str:
        """The fault for a message, with the end of the bot's stderr below it."""
        stderr = "".join(f"\n    stderr | {line}" for line in self.stderr.splitlines())
        return f"`{self.kind}` fault: {self.detail}{stderr}"


class Usage(Struct, gc=False):
    """The time that a bot's processes took, in seconds."""

    answers: int = 0
    thinking: float = 0.0
    slowest: float = 0.0
    cpu: float = 0.0

    def add(self, other: "Usage") -> None:
        self.answers += other.answers
        self.thinking += other.thinking
        self.slowest = max(self.slowest, other.slowest)
        self.cpu += other.cpu


class Player(ABC):
    """Serves one seat at a time, of one set-up and player count, for any number of games."""

    info: str | None = None
    """What the player said beside its last move."""

    def start(self, seat: int, seed: int) -> None:  # noqa: B027
        """A game begins. `seed` is for the player's own randomness. May raise BotFault."""

    @abstractmethod
    def choose(self, decision: Decision) -> int:
        """The index of a legal move. May raise BotFault. The decision must be left unchanged."""

    def end(self, outcome: Outcome, state: Any) -> None:  # noqa: B027
        """The game is over. A player that forfeited it is not told."""
