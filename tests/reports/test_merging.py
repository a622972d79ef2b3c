"""What rating drops, mixes or anchors, and how it says so."""

import csv
import io
import json
import sqlite3
from contextlib import closing
from itertools import permutations
from pathlib import Path

import pytest

import raceway_cli as raceway
from raceway_cli.reporter import Collector, reporting
from raceway_cli.reports.merging import read_standings
from tests.user import bots

CASES = Path(__file__).parent / "cases"
WIN = {"bots": ["a", "b"], "ranks": [1, 2]}
LOSS = {"bots": ["a", "b"], "ranks": [2, 1]}
NEWCOMER = [WIN, LOSS] * 500 + [game | {"bots": ["a", "new"]} for game in (WIN, LOSS)]


def lines(user, name, games):
    return user.write(name, "".join(json.dumps(game) + "\n" for game in games))


def tournament(user, out, **options):
    options = {"bots": ["greedy", "random"], "deals": 3, "seed": 1, "workers": 1} | options
    return raceway.run_tournament(out=user.folder / out, home=user.folder / "home", **options)


@pytest.mark.parametrize("step", [1, -1])
def test_games_that_only_share_a_seed_all_count(user, step, alerts):
    text = "\n".join((CASES / "repeated-seeds.jsonl").read_text().splitlines()[::step])
    standings = read_standings([user.write("lines", text)])
    board = standings.leaderboard
    assert (board.games, board.deals, alerts) == (20, 4, [])
    assert (board.standings[0].bot, board.standings[0].win_share) == ("a", 0.6)


@pytest.mark.parametrize(
    ("inputs", "kept"),
    [
        ([[WIN], [WIN]], 2),
        ([[WIN | {"id": 1}] * 2, [WIN | {"id": 1}]], 1),
        ([[WIN | {"id": 1}, LOSS | {"id": 1}, WIN | {"id": 2}]], 3),
        ([[WIN | {"id": 1}, WIN | {"id": 1, "faults": [{"seat": 1}]}]], 2),
        ([[WIN | {"seed": 1}], [LOSS | {"seed": 1}]], 2),
        ([[WIN | {"seed": 1}] * 3, [WIN | {"seed": "1"}] * 2, [WIN | {"seed": 1}]], 3),
        ([[WIN | {"seed": 1, "id": 1}], [WIN | {"seed": 1, "id": 1}, WIN | {"seed": 1}]], 2),
    ],
)
def test_repeats_are_the_same_in_any_order_of_inputs(user, inputs, kept):
    files = [lines(user, str(number), games) for number, games in enumerate(inputs)]
    for paths in permutations(files):
        with reporting(told := Collector()):
            assert read_standings(paths).leaderboard.games == kept
        assert bool(told.alerts) == (kept < sum(map(len, inputs)))


def test_stderr_counts_the_repeats(user):
    tournament(user, "r.db")
    user.write("twice", user.run("games", "r.db").stdout * 2)
    done = user.run("leaderboard", "r.db", "twice", "./r.db")
    assert done.stdout.startswith("6 games\n")
    assert "twice: dropped 12 games already read" in done.stderr
    assert "r.db is named 2 times" in done.stderr


def test_incomplete_deals_and_unmeasured_luck_are_counted(user, alerts):
    path = tournament(user, "r.db")
    with closing(sqlite3.connect(path)) as db, db:
        db.execute("DELETE FROM games WHERE deal = 2 AND bots = 'greedy,random'")
    with pytest.warns(UserWarning, match="dropped 1 game in incomplete deals"):
        assert raceway.rate(path).games == 4
    # As when a running tournament stores games just after the measuring.
    read_standings([path], with_luck=lambda results: results)
    assert f"{path}: dropped 4 games stored since luck was measured." in alerts


def test_games_under_other_conditions_are_rated_with_a_warning(user, alerts):
    first = tournament(user, "a.db")
    other = tournament(user, "b.db", seed=2, limits=raceway.Limits(move_ms=5))
    read_standings([first, other, lines(user, "lines", [WIN])])
    unknown, limits = alerts
    assert "1 game with no `setup`" in unknown
    assert "differ in limits" in limits


def test_the_gap_between_two_tiers_is_marked(user):
    assert all(row.sweep for row in raceway.rate(CASES / "two-tiers.jsonl").standings)
    assert "along with others" in user.run("leaderboard", CASES / "two-tiers.jsonl").stdout


def test_a_stray_period_in_a_name_gets_a_warning():
    with pytest.warns(UserWarning, match="spelt alike"):
        raceway.rate([WIN, WIN | {"bots": ["a.", "b"]}])


def test_names_that_differ_in_case_are_two_bots_with_a_warning(user):
    games = [WIN | {"bots": [name, "bob"]} for name in ("Ada", "ada")]
    assert "'Ada' and 'ada'" in user.run("leaderboard", lines(user, "lines", games)).stderr
    for results in games, user.folder / "lines":
        with pytest.warns(UserWarning, match="'Ada' and 'ada'"):
            assert len(raceway.rate(results).standings) == 3


@pytest.mark.parametrize(
    ("game", "cause"),
    [
        (WIN | {"ranks": [0, 1]}, "ranks count from 1.*add 1"),
        ({"players": ["a", "b"], "ranks": [1, 2]}, "`bots` is missing.*called 'players'"),
        ({"bots": ["a", "b"], "scores": [9, 2]}, "`ranks` is missing.*called 'scores'"),
        (WIN | {"ranks": [1.5, 1.5]}, "`ranks` must be a list of places"),
        (WIN | {"bots": "a,b"}, "`bots` must be a list"),
        (WIN | {"seed": 0.5}, "`seed` must be text or a whole number"),
        ([WIN], "not an object"),
    ],
)
def test_a_game_in_another_form_gets_a_sentence(user, game, cause):
    for results in lines(user, "lines", [game]), [game]:
        with pytest.raises(raceway.BadInput, match=cause):
            raceway.rate(results)


@pytest.mark.parametrize("format", ["table", "markdown", "latex", "html", "csv", "json"])
def test_a_vague_bot_points_to_the_anchor_which_every_format_shows(user, format):
    command = ("leaderboard", lines(user, "lines", NEWCOMER), "--format", format)
    plain, anchored = user.run(*command), user.run(*command, "--anchor", "b=1500")
    assert "how far the others are from new" in plain.stdout + plain.stderr
    assert "how far the others" not in anchored.stdout + anchored.stderr
    if format == "json":
        assert json.loads(anchored.stdout)["anchor"] == "b"
    elif format == "csv":
        rows = {row["bot"]: row for row in csv.DictReader(io.StringIO(anchored.stdout))}
        assert (rows["b"]["elo"], rows["b"]["error"]) == ("1500.0", "0.0")
    else:
        assert "+1500.0" in anchored.stdout
        assert "counted from b, whose rating is fixed" in anchored.stdout


def test_a_tournament_checks_its_anchor_before_it_plays(user):
    command = ("tournament", *bots("greedy", "random"), "--deals", 3, "--out", "r.db", "--anchor")
    assert "did you mean 'random'" in user.run(*command, "randm", status=2).stderr
    assert not (user.folder / "r.db").exists()
    assert user.json(*command, "random=-5", "--format", "json")["standings"][1]["elo"] == -5


def test_anchors_in_the_api():
    assert raceway.rate([WIN | {"bots": ["k=v", "b"]}], anchor="k=v").standings[0].elo == 0
    for wrong, cause in ("a=nan", "not a rating"), ("a=high", "no bot 'a=high'"), ("", "no bot"):
        with pytest.raises(raceway.BadInput, match=cause):
            raceway.rate([WIN], anchor=wrong)
