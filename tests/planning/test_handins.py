"""An entrant plays their latest hand-in that works, and every one of them is kept."""

import os
import shutil

import pytest

from tests.planning.course import hand_in, run, script, zipped
from tests.test_schemas import validator

ROSTER = "id,name,files\n10011,Kim,entries/*_10011_*\n10012,Ann,entries/*_10012_*\n"
CUP = "roster: roster.csv\nbots: [greedy, random]\ndeals: 1\nsandbox: false\n"
FAILING_BUILD = {"bot.yaml": "run: ./bot\nbuild: [python3, -c, \"exit('private log')\"]"}


@pytest.fixture
def course(user):
    user.write("roster.csv", ROSTER)
    user.write("cup.yaml", CUP)
    hand_in(user, "kim_10011_1.py", script(0))
    return user


def kim(user, out="r.db"):
    lines = user.json("entries", "cup.yaml", "--out", out, "--json")
    validator("entries").validate(lines)
    return next(line for line in lines if line["name"] == "Kim")


def fates(line):
    return [(each["file"], each["fate"]) for each in line["passed_over"]]


def test_copying_the_entries_changes_nothing(course):
    hand_in(course, "kim_10011_0.py", script(1), day=1)
    run(course)
    os.utime(course.folder / "entries/kim_10011_1.py")
    assert "again" not in run(course)
    line = kim(course)
    assert (line["file"], line["version"], line["is_new"]) == ("kim_10011_0.py", 1, False)
    assert fates(line) == [("kim_10011_1.py", "earlier")]

    hand_in(course, "kim_10011_2.py", script(2), day=-100)
    line = kim(course)
    assert (line["file"], line["version"], line["is_new"]) == ("kim_10011_2.py", 2, True)


@pytest.mark.parametrize(
    ("ending", "content", "fate", "reason"),
    [
        ("report.txt", "My report", "unreadable", "it cannot be read as a bot"),
        ("shot.png", b"\x89PNG", "unreadable", "it cannot be read as a bot"),
        ("slides.pptx", zipped({"a.xml": ""}), "unreadable", "it cannot be read as a bot"),
        ("cut.zip", zipped({"bot.py": script()})[:40], "unreadable", "it cannot be read as a bot"),
        ("build.zip", FAILING_BUILD, "build", "its build failed"),
        ("typo.py", "exit('private log')", "start", "it does not start"),
    ],
    ids=lambda value: value if isinstance(value, str) and "." in value else "",
)
def test_a_later_upload_that_does_not_work_leaves_the_good_one_playing(
    course, ending, content, fate, reason
):
    run(course)
    before = course.games()
    (course.folder / "entries/kim_10011_1.py").unlink()  # as a platform keeps only the latest
    hand_in(course, f"kim_10011_{ending}", content, day=1)
    run(course)
    assert course.games() == before
    assert (kim(course)["file"], fates(kim(course))) == (
        "kim_10011_1.py",
        [(f"kim_10011_{ending}", fate)],
    )
    course.run("feedback", "r.db", "--out", "private")
    page = (course.folder / "private/10011.html").read_text("utf-8")
    assert "Version 1 plays" in page and f"kim_10011_{ending}" in page and reason in page
    assert ("private log" in page) == (fate != "unreadable")


def test_the_site_says_which_version_plays_and_names_no_file(course):
    run(course)
    hand_in(course, "kim_10011_2.py", script(1), day=1)
    hand_in(course, "kim_10011_3.zip", FAILING_BUILD, day=2)
    hand_in(course, "kim_10011_4.py", "exit('private log')", day=3)
    run(course)
    course.run("site", "r.db", "--out", "public", "--games", 1)
    pages = {path.name: path.read_text("utf-8") for path in course.folder.glob("public/**/*.html")}
    (own,) = (text for name, text in pages.items() if name.lower().startswith("kim"))
    assert "Version 2 plays" in own and "its build failed" in own and "does not start" in own
    assert not [text for text in pages.values() if "_10011_" in text or "private log" in text]


def test_a_file_that_is_replaced_and_put_back_is_the_version_it_was(course):
    run(course)
    first = course.games()
    hand_in(course, "kim_10011_1.py", script(1))
    run(course)
    second = course.games()
    hand_in(course, "kim_10011_1.py", "def (:")
    run(course)
    assert course.games() == second != first
    hand_in(course, "kim_10011_1.py", script(0))
    assert "is its version 1 again" in run(course)
    hand_in(course, "kim_10011_1.py", "def (:")
    run(course)
    assert course.games() == first
    assert course.stored() == 10


def test_a_hand_in_that_the_organiser_takes_out_stays_out(course):
    late = hand_in(course, "kim_10011_2.py", script(1), day=1)
    run(course)
    late.unlink()
    run(course)
    hand_in(course, "kim_10011_3.py", "def (:", day=2)
    line = kim(course)
    assert line["file"] == "kim_10011_1.py"
    assert fates(line) == [("kim_10011_3.py", "start"), ("kim_10011_2.py", "removed")]


def test_an_appeal_finds_the_game_and_the_files_that_played_it(course):
    files = {"bot.py": script("1 // 0"), "data/w": "5"}
    hand_in(course, "kim_10011_2.zip", files, day=1)
    run(course)
    (game, *_) = course.games("r.db", "--faults")
    shutil.rmtree(course.folder / "entries")
    hand_in(course, "kim_10011_2.zip", {"bot.py": script()}, day=2)
    run(course)
    shutil.rmtree(course.folder / ".raceway/builds")

    assert course.games("r.db", "--faults") == []
    assert game["id"] in [each["id"] for each in course.games("r.db", "--bot", "Kim@1", "--faults")]
    told = course.run("replay", "r.db", "--game", game["id"])
    assert "Kim@1 forfeits" in told.stdout and "no longer rated" in told.stderr
    command = told.stderr.partition("To reproduce the fault:")[2].strip()
    assert "ZeroDivisionError" in course.shell(command).stderr
    course.run("bot", "export", "10011@1", "appeal", "--from", "r.db")
    assert {name: (course.folder / "appeal" / name).read_text() for name in files} == files
    assert "versions 1 to 2" in course.refused("bot", "export", "Kim@3", "x", "--from", "r.db")
    shutil.rmtree(course.folder / ".raceway/handins")
    assert "no sound copy" in course.refused("bot", "export", "Kim@1", "x", "--from", "r.db")


def test_entries_plays_nothing_and_lists_everyone(course):
    hand_in(course, "both_10011_and_10012_bot.py", script())
    before = course.files()
    table = course.run("entries", "cup.yaml", "--out", "r.db").stdout
    assert course.files() == before
    assert "kim_10011_1.py" in table and "1 (new)" in table
    assert table.count("passed over: its name fits another entrant too") == 2
    assert "unranked: the entry's file name fits another entrant too" in table


def test_stop_still_stops_for_a_broken_bot_but_not_for_a_picture(course):
    course.write("cup.yaml", CUP + "broken_bots: stop")
    hand_in(course, "ann_10012_1.py", script())
    hand_in(course, "kim_10011_2.png", "", day=1)
    course.run("tournament", "cup.yaml", "--out", "r.db")
    hand_in(course, "kim_10011_3.zip", "cut", day=2)
    assert "would stop at Kim" in course.run("entries", "cup.yaml", "--out", "r.db").stderr
    assert "not a results file" in course.refused("entries", "cup.yaml", "--out", "roster.csv")
    assert "kim_10011_3.zip: not a zip" in course.refused("tournament", "cup.yaml", "--out", "r.db")


def test_a_season_plays_one_version_in_every_race_and_a_secret_race_has_no_say(course):
    races = """races:
    - {name: A}
    - {name: B, rules: rolling-raceway}
    - {name: S, set: {dice: 5}, secret: true}"""
    course.write("cup.yaml", CUP + races)
    picky = "import sys\nif {!r} in sys.stdin.buffer.peek(): exit('secret rules')\n"
    hand_in(course, "kim_10011_2.py", picky.format(b'"dice":5') + script(1), day=1)
    hand_in(course, "kim_10011_3.py", picky.format(b"rolling") + script(2), day=2)
    run(course, out="season")
    line = kim(course, "season")
    assert (line["file"], fates(line)[0]) == ("kim_10011_2.py", ("kim_10011_3.py", "start"))
    course.run("bot", "export", "Kim", "out", "--from", "season")
    assert os.listdir(course.folder / "out") == ["kim_10011_2.py"]
    board = course.json("leaderboard", "season", "--format", "json", "--reveal")
    assert "Kim" in [entry["bot"] for entry in board["unranked"]]


def test_a_season_that_was_killed_between_its_races_does_not_mix_versions(course):
    course.write("cup.yaml", CUP + "races: [{name: A}, {name: B}]")
    run(course, out="season")
    shutil.copy(course.folder / "season/race-b.db", course.folder / "b.db")
    hand_in(course, "kim_10011_2.py", script(1), day=1)
    run(course, out="season")
    shutil.copy(course.folder / "b.db", course.folder / "season/race-b.db")
    board = course.json("leaderboard", "season", "--format", "json")
    assert {"bot": "Kim", "reason": "its new version has not entered every race yet"} in board[
        "unranked"
    ]


@pytest.mark.parametrize("name", ["Kim", "10011", "entrant-2", "kim_10011_1.py"])
def test_every_flag_takes_every_name(course, name):
    run(course)
    assert len(course.games("r.db", "--bot", name)) == 4
    decisions = course.games("r.db", "--bot", name, "--decisions")
    assert {line["bots"][line["turn"]["seat"]] for line in decisions} == {"entrant-2"}
    rating = "leaderboard", "r.db", "--format", "json"
    assert course.json(*rating, "--exclude", name)["games"] == 2
    assert course.json(*rating, "--anchor", name)["anchor"] == "Kim"
    again = "tournament", "cup.yaml", "--out", "r.db", "--replay-bot", name, "--anchor", name
    assert "as version 2, on the same dice" in course.run(*again).stderr


def test_the_refusal_of_a_changed_entry_advises_fresh_dice_alone(user):
    user.write("cup.yaml", "bots: [entries/*, greedy]\ndeals: 1\nsandbox: false")
    hand_in(user, "ada.py", script(0))
    run(user)
    hand_in(user, "ada.py", script(1))
    refusal = user.refused("tournament", "cup.yaml", "--out", "r.db")
    assert "--replay-changed" in refusal and "--replay-bot" not in refusal


def test_hand_ins_of_one_name_in_several_folders_keep_their_order(course):
    course.write("roster.csv", "id,name,files\n1,Kim,entries/week*/bot.py\n")
    first = hand_in(course, "week1/bot.py", script(1), day=1)
    hand_in(course, "week2/bot.py", script(2), day=2)
    run(course)
    os.utime(first)
    hand_in(course, "week2/bot.py", "def (:", day=3)
    run(course)
    assert (kim(course)["version"], kim(course)["is_new"]) == (1, False)


def test_an_earlier_bot_that_is_handed_in_again_under_the_same_file_name_plays(course):
    course.write("roster.csv", "id,name,files\n1,Kim,entries/try*/bot.py\n")
    for day, move in enumerate([0, 1, 0], 1):
        hand_in(course, f"try{day}/bot.py", script(move), day)
    line = kim(course)
    assert line["file"] == "try3/bot.py"
    assert fates(line) == [("try2/bot.py", "earlier"), ("try1/bot.py", "earlier")]


@pytest.mark.parametrize("files", ["entries/*_10011*", "entries/*_10011_*"])
@pytest.mark.parametrize("day", [-1, 1])
def test_a_file_that_a_slip_in_the_roster_gave_to_another_is_not_theirs(course, files, day):
    course.write("roster.csv", "id,name,files\n10011,Kim,entries/*_10011*\n")
    hand_in(course, "bob_100112_1.py", script(1), day)
    run(course)
    course.write("roster.csv", f"id,name,files\n10011,Kim,{files}\n100112,Bob,entries/bob*\n")
    hand_in(course, "kim_10011_2.py", "def (:", day=2)
    run(course)
    assert kim(course)["file"] == "kim_10011_1.py"
    course.run("feedback", "r.db", "--out", "private")
    assert "bob" not in (course.folder / "private/10011.html").read_text("utf-8")


def test_a_globs_entry_keeps_its_hand_ins_when_the_whole_folder_is_moved(user):
    user.write("a/cup.yaml", "bots: [e/*, greedy]\ndeals: 1\nbroken_bots: exclude\nsandbox: false")
    user.write("a/e/ann.py", script())
    user.run("tournament", "a/cup.yaml", "--out", "a/r.db", "--home", "a/home")
    user.write("a/e/ann.py", "def (:")
    (user.folder / "a").rename(user.folder / "b")
    told = user.run("tournament", "b/cup.yaml", "--out", "b/r.db", "--home", "b/home").stderr
    assert "Passing over ann.py" in told and "2 are already stored" in told
    user.run("bot", "export", "ann", "back", "--from", "b/r.db", "--home", "b/home")


def test_a_number_means_one_version_in_every_race_of_a_season(course):
    for number, races in enumerate(
        ["{name: A}", "{name: A}, {name: B}", "{name: A}, {name: B}"], 1
    ):
        course.write("cup.yaml", CUP + f"races: [{races}]")
        hand_in(course, f"kim_10011_{number}.py", script(number), number)
        run(course, out="season")
    for number in 1, 2, 3:
        course.run("bot", "export", f"Kim@{number}", number, "--from", "season")
        assert os.listdir(course.folder / str(number)) == [f"kim_10011_{number}.py"]
    assert (
        course.games("season/race-b.db", "--bot", "kim_10011_2.py")[0]["bots"][0] == "entrant-2@2"
    )
    (course.folder / "entries/kim_10011_3.py").unlink()
    (course.folder / "entries/kim_10011_2.py").unlink()
    run(course, out="season")
    board = course.json("leaderboard", "season", "--format", "json", "--all-versions")
    assert {row["bot"] for row in board["standings"]} >= {"Kim", "Kim@2", "Kim@3"}
