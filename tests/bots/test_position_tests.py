"""From recorded games to lines, and from lines to a test of a bot."""

import json

import pytest

import raceway_cli as raceway
from tests.test_schemas import validator
from tests.user import bots, unruly

CARS = [{"space": 0, "progress": 0, "tiles": [], "rerolls": 0}] * 2
DICE = ["red", "blue", "green", "yellow", "purple", "white"]
STATE = {"round": 1, "turn": 0, "dice": DICE, "used": 0, "cars": CARS}
TURN = {"seat": 0, "decision": "move", "state": STATE}


def write_lines(user, *lines):
    user.write("p.jsonl", "".join(json.dumps(line) + "\n" for line in lines))


@pytest.mark.parametrize("rules", ["monza-pro", "rolling-raceway"])
def test_a_line_holds_the_turn_as_sent_with_the_move_and_the_result(user, rules):
    field = bots(unruly("--log", "seen.log"), "random")
    flags = ("--rules", rules, "--deals", 1, "--seed", 1, "--no-time-limit", "--out", "r.db")
    user.run("tournament", *field, *flags)
    games, lines = user.games(), user.games("r.db", "--decisions")
    assert [(line["game"], line["ranks"]) for line in lines] == [
        (game["id"], game["ranks"]) for game in games for _ in range(game["decisions"])
    ]
    own = user.games("r.db", "--decisions", "--bot", "unruly")
    log = map(json.loads, (user.folder / "seen.log").read_text().splitlines())
    sent = [json.loads(entry["line"]) for entry in log if '"type":"turn"' in entry.get("line", "")]
    assert sorted(json.dumps(line["turn"]) for line in own) == sorted(map(json.dumps, sent))
    assert {line["move"] for line in own} == {0}
    assert "values" not in own[0]
    validator("decisions").validate(own[0])

    write_lines(user, *own)
    assert "with no `best`" in user.run("bot", "test", "random", "p.jsonl").stdout


def test_a_bot_fails_just_the_lines_where_it_gave_chance_away(user):
    flags = ("--rules", "rolling-raceway", "--deals", 2, "--seed", 1, "--out", "r.db")
    user.run("tournament", *bots(unruly(), "expert"), *flags)
    lines = user.games("r.db", "--decisions", "--values")
    for line in lines:
        assert len(line["values"]) == len(line["turn"]["legal"])
        assert line["values"][line["best"][0]] == max(line["values"])
    write_lines(user, *lines)
    validator("position").validate(lines[0])
    assert user.json("bot", "test", "master", "p.jsonl", "--json")["failures"] == []
    report = user.json("bot", "test", unruly(), "p.jsonl", "--json", status=1)
    missed = [number for number, line in enumerate(lines, 1) if 0 not in line["best"]]
    assert [failure["line"] for failure in report["failures"]] == missed
    validator("bot-test").validate(report)


def test_the_worst_decisions_are_shown_and_become_tests(user):
    user.run("tournament", *bots("greedy", "random"), "--deals", 5, "--seed", 1, "--out", "r.db")
    worst = user.json("analyze", "r.db", "--bot", "greedy", "--json")["worst"]
    lines = [each["mistake"]["line"] for each in worst]
    everything = user.games("r.db", "--values")
    assert all(line in everything for line in lines)
    text = user.run("analyze", "r.db", "--bot", "greedy").stdout
    state = lines[0]["turn"]["state"]
    assert f"dice:   {' '.join(state['dice'])}\n" in text
    assert f"seat 1: {lines[0]['bots'][1]}, space {state['cars'][1]['space']}, " in text

    write_lines(user, *lines)
    assert "greedy passed 0 of" in user.run("bot", "test", "greedy", "p.jsonl", status=1).stdout
    user.run("bot", "test", "perfect", "p.jsonl")


def test_positions_written_by_hand(user):
    legal = raceway.load_rules().position(TURN).legal
    furthest = {"to": legal[0].to, "path": legal[0].path}
    write_lines(
        user, {"turn": TURN, "best": [furthest]}, {"turn": TURN, "best": [1], "note": "hang back"}
    )
    told = user.run("bot", "test", unruly(), "p.jsonl", status=1).stdout
    assert told.startswith("p.jsonl:2: hang back\n")
    assert "passed 1 of 2 positions" in told

    report = user.json("bot", "test", unruly("raise", "--turn", 2), "p.jsonl", "--json", status=1)
    (failure,) = report["failures"]
    assert (failure["line"], failure["move"]) == (2, None)
    assert "no idea what to do" in failure["played"]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ({"turn": TURN, "bset": [0]}, "did you mean 'best'"),
        (TURN, "it belongs in `turn`"),
        ({"turn": TURN, "best": []}, "`best` must not be empty"),
        ({"turn": TURN, "best": [999]}, "best: "),
        ({"turn": TURN, "setup": "0123"}, "--rules"),
        ({"turn": TURN | {"legal": [{}]}}, "`legal` is not what the rules give"),
        ({"turn": TURN | {"state": STATE | {"dice": ["red"]}}}, "6 dice, not 1"),
    ],
)
def test_a_bad_line_is_refused_with_its_number(user, line, cause):
    write_lines(user, {"turn": TURN}, line)
    told = user.run("bot", "test", "greedy", "p.jsonl", status=2).stderr
    assert "p.jsonl:2: " in told
    assert cause in told
