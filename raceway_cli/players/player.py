"""What the referee asks of a player, and how a player fails."""

import re
from abc import ABC, abstractmethod

from msgspec import Struct

from raceway_cli.engine.position import Position
from raceway_cli.engine.record import FaultKind


class BotFault(Exception):
    """The player's fault, never ours. It forfeits one game and nothing else."""

    def __init__(
        self,
        kind: FaultKind,
        detail: str,
        stderr: str = "",
        exit_status: int | None = None,
        timing: str = "",
    ) -> None:
        super().__init__(detail)
        self.kind: FaultKind = kind
        self.detail = detail
        self.stderr = stderr
        self.exit_status = exit_status
        self.timing = timing
        """A timeout's figures. They stay out of `detail`, which is the same in every run."""
        self.time_ms: tuple[int, ...] = ()
        """As `Fault` has it."""

    def told(self) -> str:
        """The fault for a message, with the end of the bot's stderr below it."""
        stderr = "".join(f"\n    stderr | {line}" for line in self.stderr.splitlines())
        timing = f" ({self.timing})" if self.timing else ""
        advice = f"\n{self.advice}" if self.advice else ""
        return f"`{self.kind}` fault: {self.detail}{timing}{stderr}{advice}"

    @property
    def advice(self) -> str:
        """How to mend the fault, where the bot's stderr tells."""
        return advice_for(self.stderr)


class CannotStart(BotFault):
    """A `start` fault of a program that could not be run, or exited without a word."""


def advice_for(stderr: str) -> str:
    """How to mend a bot that faulted with this on its stderr. It is empty if that does not tell."""
    if re.search(r"No module named 'raceway_cli\.games\.\w+\.analysis", stderr):
        return (
            "In the sandbox, raceway has rules, positions and rollouts, but not `expert`, "
            "`perfect`, `master` or their evaluators."
        )
    if "ModuleNotFoundError: No module named" not in stderr:
        return ""
    return (
        "To give a Python bot raceway_cli and other packages, list the others in a file, and "
        "put `requirements: FILE` in its bot.yaml or in the tournament file."
    )


class Usage(Struct, gc=False):
    """The time that a bot's processes took, in seconds.

    A timeout counts as an answer that took as long as we waited for it."""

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
    def choose(self, position: Position) -> int:
        """The index of a legal move. May raise BotFault. The position must be left unchanged."""

    def end(self, position: Position) -> None:  # noqa: B027
        """The game is over. A player that forfeited it is not told."""
