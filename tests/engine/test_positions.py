"""Positions as a bot's author uses them, through the public API alone."""

import copy
import gzip
import json
import pickle
from collections import Counter
from itertools import islice, product
from pathlib import Path
from random import Random

import numpy as np
import pytest

import raceway_cli as raceway

RULE_SETS = {
    "monza": {"bonus_move": True},
    "monza-pro": {"bonus_move": True, "board": "oval"},
    "rolling-raceway": {"laps": 2},
}
every_rule_set = pytest.mark.parametrize("rules", RULE_SETS)
KNOWN_GAMES = sorted((Path(__file__).parent / "known").glob("*.jsonl.gz"))


def set_up(rules, **overrides):
    return raceway.load_rules(rules, overrides=RULE_SETS[rules] | overrides)


def first_turn(rules, kind):
    """A `turn` message of that kind, from a game of three."""
    for seed in range(20):
        for step in raceway.play(set_up(rules), ["random"] * 3, seed=seed).steps():
            if step.position.decision and step.position.decision.kind == kind:
                return json.loads(raceway.to_json(step.position.decision))
    raise AssertionError(f"no game came to `{kind}`")


@every_rule_set
def test_the_games_pass_the_checker(rules):
    raceway.check_game(set_up(rules, **{"players.min": 1}), games=3)


@pytest.mark.parametrize("path", KNOWN_GAMES, ids=lambda path: path.name)
def test_an_independent_referees_game_is_rebuilt_from_json_at_each_decision(path):
    head, *turns, result = map(json.loads, gzip.decompress(path.read_bytes()).splitlines())
    setup = raceway.load_rules(head["rules"], overrides=head["set"])
    game = setup.new_game(head["players"], head["seed"])
    for turn in turns:
        move, legal = turn.pop("move"), turn.pop("legal")
        assert json.loads(raceway.to_json(game.decision)) == turn | {"legal": legal}
        game = raceway.Game(setup.position(turn), head["seed"])
        assert json.loads(raceway.to_json(game.decision.legal)) == legal
        game.play(move)
    assert (list(game.outcome.ranks), game.outcome.rounds) == (result["ranks"], result["rounds"])


def test_there_are_known_games():
    assert len(KNOWN_GAMES) == 5


@every_rule_set
@pytest.mark.parametrize(
    "clone", [copy.copy, copy.deepcopy, lambda x: pickle.loads(pickle.dumps(x))]
)
def test_set_ups_games_and_positions_can_be_copied(rules, clone):
    setup = set_up(rules)
    assert clone(setup) == setup != set_up(rules, max_rounds=9)
    game = setup.new_game(3, "1")
    before, twin, position = raceway.to_json(game.decision), clone(game), clone(game.position)
    position.play(0)
    while twin.decision:
        twin.play(0)
    assert raceway.to_json(game.decision) == before
    while game.decision:
        game.play(0)
    assert game.outcome == twin.outcome == clone(game).outcome
    assert game.state == twin.state == clone(game.position).state


def test_a_position_gives_away_no_dice():
    game = raceway.load_rules().new_game(2, "a-secret-seed")
    assert b"a-secret-seed" in pickle.dumps(game)
    assert b"a-secret-seed" not in pickle.dumps(game.position)
    assert not hasattr(game.position, "seed")


@every_rule_set
def test_the_state_stays_live_and_arguments_are_taken_leniently(rules):
    setup = set_up(rules)
    game, twin = setup.new_game(np.int64(2), 42), setup.new_game(2, "42")
    state, car = game.state, game.decision.state.cars[0]
    while game.decision:
        game.play(np.int64(0))
        twin.play(False)
    assert state is game.state
    assert (state, car) == (twin.state, twin.state.cars[0])
    assert car.progress > 0
    assert setup.start(np.uint8(2)).rollouts(np.int32(3), np.int64(1)) == setup.start(2).rollouts(
        3, 1
    )


def test_steps_out_of_turn_are_refused():
    position = raceway.load_rules().start(2)
    for wrong in ("red",), ["pink"] * 6, 7, None:
        with pytest.raises(ValueError, match="no outcome of these dice"):
            position.roll(wrong)
    with pytest.raises(ValueError, match="dice are due"):
        position.play(0)
    position.roll(["purple", "green", "red", "red", "red", "red"])
    for step in position.chances, lambda: position.sample(Random()):
        with pytest.raises(ValueError, match="a move is due"):
            step()
    for index in -1, 99:
        with pytest.raises(ValueError, match="there is no move"):
            position.play(index)
    with pytest.raises(TypeError):
        position.play(1.0)


def test_outcomes_are_distinct_with_the_chances_of_all_the_rolls():
    colors = raceway.load_rules().rules.colors
    rolls = Counter(tuple(sorted(r, key=colors.index)) for r in product(colors, repeat=3))
    position = raceway.load_rules(overrides={"dice": 3}).start(2)
    assert dict(position.chances()) == {roll: ways / 216 for roll, ways in rolls.items()}

    position = set_up("rolling-raceway", dice=3).start(3)
    assert list(position.chances()) == [(0, 1 / 3), (1, 1 / 3), (2, 1 / 3)]
    position.roll(2)
    totals = Counter(map(sum, product(range(1, 7), repeat=3)))
    assert dict(position.chances()) == {total: ways / 216 for total, ways in totals.items()}
    for total in totals:
        after = set_up(
            "rolling-raceway",
            dice=3,
            **{"squares.back": {}, "squares.forward": {}, "squares.nitrous": {}},
        ).start(3)
        after.roll(2)
        after.roll(total)
        assert after.state.cars[2].progress == total


def test_sampling_follows_the_chances():
    start, rng, seen = set_up("rolling-raceway", first="seat-order").start(2), Random(1), Counter()
    for _ in range(3600):
        position = start.copy()
        position.sample(rng)
        seen[position.state.cars[0].progress] += 1
    assert seen[6] == pytest.approx(500, abs=65)
    assert seen[2] == pytest.approx(100, abs=30)


def test_the_outcomes_of_huge_dice_come_lazily():
    huge = {"dice": 6, "sides": 1_000_000, "first": "seat-order"}
    position = set_up("rolling-raceway", **huge).start(2)
    assert list(islice(position.chances(), 2)) == [(6, 1e-36), (7, 6e-36)]
    position.sample(Random(1))
    assert position.outcome.ranks == (1, 2)


def test_a_stolen_card_is_a_chance_event():
    turn = first_turn("rolling-raceway", "play")
    for car in turn["state"]["cars"]:
        car["cards"] = {"attack": 0, "defense": 0, "utility": 0}
    thief, victim = (turn["state"]["cars"][seat % 3] for seat in (turn["seat"], turn["seat"] + 1))
    thief["cards"]["utility"], victim["cards"] = 3, {"attack": 3, "defense": 1, "utility": 0}
    position = set_up("rolling-raceway").position(turn)
    position.play(3)
    assert list(position.chances()) == [("attack", 0.75), ("defense", 0.25)]
    position.roll("defense")
    assert position.state.cars[turn["seat"]].cards == {"attack": 0, "defense": 1, "utility": 0}


@every_rule_set
def test_a_record_yields_each_position_and_what_happened_there(rules):
    record = raceway.play(
        set_up(rules), {"a": "random", "b": "greedy", "c": lambda _: None}, seed=3
    )
    position = record.setup.start(3)
    for step in list(record.steps()):
        assert step.position.state == position.state
        if not position.decision:
            position.roll(step.dice)
        elif step.move is None:
            position.forfeit()
        else:
            position.play(step.move)
    assert (position.outcome, position.win_shares()) == (record.outcome, record.win_shares())
    assert record.faults


def test_rollouts_give_each_seats_mean_share():
    start = raceway.load_rules().start(2)
    shares = start.rollouts(300, seed=1)
    assert shares == start.rollouts(300, "1", lambda position: 0) != start.rollouts(300, 2)
    assert sum(shares) == pytest.approx(1)
    assert start.state.round == 1

    def only_seat_1_drives(position):
        return 0 if position.decision.seat else len(position.decision.legal) - 1

    assert start.rollouts(20, 1, only_seat_1_drives) == [0, 1]
    assert start.rollouts(200, 1, "random") == pytest.approx([0.5, 0.5], abs=0.12)
    for wrong in {"n": 0}, {"n": 1, "policy": "expert"}:
        with pytest.raises(raceway.BadInput, match="rollouts"):
            start.rollouts(seed=1, **wrong)


@pytest.mark.parametrize(
    ("rules", "kind", "key", "value", "cause"),
    [
        ("monza", "move", "decision", "mvoe", "did you mean 'move'"),
        ("monza", "move", "decision", "reroll", "no extra-roll tile"),
        ("monza", "move", "decision", "turbo", "no turbo"),
        ("monza", "move", "seat", 7, "is asked `move`"),
        ("monza", "move", "state.round", 0, "state.round: must be from 1"),
        ("monza", "move", "state.turn", -1, "state.turn"),
        ("monza", "move", "state.dice", ["red"], "has 6 dice, not 1"),
        ("monza", "move", "state.dice", ["pink"] * 6, "'pink' is no color"),
        ("monza", "move", "state.dice", ["white"] * 6, "only one legal move"),
        ("monza", "move", "state.cars", [], "not 0"),
        ("monza", "move", "state.cars.1.space", 4, "is a tire"),
        ("monza", "move", "state.cars.1.space", 999, "cars.1.space: must be from 0"),
        ("monza", "move", "state.cars.1.progress", 1, "is at progress"),
        ("monza", "move", "state.cars.1.tiles", ["red"], "no tiles"),
        ("monza", "move", "state.cars.1.finished", 3, "not on the finish"),
        ("monza", "move", "state.cars.1.out", "no", "out` must be true or false"),
        ("monza", "bonus", "state.used", 2, "must be 0"),
        ("monza-pro", "turbo", "state.used", 0, "state.used"),
        ("monza-pro", "reroll", "state.cars.0.tiles", ["red", "red"], "one of each"),
        ("rolling-raceway", "play", "decision", "give", "stands on a bandit"),
        ("rolling-raceway", "play", "state.first", 3, "state.first"),
        ("rolling-raceway", "play", "state.cars.0.progress", 80, "from 0 to 79"),
        ("rolling-raceway", "play", "state.cars.0.lap", 2, "of lap 1"),
        ("rolling-raceway", "play", "state.cars.0.cards", {}, "a count for each"),
        ("rolling-raceway", "play", "state.cars.0.cards.attack", -1, "cards.attack"),
        ("rolling-raceway", "give", "seat", 9, "is asked `give`"),
    ],
)
def test_an_impossible_position_is_refused_with_its_cause(rules, kind, key, value, cause):
    turn = first_turn(rules, kind)
    assert set_up(rules).position(turn).decision.kind == kind
    *path, last = (int(part) if part.isdecimal() else part for part in key.split("."))
    inner = turn
    for part in path:
        inner = inner[part]
    inner[last] = value
    with pytest.raises(
        raceway.BadInput, match=f"not a possible position: .*{cause}|seat .*{cause}"
    ):
        set_up(rules).position(turn)


@pytest.mark.parametrize(
    "turn", [None, "turn", {}, {"seat": 0, "decision": "move", "state": object()}]
)
def test_what_is_no_turn_at_all_is_refused(turn):
    with pytest.raises(raceway.BadInput, match="not a possible position"):
        raceway.load_rules().position(turn)
