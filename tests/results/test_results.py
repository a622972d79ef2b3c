"""Reading results: old files, merged files, and lines from elsewhere."""

import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path
from random import Random

import pytest

import raceway_cli as raceway
from tests.user import bots, need_sandbox, unruly

STORED = Path(__file__).parent / "stored"
PAIR = bots("greedy", "random")
LINES = '{"bots":["a","b"],"ranks":[1,2]}\n{"bots":["b","é"],"ranks":[1,2]}\n' * 3


def rated(user, *files):
    board = user.json("leaderboard", *files, "--format", "json")
    del board["commitments"]  # JSON lines have none
    return board


def test_a_format_1_file_opens_whole_and_resumes(user):
    shutil.copy(STORED / "format-1.db", user.folder / "r.db")
    assert user.run("games", "r.db").stdout == (STORED / "format-1.jsonl").read_text()
    assert "18 games" in user.run("replay", "r.db", "--verify").stdout
    assert "stderr | giving up" in user.run("replay", "r.db", "--game", "1:quitter,greedy").stdout
    assert rated(user, "r.db") == rated(user, STORED / "format-1.jsonl")
    user.run("tournament", *PAIR, "--rules", "rolling-raceway", "--deals", 4, "--out", "r.db")
    assert user.stored() == 20


def test_a_newer_format_is_refused(user):
    shutil.copy(STORED / "format-1.db", user.folder / "r.db")
    with closing(sqlite3.connect(user.folder / "r.db")) as db:
        db.execute("PRAGMA user_version = 4")
    for command in (["games"], ["leaderboard"], ["tournament", *PAIR, "--out"]):
        assert "upgrade raceway" in user.run(*command, "r.db", status=2).stderr


def test_a_damaged_file_is_named(user):
    user.write("r.db", (STORED / "format-1.db").read_bytes()[:5000])
    assert "r.db: the results file is damaged" in user.run("games", "r.db", status=2).stderr


def test_results_are_read_and_adjusted_in_a_read_only_folder(user):
    need_sandbox()
    user.run("tournament", *bots("greedy", "expert"), "--deals", 5, "--out", "kept/r.db")
    kept = str(user.folder / "kept")
    read_only = ("bwrap", "--dev-bind", "/", "/", "--ro-bind", kept, kept)
    command = ("leaderboard", "kept/r.db", "--adjust-luck")
    first = user.run(*command, before=read_only)
    assert "read-only" in first.stderr
    assert first.stdout == user.run(*command).stdout


def test_luck_is_kept_and_the_actual_share_stays_beside_it(user):
    user.run("tournament", *bots("greedy", "perfect"), "--deals", 200, "--seed", 1, "--out", "r.db")
    games, raw = user.games(), rated(user, "r.db")["standings"][0]
    adjusted = rated(user, "r.db", "--adjust-luck")["standings"][0]
    assert user.stored(figure="count(luck)") == 400
    assert adjusted["win_share"] == raw["win_share"]
    assert adjusted["error"] < raw["error"] / 2
    assert rated(user, "r.db", "--adjust-luck", "--workers", 1)["standings"][0] == adjusted
    assert user.games() == games


def test_merging_drops_repeats(user):
    field = bots(unruly("only", "move"), "greedy", "random")
    for out, seed, deals in (("a.db", 1, 3), ("b.db", 1, 5), ("c.db", 2, 2)):
        user.run("tournament", *field, "--seed", seed, "--deals", deals, "--out", out)
    user.write("a.jsonl", user.run("games", "a.db").stdout)
    assert rated(user, "a.db", "a.jsonl", "b.db") == rated(user, "b.db")
    assert rated(user, "b.db", "c.db")["games"] == 42
    assert "20 illegal" in user.run("leaderboard", "a.db", "a.jsonl", "b.db").stdout


def test_merging_refuses_other_setups_and_other_bots(user):
    user.run("tournament", *PAIR, "--deals", 1, "--out", "a.db")
    user.run("tournament", *PAIR, "--deals", 1, "--out", "b.db", "--set", "dice=5")
    user.run("tournament", *bots("greedy", "random=greedy"), "--deals", 1, "--out", "c.db")
    user.write("b.jsonl", user.run("games", "b.db").stdout)
    assert (
        "b.jsonl:1 has another setup" in user.run("leaderboard", "a.db", "b.jsonl", status=2).stderr
    )
    assert "another setup" in user.run("leaderboard", "a.db", "b.db", status=2).stderr
    assert "under the name random" in user.run("leaderboard", "a.db", "c.db", status=2).stderr


def test_lines_come_through_a_pipe(user):
    assert user.json("leaderboard", "-", "--format", "json", input=LINES)["games"] == 6


@pytest.mark.parametrize(
    "saved",
    [
        LINES.replace("\n", " \r\n\r\n").encode("utf-8-sig"),
        LINES.encode("utf-16"),
        LINES.strip().replace("[1,2]", '[1.0, "2"]').replace("{", '{"note":[],"faults":null,'),
        LINES.replace('"bots"', '"Bots"').replace('"ranks"', '"RANKS"'),
        LINES.replace("é", "e\u0301 ", 1).replace("{", '{"time":NaN,', 1),
    ],
    ids=["BOM, CRLF and blank lines", "UTF-16", "another program", "capitals", "a Mac's accent"],
)
def test_lines_as_people_save_them(user, saved):
    assert raceway.rate(user.write("saved", saved)) == raceway.rate(user.write("clean", LINES))


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ('{"bots":["a","b"],"rank":[1,2]}', "ranks"),
        ('{"bots":["a","b"],"ranks":[1]}', "2 bots, but 1 ranks"),
        ('{"bots":["a","b"],"ranks":[0,1]}', "count from 1"),
        ('{"bots":["a","b"],"ranks":[2,3]}', "no bot has rank 1"),
        ('{"bots":["a","b"],"ranks":[1,2],"ranks":[2,1]}', "twice"),
        ('{"bots":["a","b"],"ranks":[1,2],"faults":[{"seat":2}]}', "seat"),
        ('{"bots":["a","b"],"ran', "it is cut short"),
        ("x" * (1 << 21), "limit of 1 MiB"),
    ],
    ids=range(8),
)
def test_a_bad_line_is_named(user, line, cause):
    with pytest.raises(raceway.BadInput, match=f"lines:7: .*{cause}"):
        raceway.rate(user.write("lines", LINES + line))


def test_damaged_lines_are_rated_or_refused(user):
    random, seen = Random(1), set()
    line = json.dumps({"seed": "1", "bots": ["a", "b"], "ranks": [1, 2], "faults": [{"seat": 1}]})
    for _ in range(1500):
        at = random.randrange(len(line))
        piece = random.choice(
            ['"', "[" * 3000, "-", "1e999", "null", "\\ud800", "9" * 30, "", "\0"]
        )
        try:
            seen.add(raceway.rate(user.write("lines", line[:at] + piece + line[at + 1 :])).games)
        except raceway.BadInput:
            seen.add("refused")
    assert seen == {1, "refused"}


def test_stats_agree_with_the_games(user):
    flags = (
        "--rules",
        "rolling-raceway",
        "--players",
        3,
        "--deals",
        40,
        "--seed",
        1,
        "--out",
        "r.db",
    )
    user.run("tournament", *bots("greedy", "random", "random"), *flags)
    stats, games = user.json("stats", "r.db", "--json"), user.games()
    setup = raceway.load_rules("rolling-raceway")
    starters = [setup.new_game(3, game["seed"]).state.first for game in games]

    def share(seats):
        return pytest.approx(sum(g["ranks"][s] == 1 for g, s in zip(games, seats)) / 240, abs=1e-6)  # noqa: B905

    assert [seat["win_share"] for seat in stats["wins_by_seat"]] == [
        share([s] * 240) for s in range(3)
    ]
    assert stats["wins_by_turn_order"][0]["win_share"] == share(starters)
    errors = [seat["error"] for seat in stats["wins_by_seat"]]
    assert rated(user, "r.db")["seat_errors"] == pytest.approx(errors, abs=2e-6)
    assert stats["rounds"]["longest"] == max(game["rounds"] for game in games)
    on_attack = sum(space["stops"] for space in stats["spaces"] if "attack" in space["label"])
    assert 0 < stats["cards"]["attack drawn"] <= on_attack + 1e-3
    assert "starter" in user.run("stats", "r.db").stdout


def test_no_games_at_all(user):
    assert (
        user.json("tournament", *PAIR, "--deals", 0, "--out", "r.db", "--format", "json")["games"]
        == 0
    )
    assert user.json("stats", "r.db", "--json")["rounds"] is None
    for command in (
        ["leaderboard", "--adjust-luck"],
        ["leaderboard", "--format=html"],
        ["analyze"],
    ):
        assert user.run(*command, "r.db").stdout


@pytest.mark.parametrize(
    "edit", ["ranks = '[1]'", """faults = '[{"seat":7,"kind":"crash","detail":""}]'"""]
)
def test_a_row_that_makes_no_sense_is_damage(user, edit):
    shutil.copy(STORED / "format-1.db", user.folder / "r.db")
    with closing(sqlite3.connect(user.folder / "r.db")) as db, db:
        db.execute(f"UPDATE games SET {edit}")
    for command in ("leaderboard", "stats"):
        assert "damaged" in user.run(command, "r.db", status=2).stderr


def test_excluding_a_bot_is_as_if_it_had_never_entered(user):
    flags = ("--seed", 1, "--deals", 5, "--out")
    user.run("tournament", *PAIR, "--bot", "cheat=greedy", *flags, "all.db")
    user.run("tournament", *PAIR, *flags, "pair.db")
    user.write("all.jsonl", user.run("games", "all.db").stdout)
    for results in ("all.db", "all.jsonl"):
        assert rated(user, results, "--exclude", "cheat") == rated(user, "pair.db")
    assert "'cheat'" in user.run("leaderboard", "all.db", "--exclude", "chet", status=2).stderr
