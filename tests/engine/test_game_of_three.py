"""An added game with three seats, two dice, and a decision by a seat that is not the mover."""

import json
import pickle
from typing import ClassVar

import numpy as np
import pytest
from msgspec import Struct

import raceway_cli as raceway
from raceway_cli.config.nodes import Origin, from_python


class State(Struct):
    round: int
    turn: int
    scores: list[int]
    out: list[bool]
    pips: tuple[int, ...] = ()


class Share(Struct, frozen=True):
    take: int


class Sharing(raceway.SimpleGame):
    """The mover rolls two dice. The next player takes one, and the mover scores the other twice."""

    game = "sharing"
    state_type = State
    move_types: ClassVar = {"share": Share}

    def first_state(self, players):
        return State(1, 0, [0] * players, [False] * players)

    def due(self, state):
        if max(state.scores) >= 20:
            return None
        if not state.pips:
            return raceway.Dice(state.turn, "roll", count=2)
        legal = [Share(pips) for pips in sorted(set(state.pips))]
        return raceway.Decision(next_seat(state), "share", state, legal)

    def after_roll(self, state, pips):
        state.pips = pips

    def after_move(self, state, move):
        state.scores[next_seat(state)] += move.take
        state.scores[state.turn] += 2 * (sum(state.pips) - move.take)
        pass_the_dice(state)

    def after_forfeit(self, state, seat):
        if seat == state.turn:
            pass_the_dice(state)

    def score(self, state, seat):
        return state.scores[seat]


def next_seat(state):
    seats = [*range(state.turn + 1, len(state.out)), *range(state.turn + 1)]
    return next(seat for seat in seats if not state.out[seat])


def pass_the_dice(state):
    seat = next_seat(state)
    state.round += seat <= state.turn
    state.turn, state.pips = seat, ()


@pytest.fixture
def setup():
    rules = from_python({"game": "sharing", "players": {"min": 3, "max": 3}}, Origin("a test"))
    return Sharing.read(rules, rules)


def test_it_passes_the_check_and_its_records_replay(setup):
    raceway.check_game(setup, games=6)
    record = pickle.loads(pickle.dumps(raceway.play(setup, ["random"] * 3, seed=1)))
    asked = [step.position for step in record.steps() if step.move is not None]
    assert asked
    assert all(position.decision.seat != position.state.turn for position in asked)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"out": [True, False, True]}, "forfeits have ended this game"),
        ({"scores": []}, "sharing cannot go on from it: ValueError"),
        ({"turn": -9}, "sharing cannot go on from it: IndexError"),
    ],
)
def test_an_impossible_state_is_bad_input_even_without_check_state(setup, change, cause):
    state = json.loads(raceway.to_json(State(1, 0, [0] * 3, [False] * 3, (2, 5))))
    turn = {"seat": 1, "decision": "share", "state": state}
    assert setup.position(turn).legal == [Share(2), Share(5)]
    state |= change
    with pytest.raises(raceway.BadInput, match=cause):
        setup.position(turn)


def test_a_turn_may_hold_numpy_integers(setup):
    state = State(np.int64(1), 0, list(np.arange(3)), [False] * 3, (2, 5))
    position = setup.position({"seat": np.int64(1), "decision": "share", "state": state})
    assert position.state == State(1, 0, [0, 1, 2], [False] * 3, (2, 5))
