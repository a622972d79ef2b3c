"""What a verdict or a table claims is true, and says what it is about."""

import csv
import re

import pytest

import raceway_cli as raceway
from tests.user import bots, unruly

QUICK = "--raw", "--seed", 1, "--workers", 1, "--out", "r.db"


@pytest.mark.parametrize(
    "sides", ["{flaky} random", "greedy {flaky} --players 3", "greedy random --against {flaky}"]
)
def test_a_forfeit_by_any_bot_stops_a_comparison_until_it_is_allowed(user, sides):
    flaky = user.unruly_folder("flaky", "raise", "--turn", 12)
    words = "compare", *sides.format(flaky=flaky).split(), *QUICK, "--max-deals", 12, "--elo1", 1
    done = user.run(*words, status=1)
    assert done.stdout == "" and "no verdict, since flaky forfeited" in done.stderr
    command = re.search(r"To reproduce the fault: (.*)", done.stderr)[1]
    assert "no idea what to do" in user.shell(f"{command} --earlier 20").stderr
    games = user.games()
    done = user.shell(f"raceway {' '.join(map(str, words))} --max-faults 1000")
    assert done.returncode in (0, 3, 4) and re.search(r"flaky forfeited \d+ game", done.stdout)
    assert user.games()[: len(games)] == games


def test_from_python_too():
    with pytest.warns(UserWarning), pytest.raises(raceway.RacewayError, match="raceway bot debug"):
        raceway.compare("greedy", unruly("raise"), adjust_luck=False, workers=1)


def test_a_small_lead_is_called_a_lead(user):
    flags = "--rules", "rolling-raceway", "--elo0", 20, "--elo1", 40, "--seed", 1, "--workers", 1
    verdict, rules, *_ = user.run("compare", "expert", "greedy", *flags, status=3).stdout.split(
        "\n"
    )
    assert verdict == "expert leads greedy, but is not stronger by 40 Elo."
    assert rules == "  Rules: rolling-raceway on speedway, at 2 seats"


def test_every_format_of_a_leaderboard_names_its_rules(user):
    flags = "--rules", "monza-pro", "--set", "dice=5", "--deals", 1, "--out", "r.db"
    user.run("tournament", *bots("greedy", "random"), *flags)
    for format in ("table", "markdown", "latex", "html", "csv", "json"):
        printed = user.run("leaderboard", "r.db", "--format", format).stdout
        assert "monza-pro on grand-prix with dice=5" in printed


def test_so_do_a_season_a_changed_board_and_json_lines(user):
    board = user.run("rules", "show", "speedway").stdout
    user.write("speedway.yaml", re.sub(r"\bblank\b(?=,)", "back", board, count=1))
    races = "[{name: A}, {name: B, rules: rolling-raceway, board: ./speedway.yaml, players: 3}]"
    user.write("s.yaml", f"bots: [greedy, random, r=random]\ndeals: 1\nraces: {races}")
    expected = "A: monza on oval, at 2 seats; B: rolling-raceway on a changed speedway, at 3 seats"
    assert expected in user.run("tournament", "s.yaml", "--out", "s").stdout
    for race, words in ("a", "Rules: monza on oval."), ("b", "Rules: the set-up "):
        lines = user.run("games", f"s/race-{race}.db").stdout
        assert words in user.run("leaderboard", "-", input=lines).stdout


def test_marks_with_luck_taken_out_have_it_out_of_the_share_too(user):
    user.run("tournament", *bots("greedy", "expert"), "--deals", 20, "--seed", 1, "--out", "r.db")
    top = user.json("leaderboard", "r.db", "--adjust-luck", "--format", "json")["standings"][0]
    marks = next(csv.DictReader(user.run("marks", "r.db", "--adjust-luck").stdout.splitlines()))
    assert float(marks["win_share"]) == top["adjusted_win_share"] != top["win_share"]
