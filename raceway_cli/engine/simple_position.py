"""The position of a game that was added the short way."""

from collections.abc import Hashable, Iterator, Sequence
from copy import copy, deepcopy
from typing import Any, Final

from msgspec import Struct
from msgspec.structs import astuple

from raceway_cli.engine.decision import Decision
from raceway_cli.engine.dice import MAX_OUTCOMES, dice_number, distinct_rolls, faces, number_showing
from raceway_cli.engine.events import Chose, Rolled, TurnBegan
from raceway_cli.engine.position import Position

_PLAIN: Final = (int, bool, str, type(None))


class SimplePosition(Position):
    """A position of a `SimpleGame`. It plays on the very state that it shows."""

    def __init__(self, game: Any, players: int, own: Any) -> None:
        super().__init__(game, players)
        self._own = own
        self._due: Any = None

    def begin(self, absent: Sequence[int]) -> None:
        if self._leave(absent):
            self._go_on()
            self.first = self.seat

    def _leave(self, seats: Sequence[int]) -> bool:
        for seat in seats:
            self._own.out[seat] = True
        if not self.leave(seats):
            return False
        for seat in seats:
            self.setup.after_forfeit(self._own, seat)
        return True

    def _go_on(self) -> None:
        due = self._due = self.setup.due(self._own)
        if due is None:
            return self.end("finish")
        if self._own.round > self.setup.rules.max_rounds:
            return self.end("round-limit")
        is_new_turn = (self.round, self.seat) != (self._own.round, due.seat)
        self.round, self.seat, self.choices = self._own.round, due.seat, 0
        if isinstance(due, Decision):
            self.kind, self.choices = due.kind, len(due.legal)
            if not due.legal:
                raise ValueError(f"{self.setup.game} asks `{due.kind}` with no legal move")
        elif self.rolls() > MAX_OUTCOMES:
            raise ValueError(f"{self.setup.game} has dice of more than 2**128 rolls")
        if is_new_turn:
            self.tell(TurnBegan(due.seat))
        return None

    def legal_moves(self) -> Sequence[Any]:
        return list(self._due.legal)

    def apply_move(self, index: int) -> None:
        move = self._due.legal[index]
        self.setup.after_move(self._own, move)
        if self.watch:
            self.tell(Chose(self.seat, self.setup.describe, move))
        self._go_on()

    def apply_forfeit(self) -> None:
        if self._leave([self.seat]):
            self._go_on()

    def rolls(self) -> int:
        return int(self._due.sides**self._due.count)

    def keyed_roll(self, seed: str) -> int:
        return dice_number(seed, self.seat, self.round, self._due.purpose) % self.rolls()

    def apply_roll(self, number: int) -> None:
        pips = self.outcome_of(number)
        self.setup.after_roll(self._own, pips)
        if self.watch:
            self.tell(Rolled(self.seat, pips))
        self._go_on()

    def outcomes(self) -> Iterator[tuple[Hashable, float]]:
        rolls = distinct_rolls(self._due.count, self._due.sides)
        return ((tuple(face + 1 for face in roll), chance) for roll, chance in rolls)

    def outcome_of(self, number: int) -> tuple[int, ...]:
        return tuple(sorted(face + 1 for face in faces(number, self._due.count, self._due.sides)))

    def number_of(self, outcome: Any) -> int | None:
        dice = self._due
        if not isinstance(outcome, Sequence) or len(outcome) != dice.count:
            return None
        if not all(pips in range(1, dice.sides + 1) for pips in outcome):
            return None
        return number_showing([int(pips) - 1 for pips in outcome], dice.sides)

    def score(self, seat: int) -> int:
        return int(self.setup.score(self._own, seat))

    def duplicate(self) -> "SimplePosition":
        other = SimplePosition(self.setup, self.players, _copied(self._own))
        other._due = due = self._due
        if isinstance(due, Decision):
            other._due = Decision(due.seat, due.kind, other._own, _copied(list(due.legal)))
        return other

    def new_state(self) -> Any:
        return self._own

    def update_state(self, state: Any) -> None:
        pass

    def save_turn(self) -> tuple[int, int]:
        return self.first, self.round

    def load(self, state: Any, turn: tuple[int, int] | None) -> None:
        self._own = state
        self.first, self.round = turn or (0, state.round)
        self.out = sum(1 << seat for seat, is_out in enumerate(state.out) if is_out)
        self._go_on()


def _copied(value: Any) -> Any:
    """What `deepcopy` gives, but several times sooner for what states are mostly made of."""
    kind = type(value)
    if kind in _PLAIN:
        return value
    if kind is list:
        return [_copied(item) for item in value]
    if not isinstance(value, Struct):
        return deepcopy(value)
    if value.__struct_config__.frozen:
        is_plain = all(type(item) in _PLAIN for item in astuple(value))
        return value if is_plain else deepcopy(value)
    other = copy(value)
    for field in value.__struct_fields__:
        setattr(other, field, _copied(getattr(value, field)))
    return other
