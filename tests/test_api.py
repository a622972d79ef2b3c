import gc
import re
import sys

import pytest

import raceway_cli as raceway
from tests.user import ROOT


def test_the_manuals_examples_run_as_a_script_with_no_main_guard(user):
    page = (ROOT / "docs/python.md").read_text()
    user.write("example.py", "\n".join(re.findall(r"```python\n(.*?)```", page, re.DOTALL)))
    done = user.shell(f"{sys.executable} example.py")
    assert (done.returncode, done.stderr) == (0, "")
    assert "greedy" in done.stdout
    assert [name for name in raceway.__all__ if f"`{name}" not in page] == []


def test_stepping_a_game_agrees_with_play():
    setup = raceway.load_rules("monza", overrides={"bonus_move": True})
    game = setup.new_game(2, "42")
    while game.decision:
        game.play(0)
    bots = {"greedy": "greedy", "first": lambda decision: 0}
    assert game.outcome == raceway.play(setup, bots, seed=42).outcome


def test_a_decision_outlives_its_game():
    decision = raceway.load_rules().new_game(2, "42").decision
    gc.collect()
    assert len(decision.state.dice) == 6


@pytest.mark.filterwarnings("ignore:another function has played")
def test_a_function_that_plays_no_legal_move_forfeits():
    record = raceway.play(raceway.load_rules(), [lambda decision: 999, "random"], seed=42)
    assert (record.bots, record.faults[0].kind) == (("lambda", "random"), "illegal")


def test_errors_are_ours():
    with pytest.raises(raceway.BadInput, match="did you mean 'gauntlet'"):
        raceway.run_tournament(bots=["greedy", "random"], schedule="gantlet")
    with pytest.raises(raceway.BadInput, match="2 bots, but 1 ranks"):
        raceway.rate([{"bots": ["a", "b"], "ranks": [1]}])
    for wrong in ({"workers": -1}, {"limits": raceway.Limits(move_ms=0)}):
        with pytest.raises(raceway.BadInput, match="at least 1"):
            raceway.run_tournament(bots=["greedy", "random"], **wrong)
    with pytest.raises(raceway.BrokenBot):
        raceway.play(raceway.load_rules(), ["./absent", "random"])
