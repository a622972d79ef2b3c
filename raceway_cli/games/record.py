"""A record of a game: the set-up, the seed, the moves and any faults. The rest is replayed."""

from collections.abc import Iterator
from typing import Any, Literal

from msgspec import Struct

from raceway_cli.errors import BadInput
from raceway_cli.games.game import Decision, Ending, Game, Observer, Outcome
from raceway_cli.games.setup import Setup

FaultKind = Literal["start", "timeout", "crash", "malformed", "illegal", "retired"]


class FaultSummary(Struct, frozen=True):
    seat: int
    kind: FaultKind
    detail: str


class Fault(FaultSummary, frozen=True):
    """Why a seat forfeited, at the index of which decision (null: before the game)."""

    decision: int | None = None
    stderr: str = ""
    exit_status: int | None = None
    """Negative for a signal, and null if the bot was still running."""

    def summary(self) -> FaultSummary:
        return FaultSummary(self.seat, self.kind, self.detail)


class GameSummary(Struct, frozen=True):
    """A game as `play --json` prints it. Lists are by seat."""

    seed: str
    setup: str
    bots: tuple[str, ...]
    ranks: tuple[int, ...]
    rounds: int
    decisions: int
    ending: Ending
    faults: list[FaultSummary]


class BadRecord(BadInput):
    """A record's moves do not lead to its outcome."""


class Record(Struct, frozen=True):
    """One whole game."""

    setup: Setup
    seed: str
    bots: tuple[str, ...]
    moves: list[int | None]
    """The index chosen at each decision, or None where the player forfeited."""
    faults: list[Fault]
    info: dict[int, str]
    """What bots said beside their moves, by the index of the decision."""
    outcome: Outcome

    def summary(self) -> GameSummary:
        outcome = self.outcome
        faults = [fault.summary() for fault in self.faults]
        return GameSummary(
            *(self.seed, self.setup.digest, self.bots, outcome.ranks),
            *(outcome.rounds, len(self.moves), outcome.ending, faults),
        )

    def start(self, watch: Observer | None = None) -> Game[Any]:
        """The game before its first decision."""
        absent = [fault.seat for fault in self.faults if fault.decision is None]
        return self.setup.new_game(len(self.bots), self.seed, absent, watch)

    def replay(self, watch: Observer | None = None) -> Iterator[tuple[Decision, int | None]]:
        """Each decision with the move chosen, before it is made. Raises BadRecord."""
        return self.follow(self.start(watch))

    def follow(self, game: Game[Any]) -> Iterator[tuple[Decision, int | None]]:
        """`replay`, on a game from `start`."""
        faulted = {fault.decision: fault.seat for fault in self.faults}
        for number, move in enumerate(self.moves):
            decision = game.decision
            if decision is None:
                raise BadRecord(f"the game ends after {number} of its {len(self.moves)} moves")
            if move is not None and not 0 <= move < len(decision.legal):
                raise BadRecord(f"move {number + 1} is not among the legal moves")
            if faulted.get(number) != (decision.seat if move is None else None):
                raise BadRecord(f"move {number + 1} does not agree with the faults")
            yield decision, move
            if move is None:
                game.forfeit()
            else:
                game.play(move)
        if game.outcome is None:
            raise BadRecord(f"the game is not over after its {len(self.moves)} moves")
        if game.outcome != self.outcome:
            found, stated = _tell(game.outcome), _tell(self.outcome)
            raise BadRecord(f"the moves lead to {found}, but it says {stated}")

    def verify(self) -> None:
        """Raise BadRecord unless the moves are legal and lead to the outcome."""
        seats = [fault.seat for fault in self.faults]
        if len(set(seats) & set(range(len(self.bots)))) != len(seats):
            raise BadRecord("a fault names no seat, or the same seat as another")
        forfeits = [number for number, move in enumerate(self.moves) if move is None]
        if sorted(f.decision for f in self.faults if f.decision is not None) != forfeits:
            raise BadRecord("the faults do not agree with the forfeits among the moves")
        if any(not 0 <= number < len(self.moves) for number in self.info):
            raise BadRecord("an `info` belongs to no move")
        for _ in self.replay():
            pass


def _tell(outcome: Outcome) -> str:
    return f"ranks {list(outcome.ranks[:16])} in round {outcome.rounds} ({outcome.ending})"
