"""Decisions as an .npz file."""

import numpy as np
import pytest

import raceway_cli as raceway
from raceway_cli.envs import move_features
from tests.user import bots, unruly


@pytest.mark.parametrize("rules", ["monza-pro", "rolling-raceway"])
def test_the_arrays_hold_what_the_lines_do_with_the_features_that_a_bot_gets(user, rules):
    field = bots("random", unruly("raise", "--turn", 5))
    user.run("tournament", *field, "--rules", rules, "--deals", 2, "--seed", 1, "--out", "r.db")
    lines, setup = user.games("r.db", "--values"), raceway.load_rules(rules)
    user.run("games", "r.db", "--decisions", "--values", "--save", "all.npz")
    with np.load(user.folder / "all.npz") as file:
        data = dict(file)
    assert (data["setup"], data["exact"], len(data["starts"])) == (setup.digest, False, len(lines))
    for index, line in enumerate(lines):
        own = slice(data["starts"][index], data["starts"][index] + data["counts"][index])
        position, seat = setup.position(line["turn"]), line["turn"]["seat"]
        assert (data["moves"][own] == move_features(position)).all()
        assert (data["observation"][index] == setup.features(2).array(position, seat)).all()
        assert data["values"][own] == pytest.approx(line["values"], abs=2e-9)
        assert [data[key][index] for key in ("game", "bot", "seat", "move", "win_share")] == [
            line["game"],
            line["bots"][seat],
            seat,
            -1 if line["move"] is None else line["move"],
            line["win_shares"][seat],
        ]
    assert own.stop == len(data["moves"]) == len(data["values"])
    assert -1 in data["move"]


def test_it_replaces_only_its_own_kind_and_may_hold_nothing(user):
    user.run("tournament", *bots("random", "greedy"), "--deals", 2, "--out", "r.db")
    user.run("games", "r.db", "--decisions", "--bot", "random", "--save", "a.NPZ")
    with np.load(user.folder / "a.NPZ") as data:
        assert set(data["bot"]) == {"random"} and "values" not in data
    user.run("games", "r.db", "--values", "--faults", "--save", "a.NPZ")
    with np.load(user.folder / "a.NPZ") as data:
        assert data["moves"].shape == data["observation"].shape == (0, 197)

    np.savez(user.folder / "weights.npz", hidden=np.ones(3))
    assert "left as it is" in user.refused("games", "r.db", "--values", "--save", "weights.npz")
    assert "add --decisions" in user.refused("games", "r.db", "--save", "b.npz")
