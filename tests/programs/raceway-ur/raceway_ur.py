"""The Royal Game of Ur by Irving Finkel's rules: an added game in which a side has several pieces.

Four two-sided dice move one piece along a path of 14 squares, of which 5 to 12 are shared. A piece
that is landed on there goes back to wait. A rosette gives another roll, and shelters its piece.
"""

from typing import Annotated, ClassVar

from msgspec import Meta, Struct

from raceway_cli import Decision, Dice, Rules, SimpleGame

WAITING, HOME = 0, 15
SHARED, ROSETTES = range(5, 13), (4, 8, 14)


class UrRules(Rules, frozen=True, kw_only=True):
    pieces: Annotated[int, Meta(ge=1, le=7)] = 7


class State(Struct):
    round: int
    turn: int
    pieces: list[list[int]]  # by seat, how many stand on each square
    out: list[bool]
    steps: int = 0  # those rolled; 0 while the dice are due
    rolls: int = 0  # in this turn


class Move(Struct, frozen=True):
    start: int


MOVES = [Move(start) for start in range(HOME)]


class Ur(SimpleGame):
    """It is for two seats."""

    game = "ur"
    rules_type = UrRules
    state_type = State
    move_types: ClassVar = {"move": Move}

    def first_state(self, players):
        return State(1, 0, [[self.rules.pieces] + [0] * HOME for _ in range(2)], [False, False])

    def due(self, state):
        if self.rules.pieces in (state.pieces[0][HOME], state.pieces[1][HOME]):
            return None
        if state.steps:
            return Decision(state.turn, "move", state, legal_moves(state))
        return Dice(state.turn, f"roll{state.rolls}", count=4, sides=2)

    def after_roll(self, state, pips):
        state.steps, state.rolls = pips.count(2), state.rolls + 1
        if not state.steps or not legal_moves(state):
            pass_the_dice(state)

    def after_move(self, state, move):
        own, theirs = state.pieces[state.turn], state.pieces[1 - state.turn]
        to, state.steps = move.start + state.steps, 0
        own[move.start] -= 1
        own[to] += 1
        if to in SHARED and theirs[to]:
            theirs[to] = 0
            theirs[WAITING] += 1
        if to not in ROSETTES:
            pass_the_dice(state)

    def after_forfeit(self, state, seat):
        """A forfeit ends a game of two."""

    def score(self, state, seat):
        return state.pieces[seat][HOME]

    def greedy(self):
        return greedy

    def all_moves(self, players):
        return MOVES

    def observe(self, state, seat):
        seen = [state.turn == seat, state.steps / 4]
        for side in state.pieces[seat], state.pieces[1 - seat]:
            seen += [side[WAITING] / 7, *side[1:HOME], side[HOME] / 7]
        return seen


def legal_moves(state):
    own, theirs, moves = state.pieces[state.turn], state.pieces[1 - state.turn], []
    for start in range(HOME + 1 - state.steps):
        to = start + state.steps
        if own[start] and (to == HOME or not own[to]) and not (to == 8 and theirs[to]):
            moves.append(MOVES[start])
    return moves


def greedy(position):
    """Take a piece, or else land on a rosette, or else move the foremost. Hold the middle one."""
    state, legal = position.state, position.legal

    def worth(move):
        to = move.start + state.steps
        takes = to in SHARED and state.pieces[1 - state.turn][to]
        return takes, to in ROSETTES, move.start != 8, to

    return legal.index(max(legal, key=worth))


def pass_the_dice(state):
    state.round += state.turn
    state.turn, state.steps, state.rolls = 1 - state.turn, 0, 0
