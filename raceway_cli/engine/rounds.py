"""What both games share: rounds in which each car that is still racing has a turn."""

from collections.abc import Sequence
from typing import Any

from raceway_cli.engine.events import TurnBegan
from raceway_cli.engine.position import Position


class RoundsPosition(Position):
    """A position in a game of rounds. Turns go up the seats and around, from `first`."""

    def __init__(self, setup: Any, players: int, max_rounds: int) -> None:
        super().__init__(setup, players)
        self.max_rounds = max_rounds
        self.turn = 0
        self.last_round = False  # whether the game ends with this round

    def begin_rounds(self) -> None:
        """Begin the first turn of the first round."""
        self.turn = (self.first - 1) % self.players
        self.end_turn()

    def end_turn(self) -> None:
        """Go on to the next car that has a turn to play, or end the game with its last round."""
        seat = self.turn
        while True:
            seat += 1
            if seat == self.players:
                seat = 0
            if seat == self.first:
                if self.last_round:
                    return self.end("finish")
                if self.round == self.max_rounds:
                    return self.end("round-limit")
                self.round += 1
            if self.out and self.is_out(seat):
                continue
            self.turn = self.seat = seat
            if self.watch is not None:
                self.tell(TurnBegan(seat))
            if self.begin_turn():
                return None

    def racing_from(self, first: int) -> list[int]:
        """The seats still racing, in the order of their turns from `first` on."""
        seats = []
        for step in range(self.players):
            seat = (first + step) % self.players
            if not self.is_out(seat):
                seats.append(seat)
        return seats

    def load_rounds(self, round: int, turn: int, out: Sequence[bool]) -> None:
        """Take over what the states of both games show."""
        self.round, self.turn, self.seat = round, turn, turn
        self.out = sum(1 << seat for seat, is_out in enumerate(out) if is_out)

    def begin_turn(self) -> bool:
        """Wait for the mover's first dice or decision, or return False if it misses the turn."""
        raise NotImplementedError
