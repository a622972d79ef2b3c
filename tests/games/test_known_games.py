"""Figures from outside the engine: check values, an independent referee, a published average."""

import json
from functools import cache
from pathlib import Path
from statistics import fmean, stdev

import pytest

from raceway_cli.engine.dice import bot_seed, dice_number, faces, random_seed
from raceway_cli.engine.loading import load_rules

HERE = Path(__file__).parent
GAMES = [json.loads(line) for line in (HERE / "outcomes.jsonl").read_text().splitlines()]


def test_the_dice_check_value():
    assert faces(dice_number("42", 0, 1, "roll"), 6, 6) == [5, 5, 1, 4, 2, 3]


def test_a_bots_seed_is_one_die_of_its_own():
    assert [bot_seed("42", 1)] == faces(dice_number("42", 1, 0, "bot"), 1, 2**31)


def test_a_drawn_seed_is_128_fresh_bits():
    assert len(bytes.fromhex(random_seed())) == 16
    assert random_seed() != random_seed()


@cache
def setup_of(rules, overrides):
    return load_rules(rules, overrides=json.loads(overrides))


@pytest.mark.parametrize("rules", ["monza", "monza-pro", "rolling-raceway"])
def test_games_of_an_independent_referee_are_reproduced(rules):
    games = [game for game in GAMES if game["rules"] == rules]
    assert len(games) >= 40
    for known in games:
        game = setup_of(rules, json.dumps(known["set"])).new_game(known["players"], known["seed"])
        for move, choices in zip(known["moves"], known["choices"], strict=True):
            assert len(game.decision.legal) == choices, known
            game.play(move)
        assert (list(game.outcome.ranks), game.outcome.rounds) == (known["ranks"], known["rounds"])


def test_chutes_and_ladders_takes_one_car_39_2_turns():
    setup = load_rules(HERE.parents[1] / "tournaments" / "chutes-and-ladders.yaml")
    turns = [setup.new_game(1, str(seed)).outcome.rounds for seed in range(5000)]
    assert fmean(turns) == pytest.approx(39.2, abs=3 * stdev(turns) / len(turns) ** 0.5)

    # Sampling cannot tell one misplaced ladder, so the same landings are also solved exactly.
    ends = [[setup.track.land(at, pips, None, False) for pips in range(1, 7)] for at in range(100)]
    left = [0.0] * 101
    for _ in range(300):
        for at in reversed(range(100)):
            left[at] = 1 + sum(left[end.progress] for end in ends[at]) / 6
    assert round(left[0], 1) == 39.2
