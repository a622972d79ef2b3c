"""The dice game Pig, as a game for raceway.

In a turn you roll one die as often as you dare, and add up the pips. Hold, and the sum is yours.
Roll a 1, and it is lost. The first to reach the goal wins.
"""

from collections.abc import Callable, Sequence
from typing import Annotated, ClassVar

from msgspec import Meta, Struct

from raceway_cli import Decision, Dice, Position, Rules, SimpleGame


class PigRules(Rules, frozen=True, kw_only=True):
    """The options, which a rules file or `--set` can change."""

    goal: Annotated[int, Meta(ge=1, le=10_000)] = 100


class State(Struct):
    """The whole position, as bots are sent it."""

    round: int
    turn: int
    scores: list[int]
    out: list[bool]
    at_stake: int = 0
    rolls: int = 0  # in this turn, so far
    rolling: bool = True  # the die is due, and not a decision


class Move(Struct, frozen=True):
    hold: bool


ROLL, HOLD = Move(False), Move(True)


class Pig(SimpleGame):
    game = "pig"
    rules_type = PigRules
    state_type = State
    move_types: ClassVar = {"hold": Move}

    def first_state(self, players: int) -> State:
        return State(round=1, turn=0, scores=[0] * players, out=[False] * players)

    def due(self, state: State) -> Dice | Decision | None:
        if max(state.scores) >= self.rules.goal:
            return None
        if state.rolling:
            return Dice(state.turn, purpose=f"roll{state.rolls + 1}")
        has_won = state.scores[state.turn] + state.at_stake >= self.rules.goal
        return Decision(state.turn, "hold", state, [HOLD] if has_won else [ROLL, HOLD])

    def after_roll(self, state: State, pips: tuple[int, ...]) -> None:
        if pips == (1,):
            pass_the_die(state)
        else:
            state.at_stake += pips[0]
            state.rolls += 1
            state.rolling = False

    def after_move(self, state: State, move: Move) -> None:
        if move.hold:
            state.scores[state.turn] += state.at_stake
            pass_the_die(state)
        else:
            state.rolling = True

    def after_forfeit(self, state: State, seat: int) -> None:
        if seat == state.turn:
            pass_the_die(state)

    def score(self, state: State, seat: int) -> int:
        return state.scores[seat]

    # The rest is optional.

    def check_state(self, state: State) -> None:
        if len(state.scores) != len(state.out) or state.turn not in range(len(state.out)):
            raise ValueError("`scores`, `out` and `turn` must be of the same seats")

    def describe(self, move: Move, names: Sequence[str]) -> str:
        return "hold" if move.hold else "roll again"

    def greedy(self) -> Callable[[Position], int]:
        return hold_at_20

    def all_moves(self, players: int) -> list[Move]:
        return [ROLL, HOLD]

    def observe(self, state: State, seat: int) -> list[float]:
        goal, players = self.rules.goal, len(state.scores)
        seen = [state.at_stake / goal, state.rolling]
        for other in [*range(seat, players), *range(seat)]:
            seen += [state.scores[other] / goal, other == state.turn, state.out[other]]
        return seen


def hold_at_20(position: Position) -> int:
    return position.legal.index(HOLD if position.state.at_stake >= 20 else ROLL)


def pass_the_die(state: State) -> None:
    state.at_stake, state.rolls, state.rolling = 0, 0, True
    while True:
        state.turn = (state.turn + 1) % len(state.scores)
        if state.turn == 0:
            state.round += 1
        if not state.out[state.turn]:
            return
