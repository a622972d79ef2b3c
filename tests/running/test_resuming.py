import json
import sqlite3
from contextlib import closing

import pytest

from tests.user import bots, unruly

PAIR = bots("greedy", "random")


def games_begun(user):
    return (user.folder / "seen.log").read_text().count(r"\"type\":\"start\"")


@pytest.mark.parametrize("schedule", ["round-robin", "gauntlet"])
def test_more_deals_and_a_new_bot_play_only_what_is_lacking(user, schedule):
    field = (*bots(unruly("--log", "seen.log"), "greedy"), "--schedule", schedule)
    user.run("tournament", *field, "--deals", 3, "--seed", 5, "--out", "r.db")
    user.run("tournament", *field, "--deals", 3, "--out", "r.db")
    assert games_begun(user) == 6
    user.run("tournament", *field, "--bot", "random", "--deals", 5, "--out", "r.db")
    assert games_begun(user) == 20
    user.run(
        "tournament", *field, "--bot", "random", "--deals", 5, "--seed", 5, "--out", "whole.db"
    )
    assert user.games() == user.games("whole.db")


def test_a_new_bot_in_a_sample_adds_only_its_own_games(user):
    command = (
        "tournament",
        *bots(*["random"] * 6),
        "--schedule",
        "sample",
        "--deals",
        4,
        "--out",
        "r.db",
    )
    user.run(*command)
    before = user.games()
    user.run(*command, "--bot", "greedy")
    assert [game for game in user.games() if "greedy" not in game["bots"]] == before
    assert len(user.games("r.db", "--bot", "greedy")) == 8


def test_fewer_deals_or_bots_drop_nothing(user):
    user.run("tournament", *PAIR, "--bot", "random", "--deals", 4, "--out", "r.db")
    assert (
        user.json("tournament", *PAIR, "--deals", 1, "--out", "r.db", "--format", "json")["games"]
        == 24
    )


@pytest.mark.parametrize(
    ("change", "named"),
    [
        (("--set", "bonus_move=true"), "rules.bonus_move was false and is now true"),
        (("--board", "grand-prix"), 'board.name was "oval"'),
        (("--seed", "other"), "seed"),
        (("--move-ms", 5), "limits.move_ms was 1000 and is now 5"),
        (("--players", 3), "players was 2 and is now 3"),
    ],
)
def test_another_setup_is_refused_by_name(user, change, named):
    command = ("tournament", *PAIR, "--bot", "random", "--out", "r.db")
    user.run(*command, "--deals", 1, "--seed", "first")
    assert named in user.run(*command, "--deals", 2, *change, status=2).stderr
    assert user.stored() == 6


def test_a_changed_bot_is_refused_until_its_games_are_replayed(user):
    command = (
        "tournament",
        *PAIR,
        "--bot",
        user.unruly_folder("ada"),
        "--deals",
        2,
        "--out",
        "r.db",
    )
    user.run(*command, "--seed", 1)
    with closing(sqlite3.connect(user.folder / "r.db")) as db, db:
        db.execute("""UPDATE games SET info = '{"0":"kept"}'""")
    user.write("ada/notes.log", "a bot may keep notes")
    user.run(*command)

    source = user.folder / "ada/bot.py"
    source.write_text(source.read_text().replace('"move": 0', '"move": 1'))
    refusal = user.run(*command, status=2).stderr
    assert "ada (bot.py)" in refusal
    assert "--replay-bot ada" in refusal
    assert user.stored() == 12

    user.run(*command, "--replay-bot", "ada")
    user.run(*command[:-1], "fresh.db", "--seed", 1)
    renamed = [game | {"id": game["id"].replace("ada@2", "ada")} for game in user.games()]
    assert renamed == user.games("fresh.db") != user.games()
    with closing(sqlite3.connect(user.folder / "r.db")) as db:
        kept = db.execute("SELECT names, info FROM games WHERE info IS NOT NULL").fetchall()
    assert [json.loads(info) for _, info in kept] == [{"0": "kept"}] * 12
    assert {names for names, _ in kept} == {"ada,greedy", "ada,random", "greedy,random"}


def test_replaying_a_bot_that_is_now_broken_drops_nothing(user):
    command = (
        "tournament",
        *bots(user.unruly_folder("ada"), "greedy"),
        "--deals",
        2,
        "--out",
        "r.db",
    )
    user.run(*command)
    user.write("ada/bot.py", "syntax error")
    user.run(*command, "--replay-bot", "ada", status=1)
    assert user.stored() == 4


def test_a_file_that_is_not_ours_is_left_alone(user):
    notes = user.write("notes.txt", "mine")
    with closing(sqlite3.connect(user.folder / "other.db")) as db:
        db.execute("CREATE TABLE mine (x)")
    other = (user.folder / "other.db").read_bytes()
    for name in ("notes.txt", "other.db", "."):
        assert "not a results file" in user.run("tournament", *PAIR, "--out", name, status=2).stderr
    assert (notes.read_text(), (user.folder / "other.db").read_bytes()) == ("mine", other)


def test_bots_that_leave_a_sample_take_no_seats_and_may_return(user):
    flags = ("--schedule", "sample", "--out", "r.db")
    field = [f"{name}=random" for name in "abcd"]
    user.run("tournament", *bots(*field), *flags, "--deals", 1)
    user.run("tournament", *bots(*field[:2]), *flags, "--deals", 10)
    assert len(user.games("r.db", "--bot", "a")) == 20
    for _ in range(2):
        user.run("tournament", *bots(*field), *flags, "--deals", 10)
        assert len(user.games("r.db", "--bot", "c")) == 20
        assert user.stored() == 2 * (2 + 9 * 3)


def test_games_of_another_schedule_are_not_counted_as_progress(user):
    command = ("tournament", *bots(*["random"] * 4), "--deals", 3, "--out", "r.db")
    user.run(*command)
    assert "; 12 are already stored" in user.run(*command, "--schedule", "sample").stderr


def test_a_board_that_is_only_numbered_anew_resumes(user):
    command = ("tournament", *PAIR, "--board", "b.yaml", "--out", "r.db", "--deals")
    user.write("b.yaml", "squares: [blank, attack, blank]\n")
    user.run(*command, 1)
    user.write("b.yaml", "squares: [blank, attack, blank]\ncount_from: 0\n")
    user.run(*command, 2)
    assert user.stored() == 4
