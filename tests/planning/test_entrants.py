"""An entrant keeps one row from run to run, whatever they hand in."""

import csv
import json
import sqlite3
from contextlib import closing
from hashlib import sha256

import pytest

from raceway_cli.bots.home import Home
from raceway_cli.errors import BadInput
from raceway_cli.planning.read_plan import read_plan
from raceway_cli.players.player import advice_for
from raceway_cli.reports.combining import read_ranking
from raceway_cli.reports.fairness import verify_replay
from raceway_cli.results.reader import open_results
from raceway_cli.views.leaderboard import marks_csv, render
from tests.planning.course import hand_in, run, script, seeds

ROSTER = "id,name,files\n10011,Kim,entries/*_10011_*\n10012,=Ann <b>,entries/*_10012_*\n"


def standings(user):
    return read_ranking([user.folder / "r.db"])


def rated(user):
    return {row.bot: row.games for row in standings(user).leaderboard.standings}


@pytest.fixture
def course(user):
    user.write("roster.csv", ROSTER)
    user.write("cup.yaml", "roster: roster.csv\nbots: [greedy, random]\ndeals: 1")
    hand_in(user, "kim_10011_711_bot.zip", {"bot.py": script()})
    return user


def test_a_resubmission_under_another_file_name_is_the_same_row_on_fresh_dice(course):
    run(course)
    before = seeds(course.folder / "r.db")
    hand_in(course, "kim_10011_801_bot-1.zip", {"bot.py": script(1)}, day=1)
    told = run(course)
    assert "Playing Kim (entrant-2) again" in told
    assert rated(course) == {"Kim": 4, "greedy": 4, "random": 4}

    after = seeds(course.folder / "r.db")
    assert after.keys() == {game.replace("entrant-2", "entrant-2@2") for game in before}
    assert set(after.values()) & set(before.values()) == {before["1:greedy,random"]}
    with open_results(course.folder / "r.db") as results:
        text = f"{results.header.seed}/entrant-2#1,greedy/1"
        assert results.db.execute("PRAGMA user_version").fetchone() == (3,)
    assert after["1:greedy,entrant-2@2"] == sha256(text.encode()).hexdigest()[:32]
    assert "again" not in run(course, redo_changed=True)
    assert seeds(course.folder / "r.db") == after


def test_correcting_a_name_replays_nothing_and_an_id_cannot_change(course):
    run(course)
    before = seeds(course.folder / "r.db")
    course.write("roster.csv", ROSTER.replace("Kim", "Aa Kim") + "9,A,\n")
    assert "6 are already stored" in run(course, redo_changed=True)
    assert seeds(course.folder / "r.db") == before
    assert set(rated(course)) == {"Aa Kim", "greedy", "random"}
    course.write("roster.csv", ROSTER.replace("10011,Kim", "11,Aa Kim"))
    with pytest.raises(BadInput, match="An id cannot change"):
        run(course)


def test_an_entrant_whose_only_entry_is_broken_is_unranked_with_its_reason_in_every_format(course):
    good = (course.folder / "entries/kim_10011_711_bot.zip").rename(course.folder / "good.zip")
    broken = {"bot.yaml": "run: ./bot\nbuild: [python3, -c, \"exit('log of 10011')\"]"}
    latest = hand_in(course, "kim_10011_801_bot.zip", broken, day=1)
    run(course)
    assert rated(course) == {"greedy": 2, "random": 2}
    assert json.loads(render(standings(course), "json"))["unranked"] == [
        {"bot": "=Ann <b>", "reason": "no entry was found"},
        {"bot": "Kim", "reason": "the latest entry is broken: its build failed"},
    ]
    for format in ("table", "markdown", "csv", "json", "latex", "html"):
        text = render(standings(course), format)
        assert "its build failed" in text
        assert "no entry was found" in text.lower()
        assert "10011" not in text.replace(standings(course).commitments[0], "")
    assert "\n    log of 10011" in standings(course).unranked[1].detail

    marks = {row["id"]: row for row in csv.DictReader(marks_csv(standings(course)).splitlines())}
    assert (marks["10012"]["bot"], marks["10012"]["rank"]) == ("'=Ann <b>", "")
    assert marks["10011"]["detail"].startswith("its build")
    excluded = read_ranking([course.folder / "r.db"], exclude=["Kim"])
    assert "10011,Kim,,,,,,,excluded," in marks_csv(excluded)

    good.rename(latest)
    assert "2 are already stored" in run(course)
    assert rated(course)["Kim"] == 4


def test_no_entry_can_rename_another_or_itself(user):
    user.write("cup.yaml", "bots: [entries/*, greedy]\ndeals: 1\nbroken_bots: exclude")

    def enter(folder, name):
        hand_in(user, f"{folder}/bot.py", script())
        hand_in(user, f"{folder}/bot.yaml", f"run: python3 bot.py\nname: {name}")

    enter("bob", "mybot")
    run(user)
    enter("ann", "mybot")
    assert "ann and mybot are identical" in run(user)
    assert rated(user) == {"ann": 4, "mybot": 4, "greedy": 4}
    enter("bob", "ann")
    enter("ann", "champion")
    assert "6 are already stored" in run(user)
    hand_in(user, "bob/bot.yaml", "rnu: x")
    assert "Passing over bob of mybot" in run(user)
    assert rated(user) == {"ann": 4, "mybot": 4, "greedy": 4}


def test_a_resubmission_that_only_adds_weights_is_played_again(course):
    files = {"bot.py": script(), "bot.yaml": "run: python3 bot.py"}
    hand_in(course, "kim_10011_711_bot.zip", files)
    run(course)
    hand_in(course, "kim_10011_711_bot.zip", files | {"weights.json": "[]"})
    assert "on fresh dice. Changed: weights.json" in run(course, redo_changed=True)


def test_a_fault_and_its_game_are_told_under_the_public_name(course):
    hand_in(course, "kim_10011_711_bot.zip", {"bot.py": script("1 // 0")})
    assert "First `crash` fault of Kim (entrant-2), in game" in run(course)
    replay = ("replay", "r.db", "--game", "1:entrant-2,greedy", "--for", "Kim")
    assert "Kim forfeits" in course.run(*replay).stdout
    course.run(*replay, "--html", "game.html", "--save", "game.json")
    assert "Kim v. greedy" in (course.folder / "game.html").read_text("utf-8")
    with open_results(course.folder / "r.db") as results:
        verify_replay(course.folder / "game.json", results.header.seed)


@pytest.mark.parametrize(
    ("bot_file", "reason"),
    [
        ("run: python3 bot.py\nbuild: no-such-compiler", "its build failed"),
        ("run: no-such-interpreter bot.py", "it does not start"),
    ],
)
def test_the_public_reason_names_the_stage_that_failed(course, bot_file, reason):
    hand_in(course, "kim_10011_711_bot.zip", {"bot.py": script(), "bot.yaml": bot_file})
    run(course)
    assert standings(course).unranked[1].reason.endswith(reason)


def test_a_module_that_is_missed_in_mid_game_gets_its_advice(course):
    hand_in(course, "kim_10011_711_bot.zip", {"bot.py": script("__import__('absent')")})
    advice = advice_for("ModuleNotFoundError: No module named 'absent'")
    assert advice
    assert f"\n  {advice}\n" in run(course)


def test_an_entrant_who_leaves_the_roster_is_named_and_gets_no_seat_in_a_final(course, alerts):
    hand_in(course, "ann_10012_712_bot.py", script(-1))
    assert "no longer lists" not in run(course)
    course.write("roster.csv", ROSTER.replace("10011,Kim,entries/*_10011_*\n", ""))
    assert "no longer lists Kim. Their games stay" in run(course)
    assert "Kim" not in rated(course)
    with closing(sqlite3.connect(course.folder / "r.db")) as db, db:  # as it was stored at first
        db.execute("UPDATE tournament SET header = json_remove(header, '$.withdrawn')")

    final = read_plan(course.write("final.yaml", "bots: [{top: 1, of: r.db}]"), Home())
    assert [final.people[bot.name].name for bot in final.bots] == ["=Ann <b>"]
    assert any(warning.startswith("Kim has left the roster") for warning in alerts)
    course.write("final.yaml", "bots: [{top: 2, of: r.db}]")
    with pytest.raises(BadInput, match=r"only 1 bot besides .* those who left the roster"):
        read_plan(course.folder / "final.yaml", Home())

    course.write("roster.csv", ROSTER)
    assert "no longer lists" not in run(course)
    assert len(read_plan(course.folder / "final.yaml", Home()).bots) == 2


def test_analyze_and_stats_print_public_names_but_keep_the_neutral_ones_in_json(course):
    course.write("cup.yaml", "roster: roster.csv\nbots: [greedy, random]\ndeals: 1\nseed: 1")
    hand_in(course, "kim_10011_801_slow.py", script(-1), day=1)
    run(course)
    in_one_game = ("analyze", "r.db", "--game", "1:greedy,entrant-2", "--bot", "Kim")
    assert "Kim: gives away" in course.run(*in_one_game).stdout
    assert course.json(*in_one_game, "--json")["bots"] == ["greedy", "entrant-2"]
    in_all_games = ("analyze", "r.db", "--bot", "10011")
    assert course.run(*in_all_games).stdout.startswith("Kim: 4 games")
    assert course.json(*in_all_games, "--json")["bot"] == "entrant-2"
    assert "\nKim " in course.run("stats", "r.db").stdout
    assert "entrant-2" in {each["bot"] for each in course.json("stats", "r.db", "--json")["skill"]}


def test_an_unknown_name_to_exclude_gets_the_choices_in_order(course):
    course.write("cup.yaml", "roster: roster.csv\nbots: [random, greedy]\ndeals: 1")
    run(course)
    with pytest.raises(BadInput, match="choose from Kim, greedy, random"):
        read_ranking([course.folder / "r.db"], exclude=["10013"], combine=True)
