"""The warnings of `validate`."""

from pathlib import Path

import pytest

from raceway_cli.engine.loading import load_rules
from raceway_cli.engine.registry import builtin
from tests.analysis.setups import CHUTES, monza, raceway

CASES = Path(__file__).parent / "cases"
WALL = ["blank", "blank", *({"goto": 0} for _ in range(4)), "blank"]


@pytest.mark.parametrize(
    ("file", "warning"),
    [
        ("unfinishable.yaml", "the race cannot be finished"),
        ("unfinishable-board.yaml", "the race cannot be finished"),
        ("unreachable-space.yaml", "no car can drive onto space 6 of lane 3 (white)"),
    ],
)
def test_a_warning_fails_only_under_strict(user, file, warning):
    assert warning in user.run("validate", CASES / file).stderr
    assert warning in user.run("validate", "--strict", CASES / file, status=2).stderr


@pytest.mark.parametrize("rules", [*builtin("rules"), CHUTES, "tournaments/goose.yaml"])
def test_what_is_shipped_has_no_flaws(rules):
    assert load_rules(rules).flaws() == []


@pytest.mark.parametrize(
    ("setup", "warnings"),
    [
        (raceway(WALL), ["land on square 7", "no car ends a roll beyond square 2 of lap 1"]),
        (raceway(WALL, starting_cards={"attack": 1}), ["may never finish: without a card"]),
        (raceway(["blank", "attack", *WALL[2:]]), ["may never finish: without a card"]),
        (raceway([*WALL[:-1], "attack"]), ["land on square 7 (attack)", "cannot be finished"]),
        (raceway(["blank"] * 4, dice=2, finish="stay"), ["the finish from square 4 of lap 2"]),
        (raceway(["blank"] * 4, dice=2, finish="bounce"), []),
        (raceway(["blank"] * 10, max_rounds=4), ["needs 5 rounds, and max_rounds is 4"]),
        (raceway(["blank"] * 10, max_rounds=5), []),
        (monza([["red"] * 9], max_rounds=4), ["it takes 10 steps"]),
        (monza([["red"] * 9], max_rounds=5), []),
    ],
)
def test_flaws(setup, warnings):
    found = setup.flaws()
    assert len(found) == len(warnings), found
    assert all(part in whole for part, whole in zip(warnings, found, strict=True)), found


@pytest.mark.slow
def test_a_race_too_large_to_check_is_not_passed_in_silence():
    [warning] = raceway(["blank"] * 2000, laps=1000).flaws()
    assert "too large to check" in warning


def test_a_flaw_in_a_season_names_its_race(user):
    user.write("cup.yaml", "races: [{name: Oval}, {name: Night, set: {max_rounds: 1}}]")
    assert "warning: the race Night: the race cannot be" in user.run("validate", "cup.yaml").stderr
