"""A record of a game: the set-up, the seed, the moves and any faults. The rest is replayed."""

from collections.abc import Hashable, Iterator
from typing import Literal

from msgspec import Struct

from raceway_cli.engine.decision import Decision
from raceway_cli.engine.events import Observer
from raceway_cli.engine.following import follow
from raceway_cli.engine.outcome import Ending, Outcome, win_shares
from raceway_cli.engine.position import Position, Watcher, watching_states
from raceway_cli.engine.setup import Setup
from raceway_cli.errors import BadRecord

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
    timing: str = ""
    """For a timeout, how long the bot took and how much CPU it got. It differs from run to run."""
    time_ms: tuple[int, ...] = ()
    """That of each of the seat's turns in the game, if it drew on its bank before the last."""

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


class Step(Struct, frozen=True):
    """A position of a recorded game, and what happened there.

    Where dice were due, `dice` is the outcome that came up. At a decision, `move` is the index
    chosen, or None if the player forfeited.
    """

    position: Position
    dice: Hashable | None
    move: int | None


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
            seed=self.seed,
            setup=self.setup.digest,
            bots=self.bots,
            ranks=outcome.ranks,
            rounds=outcome.rounds,
            decisions=len(self.moves),
            ending=outcome.ending,
            faults=faults,
        )

    @property
    def absent(self) -> list[int]:
        """The seats that forfeited before the game."""
        return [fault.seat for fault in self.faults if fault.decision is None]

    def win_shares(self) -> tuple[float, ...]:
        """Each seat's share of the win."""
        return win_shares(self.outcome.ranks, [fault.seat for fault in self.faults])

    def steps(self) -> Iterator[Step]:
        """Each position before the end, dice included, as a copy. Raises BadRecord."""
        for position, dice, move in self.follow(self.opening()):
            yield Step(position.copy(), dice, move)

    def replay(self, watch: Observer | None = None) -> Iterator[tuple[Decision, int | None]]:
        """Each decision with the move chosen, before it is made. Raises BadRecord."""
        for position, _, move in self.follow(self.opening(watch and watching_states(watch))):
            if decision := position.decision:
                yield decision, move

    def opening(self, watch: Watcher | None = None) -> Position:
        """The position before any dice."""
        return self.setup.opening(len(self.bots), self.absent, watch)

    def follow(self, position: Position) -> Iterator[tuple[Position, Hashable | None, int | None]]:
        """Step the position from `opening` to the end, yielding it as `steps` does its copies."""
        faulted = {fault.decision: fault.seat for fault in self.faults}
        return follow(position, self.seed, self.moves, faulted, self.outcome)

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
        for _ in self.follow(self.opening()):
            pass
