import shlex

import pytest

import raceway_cli as raceway
from tests.user import RACEWAY


@pytest.mark.parametrize("rules", ["monza", "monza-pro", "rolling-raceway"])
def test_greedy_beats_random(rules):
    setup = raceway.load_rules(rules)
    seatings = (["greedy", "random"], ["random", "greedy"])
    games = [raceway.play(setup, bots, seed=seed) for seed in range(400) for bots in seatings]
    first = raceway.rate(games).standings[0]
    assert first.bot == "greedy"
    assert not first.close_to_next


@pytest.mark.parametrize(
    ("rules", "name"),
    [
        ("monza", "perfect"),
        ("monza-pro", "greedy"),
        ("monza-pro", "expert"),
        ("rolling-raceway", "random"),
        ("rolling-raceway", "expert"),
    ],
)
def test_a_served_builtin_plays_as_it_does_inside(user, rules, name):
    served = f"{name}=" + shlex.join([*RACEWAY, "bot", "serve", name])
    flags = ("--rules", rules, "--no-time-limit")
    assert user.play(served, "random", *flags) == user.play(name, "random", *flags)


def test_serve_answers_what_it_does_not_know_and_names_a_bad_line(user):
    lines = '{"type":"later"}\n{"type":"later","id":5}\n'
    assert user.run("bot", "serve", "greedy", input=lines).stdout == '{"id":5}\n'
    assert "line 3" in user.run("bot", "serve", "greedy", input=lines + "oops\n", status=2).stderr
