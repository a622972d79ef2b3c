"""What both games share: rounds and turns, decisions, forfeits and ranks.

Seats count from 0 and rounds from 1. A decision with one legal move is not put to the player.
A player who forfeits leaves the track; the game ends when that leaves one car or none.
Ranks are competition ranks, and the order of seats never breaks a tie.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Generator, Sequence
from typing import Any, Generic, Literal, Protocol, TypeVar

from msgspec import Struct

from raceway_cli.games.events import Event, Forfeited, TurnBegan

Ending = Literal["finish", "forfeit", "round-limit"]
Observer = Callable[[Event, Any], None]
"""Called with each event and the game's live state."""


class AnyCar(Protocol):
    progress: int
    out: bool


class AnyState(Protocol):
    round: int
    turn: int

    @property
    def cars(self) -> Sequence[AnyCar]: ...


S = TypeVar("S", bound=AnyState)
M = TypeVar("M")


class Decision(Struct, frozen=True, gc=False):
    """A question for `seat`. `state` is the game's own, which moves on once it is answered."""

    seat: int
    kind: str
    state: Any
    legal: Sequence[Any]


class Outcome(Struct, frozen=True, gc=False):
    ranks: tuple[int, ...]
    rounds: int
    ending: Ending


Play = Generator[Decision, Any, M]
"""A stretch of play: it yields decisions, is sent the moves chosen, and returns an M."""


class Forfeit(Exception):
    """Raised in a turn, at the decision that a player failed to answer."""

    def __init__(self, seat: int) -> None:
        self.seat = seat


class Game(ABC, Generic[S]):
    """One game. Answer `decision` with `play` or `forfeit` until it is None; read `outcome`."""

    outcome: Outcome | None = None
    starter = 0
    """The seat that has the first turn of each round."""

    def __init__(
        self, state: S, seed: str, max_rounds: int, absent: Collection[int], watch: Observer | None
    ) -> None:
        self.state = state
        self.seed = seed
        self._watch = watch
        self._race = self._run(max_rounds, absent)
        self.decision: Decision | None = None
        self._send = self._race.send
        self._play_on(self._send, None)

    def play(self, index: int) -> None:
        """Make the legal move at `index`, and play on to the next decision."""
        decision = self.decision
        if decision is None:
            raise ValueError("the game is over")
        legal = decision.legal
        if not 0 <= index < len(legal):
            raise ValueError(f"there is no move {index} among {len(legal)} legal moves")
        self._play_on(self._send, legal[index])

    def forfeit(self) -> None:
        """The player who is being asked gives up."""
        if self.decision is None:
            raise ValueError("the game is over")
        self._play_on(self._race.throw, Forfeit(self.decision.seat))

    def _play_on(self, resume: Callable[[Any], Decision], answer: object) -> None:
        """Resume the race, and make each decision that has only one legal move."""
        try:
            decision = resume(answer)
            while len(decision.legal) == 1:
                decision = self._send(decision.legal[0])
            self.decision = decision
        except StopIteration:
            self.decision = None

    def _run(self, max_rounds: int, absent: Collection[int]) -> Play[None]:
        if absent and self._leave(absent):
            return self._end("forfeit")
        state, watch = self.state, self._watch
        order = self._order()
        self.starter = order[0]
        for state.round in range(1, max_rounds + 1):
            for seat in order:
                if state.cars[seat].out:
                    continue
                state.turn = seat
                if watch:
                    watch(TurnBegan(seat), state)
                try:
                    won = yield from self._turn(seat)
                except Forfeit as forfeit:
                    if self._leave([forfeit.seat]):
                        return self._end("forfeit")
                else:
                    if won:
                        return self._end("finish")
            if self._was_last_round():
                return self._end("finish")
        return self._end("round-limit")

    def _leave(self, seats: Collection[int]) -> bool:
        """Take cars off the track, and say whether that ends the game."""
        for seat in seats:
            self.state.cars[seat].out = True
            if self._watch:
                self._watch(Forfeited(seat), self.state)
        return sum(not car.out for car in self.state.cars) <= 1

    def _end(self, ending: Ending) -> None:
        standings = [
            (2, 0) if car.out else self._standing(seat) for seat, car in enumerate(self.state.cars)
        ]
        best_first = sorted(standings)
        ranks = tuple([best_first.index(standing) + 1 for standing in standings])
        self.outcome = Outcome(ranks, self.state.round, ending)

    def _order(self) -> Sequence[int]:
        """The seats in the order of their turns."""
        return range(len(self.state.cars))

    def _was_last_round(self) -> bool:
        return False

    def _standing(self, seat: int) -> tuple[int, int]:
        """A car's place in the race: lower is better."""
        return 1, -self.state.cars[seat].progress

    @abstractmethod
    def _turn(self, seat: int) -> Play[bool]:
        """Play one turn, and say whether it ends the game at once."""
