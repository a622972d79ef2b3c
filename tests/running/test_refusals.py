"""A command that is refused says why, and changes nothing."""

import json
import sqlite3
from contextlib import closing

import pytest

import raceway_cli as raceway
from tests.user import bots

SEASON = """
bots: [./ada, greedy]
deals: 1
races:
  - {name: Oval}
  - {name: Hairpin, set: {dice: 5}, secret: true}
"""
NIGHT = "tournament", "season.yaml", "--out", "season", "--workers", 1
PAIR = bots("greedy", "random")
DEEP = '{"more":' + "[" * 100_000 + "]" * 100_000 + "}"


@pytest.fixture
def season(user):
    user.unruly_folder("ada")
    user.write("season.yaml", SEASON)
    user.run(*NIGHT)


def change(user, results, statement):
    with closing(sqlite3.connect(user.folder / results)) as db, db:
        db.execute(statement)


@pytest.mark.usefixtures("season")
@pytest.mark.parametrize(
    ("edits", "status", "cause"),
    [
        ({"dice: 5": "dice: 4"}, 2, "another set-up"),
        (
            {
                "greedy]": "greedy, perfect]",
                "- {name: Oval}": "- {name: Oval}\n  - {name: P, rules: monza-pro}",
            },
            2,
            "perfect",
        ),
        ({"./ada": "./ada, ./nobody"}, 1, "nobody"),
    ],
)
def test_a_season_that_is_refused_stays_as_it_was(user, edits, status, cause):
    text = SEASON.replace("secret: true", "weight: 3").replace("deals: 1", "deals: 2")
    for old, new in edits.items():
        text = text.replace(old, new)
    user.write("season.yaml", text)
    assert cause in user.refused(*NIGHT, status=status)


@pytest.mark.usefixtures("season")
def test_a_changed_bot_does_not_make_a_secret_race_public(user):
    user.write("season.yaml", SEASON.replace("secret: true", "secret: false"))
    user.write("ada/more.py", "")
    assert "has since changed" in user.refused(*NIGHT)


@pytest.mark.parametrize("races", ["", "races: [{name: A}]"])
def test_a_first_run_that_is_refused_leaves_nothing(user, races):
    user.write("cup.yaml", f"bots: [greedy, random]\n{races}")
    command = "tournament", "cup.yaml", "--out", "new/results"
    assert "no bot 'nobody'" in user.refused(*command, "--replay-bot", "nobody")


def test_what_the_leaderboard_would_refuse_is_refused_before_the_games(user):
    command = "tournament", *PAIR, "--out", "r.db"
    user.run(*command, "--deals", 1)
    user.write("empty.weights", "")
    assert "--anchor" in user.refused(*command, "--anchor", "nobody")
    assert "not a whole file" in user.refused(
        *command, "--adjust-luck", "--weights", "empty.weights"
    )
    for words in (
        command,
        ("leaderboard", "r.db"),
        ("replay", "r.db", "--game", "1:greedy,random"),
        ("compare", "greedy", "random", "--raw"),
        ("games", "r.db"),
    ):
        assert "nothing.weights: no such file" in user.refused(
            *words, "--weights", "nothing.weights"
        )
        assert "the path of the weights is empty" in user.refused(*words, "--weights", "")


@pytest.mark.parametrize(
    "words",
    [
        "play --rules monza --rules monza-pro",
        "play --seed=1 --seed 2",
        "play --sandbox --no-sandbox",
        "play --set dice=5 --set Dice=6",
        "board show oval --svg a.svg --svg b.svg",
        "--home a --home b play",
    ],
)
def test_a_flag_of_one_value_cannot_be_given_twice(user, words):
    complaint = user.refused(*words.split())
    assert "is given 2 times" in complaint or "is set twice" in complaint


@pytest.mark.usefixtures("season")
def test_marks_and_a_final_wait_for_every_race(user):
    user.write("final.yaml", "rules: monza\nbots: [{top: 1, of: season}, greedy]")
    change(user, "season/race-hairpin.db", "DELETE FROM games WHERE bots = 'ada,greedy'")
    user.run("marks", "season")
    for words in ("marks", "season", "--reveal"), ("tournament", "final.yaml"):
        assert "the race Hairpin lacks 1 of its 2 games" in user.refused(*words)
    (user.folder / "season/race-oval.db").unlink()
    assert "the race Oval has not begun" in user.refused("marks", "season")
    user.run(*NIGHT)
    user.run("marks", "season", "--reveal")


@pytest.mark.parametrize("schedule", ["round-robin", "gauntlet", "sample"])
def test_marks_go_by_what_the_latest_run_was_to_play(user, schedule):
    def run(deals, *names):
        field = bots(*(f"{name}=random" for name in names))
        user.run("tournament", *field, "--schedule", schedule, "--deals", deals, "--out", "r.db")

    run(2, "z", "a", "b", "c")
    run(5, "z", "a", "b", "d", "e")
    user.run("marks", "r.db")
    change(user, "r.db", "DELETE FROM games WHERE deal = 5")
    assert "r.db lacks" in user.refused("marks", "r.db")
    run(4, "z", "a", "b", "d", "e")
    user.run("marks", "r.db")


def test_every_stored_game_is_verified_and_no_game_is_no_proof(user):
    user.run("tournament", *PAIR, "--deals", 1, "--seed", "s", "--out", "r.db")
    change(user, "r.db", "DELETE FROM games WHERE bots = 'greedy,random'")
    assert "in 1 game " in user.run("replay", "r.db", "--verify").stdout
    change(user, "r.db", "UPDATE games SET rounds = rounds + 1")
    assert "does not hold" in user.refused("replay", "r.db", "--verify", status=1)
    change(user, "r.db", "DELETE FROM games")
    user.run("site", "r.db", "--out", "public")
    for words in ("replay r.db --verify", "verify r.db --seed s", "verify public --seed s"):
        assert "nothing to verify" in user.refused(*words.split(), status=1)


@pytest.mark.parametrize("file", ["site.json", "season.json"])
def test_json_that_is_nested_deeply_gets_a_short_refusal(user, file):
    user.write(f"folder/{file}", DEEP)
    assert f"{file}: the" in user.refused("verify", "folder", "--seed", 1)


def test_so_does_a_state_that_is_nested_deeply():
    state = []
    for _ in range(100_000):
        state = [state]
    with pytest.raises(raceway.BadInput, match="nested too deeply"):
        raceway.load_rules().position({"seat": 0, "decision": "move", "state": {"cars": state}})


@pytest.mark.parametrize("files", ["a\0/*", "*/" * 3000], ids=["NUL", "deep"])
def test_so_does_an_absurd_pattern(user, files):
    user.write("roster.csv", f"id,name,files\n1,Al,{files}")
    for text, where in (
        ("roster: roster.csv", "roster.csv:2"),
        (json.dumps({"bots": [files]}), "cup"),
    ):
        user.write("cup.yaml", text)
        complaint = user.refused("tournament", "cup.yaml")
        assert where in complaint and len(complaint) < 300


def test_a_gauntlet_after_a_round_robin_is_finished(user):
    user.run("tournament", *bots("a=random", "b=random", "z=random"), "--deals", 1, "--out", "r.db")
    field = bots("z=random", "a=random", "b=random")
    user.run("tournament", *field, "--schedule", "gauntlet", "--deals", 3, "--out", "r.db")
    user.run("marks", "r.db")
