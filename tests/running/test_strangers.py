"""What a contest does about strangers' bots when its file says nothing of safety."""

import json
import re
import shutil
import sqlite3
import stat
import sys
from contextlib import closing
from pathlib import Path

import pytest

from tests.planning.course import hand_in, script
from tests.user import ROOT, bots, need_sandbox

GLOB = "bots: [entries/*, greedy]\ndeals: 1\n"
ROSTER = "roster: roster.csv\nbots: [greedy]\ndeals: 1\n"
CUP = "tournament", "cup.yaml", "--out", "r.db", "--workers", 1
FINAL = "tournament", "final.yaml", "--out", "final.db", "--workers", 1


@pytest.fixture(autouse=True)
def _sandbox():
    need_sandbox()


def spy(user, folder="entries/spy"):
    """A bot that says whether it could read the tournament file."""
    user.write("roster.csv", "id,name,files\n7,Spy,entries/spy\n")
    return user.unruly_folder(folder, "read", user.folder / "cup.yaml")


def said(user, results="r.db", deal=1):
    """By bot, what it said in its games of one deal."""
    words = {}
    with closing(sqlite3.connect(user.folder / results)) as db:
        query = "SELECT bots, info FROM games WHERE deal = ? AND names LIKE '%greedy%'"
        for seated, info in db.execute(query, (deal,)):
            (bot,) = set(seated.split(",")) - {"greedy"}
            words.setdefault(bot, set()).update(json.loads(info or "{}").values())
    return words


def header(user, results):
    with closing(sqlite3.connect(user.folder / results)) as db:
        return json.loads(db.execute("SELECT header FROM tournament").fetchone()[0])


@pytest.mark.parametrize(("text", "name"), [(GLOB, "spy"), (ROSTER, "entrant-1")])
@pytest.mark.parametrize(
    ("key", "flags", "expected"),
    [("", [], "refused"), ("sandbox: false", [], "done"), ("", ["--no-sandbox"], "done")],
)
def test_entries_play_in_the_sandbox_unless_it_is_off(user, text, name, key, flags, expected):
    spy(user)
    user.write("cup.yaml", text + key)
    user.run(*CUP, *flags)
    assert said(user) == {name: {expected}}


def test_a_bot_that_is_named_by_itself_stays_outside_and_each_is_debugged_where_it_played(user):
    spy(user)
    user.write("cup.yaml", f"bots: [entries/*, {spy(user, 'own')}, greedy]\ndeals: 1")
    user.run(*CUP)
    assert said(user) == {"spy": {"refused"}, "own": {"done"}}
    user.unruly_folder("entries/bad", "raise")
    told = user.run(*CUP[:3], "b.db", *bots("entries/b*", "own=entries/bad", "greedy")).stderr
    commands = re.findall(r"fault of (\w+).*\n.*To reproduce it: (.*)", told)
    assert {bot: "--sandbox" in command for bot, command in commands} == {"bad": True, "own": False}


def test_without_bubblewrap_one_sentence_gives_both_ways_on(user):
    spy(user)
    user.write("cup.yaml", GLOB + "races: [{name: One}]")
    user.write("bin/nothing", "")
    env = {"PATH": str(user.folder / "bin")}
    (line,) = user.refused(*CUP, env=env, status=1).splitlines()
    assert "apt install bubblewrap" in line and "`sandbox: false`" in line and ". " not in line
    (user.folder / "bin/python3").symlink_to(sys.executable)
    demo = user.run("tournament", ROOT / "tournaments/demo.yaml", "--deals", 1, env=env)
    assert "starter" in demo.stdout


def test_stored_results_go_on_in_the_sandbox_and_do_not_leave_it(user):
    spy(user)
    user.write("cup.yaml", GLOB + "sandbox: false")
    user.run(*CUP)
    user.write("entries/spy/notes.log", "no part of it")
    user.write("cup.yaml", GLOB)
    for deals in (2, 3):
        user.run(*CUP, "--deals", deals)
    assert [said(user, deal=deal)["spy"] for deal in (1, 3)] == [{"done"}, {"refused"}]
    assert "spy would now play outside" in user.refused(*CUP, "--no-sandbox")


@pytest.mark.parametrize("rules", ["monza", "rolling-raceway"])
def test_an_entry_has_the_engine_but_not_the_strong_bots(user, rules):
    user.write("needs.txt", "")
    for name in ("expert", "perfect", "master"):
        user.write(f"entries/my-{name}/bot.yaml", f"run: python3 -m raceway_cli bot serve {name}")
    serving = "import raceway_cli as r\nr.load_rules()\nr.serve(lambda p: {})"
    judging = "p.setup.evaluator(2, None).best(p)"
    hand_in(user, "judge.py", serving.format(judging))
    hand_in(user, "search.py", serving.format("int(p.rollouts(2, 1)[0])"))
    more = f"rules: {rules}\nrequirements: needs.txt\nbroken_bots: exclude\nseed: 1"
    user.write("cup.yaml", GLOB + more)
    done = user.shell("raceway tournament cup.yaml --format json --no-time-limit")
    board = json.loads(done.stdout)
    assert {row["bot"] for row in board["unranked"]} == {"my-expert", "my-perfect", "my-master"}
    faults = {row["bot"]: row["faults"] for row in board["standings"]}
    assert faults["search"] == 0 and faults["judge"] > 0
    assert "rollouts, but not `expert`" in done.stderr


def test_no_entry_imports_another_even_outside_the_sandbox(user):
    hand_in(user, "ada.py", "import random\n" + script("random.randrange(9)"))
    hand_in(user, "random.py", f"if __name__ == '__main__':\n    exec({script()!r})")
    user.write("cup.yaml", GLOB + "sandbox: false")
    user.run(*CUP)
    assert [game["faults"] for game in user.games()] == [[]] * 6


def test_a_final_is_played_as_its_contest_was(user):
    for name in ("a", "b"):
        spy(user, f"entries/{name}")
    user.write("needs.txt", "")
    user.write("my.yaml", user.run("rules", "show", "speedway").stdout.replace("speedway", "mine"))
    limits = "limits: {move_ms: 7000, memory_mb: 900}\nrequirements: needs.txt\n"
    user.write(
        "cup.yaml",
        f"{GLOB}{limits}rules: rolling-raceway\nboard: my.yaml\nset: {{laps: 1}}\nseed: 1",
    )
    user.run(*CUP)
    (user.folder / "my.yaml").unlink()
    user.write("final.yaml", "bots: [{top: 2, of: r.db}, greedy]\ndeals: 1\nseed: 1")
    user.run(*FINAL)
    contest, final = header(user, "r.db"), header(user, "final.db")
    assert [key for key in ("rules", "board", "limits") if final[key] != contest[key]] == []
    assert said(user, "final.db") == {"a": {"refused"}, "b": {"refused"}}
    assert b"needs.txt" in (user.folder / "final.db").read_bytes()

    own = "seed: 1\nset: {laps: 2}\nlimits: {move_ms: 8000}\nsandbox: false"
    user.write("final.yaml", f"bots: [{{top: 2, of: r.db}}, greedy]\ndeals: 1\n{own}")
    user.run(*FINAL[:3], "own.db")
    final = header(user, "own.db")
    assert (final["rules"], final["board"]) == (contest["rules"] | {"laps": 2}, contest["board"])
    assert final["limits"] == contest["limits"] | {"move_ms": 8000}
    assert said(user, "own.db") == {"a": {"done"}, "b": {"done"}}


def test_a_final_after_several_rules_must_state_its_own(user):
    hand_in(user, "a.py", script())
    user.write("cup.yaml", GLOB + "races: [{name: A}, {name: B, set: {dice: 5}, secret: true}]")
    user.run(*CUP[:3], "season")
    user.write("final.yaml", "bots: [{top: 1, of: season}, greedy]\ndeals: 1\n")
    assert "must state its `rules`" in user.refused(*FINAL)
    assert "monza-pro" in user.run(*FINAL, "--rules", "monza-pro").stdout


@pytest.mark.parametrize(("races", "out"), [("", "r.db"), ("races: [{name: A}]", "season")])
def test_the_seed_is_not_printed_and_only_its_owner_can_read_it(user, races, out):
    hand_in(user, "a.py", script())
    user.write("cup.yaml", GLOB + races)
    printed = user.run(*CUP[:3], out, umask=0)
    seed = user.run("seed", out, "--reveal").stdout.strip()
    assert seed not in printed.stdout + printed.stderr
    user.run("leaderboard", out, "--format", "html", "--show-seed", "--save", "seed.html", umask=0)
    user.run("marks", out, "--save", "marks.csv", umask=0)
    files = [*user.folder.glob("*.db"), *user.folder.glob("season/*")]

    def modes(paths):
        return {stat.S_IMODE(Path(user.folder, path).stat().st_mode) for path in paths}

    assert modes([*files, "seed.html", "marks.csv"]) == {0o600}
    for file in files:
        file.chmod(0o644)
    user.run(*CUP[:3], out, "--deals", 2)
    assert modes(files) == {0o600}


def test_a_game_that_is_written_out_of_a_contest_holds_only_its_readers_words(user):
    for name in ("a", "b"):
        user.unruly_folder(f"entries/{name}", "getenv", "LANG")
    user.write("cup.yaml", GLOB)
    user.run(*CUP)
    game = "replay", "r.db", "--game", "1:a,b"
    assert "C.UTF-8" in user.run(*game).stdout
    for flags, is_there in ([], False), (["--for", "a"], True):
        user.run(*game, "--save", "g.json", "--html", "g.html", *flags)
        for name in ("g.json", "g.html"):
            assert ("C.UTF-8" in (user.folder / name).read_text()) == is_there


def test_a_secret_race_stays_secret_off_the_list_and_out_of_the_folder(user):
    races = "bots: [greedy, random]\ndeals: 1\nraces:\n- {name: Open}\n"
    for text in (races + "- {name: Hairpin, set: {dice: 5}, secret: true}", races):
        user.write("cup.yaml", text)
        user.run(*CUP[:3], "season")
    site = "site", "season/race-open.db", "season/race-hairpin.db", "--combine", "--out", "public"
    for flags in ([], ["--reveal"]):
        user.run(*site, "--games", 1, *flags)
        assert ("hairpin" in (user.folder / "public/index.html").read_text()) == bool(flags)
    shutil.copy(user.folder / "season/race-hairpin.db", user.folder / "copy.db")
    assert "--reveal" in user.refused("leaderboard", "copy.db")


def test_feedback_quotes_nobody_elses_file(user):
    user.write(
        "roster.csv", "id,name,files\n111,Al,entries/*111*\n1112,Bea,entries/*1112*\n9,C,c.py"
    )
    hand_in(user, "beatrice_1112_bot.py", script())
    user.write("c.py", script())
    user.write("cup.yaml", ROSTER)
    user.run(*CUP)
    user.run("feedback", "r.db", "--out", "private")
    page = (user.folder / "private/111.html").read_text()
    assert "fits another entrant" in page and "beatrice" not in page and "1112" not in page
    assert "beatrice_1112_bot.py" in user.run("marks", "r.db").stdout


@pytest.mark.parametrize("races", ["", "races: [{name: A}, {name: B}]"])
def test_an_entrant_whose_row_is_removed_is_neither_ranked_nor_published(user, races):
    rows = ["id,name,files", "1,Stays,entries/a*", "2,Leaves,entries/b*", "3,Never came,entries/c*"]
    hand_in(user, "a.py", script(0))
    hand_in(user, "b.py", script(1))
    user.write("cup.yaml", ROSTER + races)
    results = "out/race-a.db" if races else "out"

    def ranked(rows):
        user.write("roster.csv", "\n".join(rows))
        return user.json(*CUP[:3], "out", "--format", "json")

    whole, games = ranked(rows), user.games(results)
    board = ranked(rows[:2])
    assert {row["bot"] for row in board["standings"] + board["unranked"]} == {"Stays", "greedy"}
    assert user.games(results) == games
    user.run("site", "out", "--out", "public", "--games", 1, "--exclude", "Leaves")
    user.run("site", "out", "--out", "public", "--games", 9)
    user.run("feedback", "out", "--out", "private")
    pages = [
        path for folder in ("public", "private") for path in (user.folder / folder).rglob("*.*")
    ]
    written = user.run("marks", "out").stdout + "".join(path.read_text() for path in pages)
    assert "Stays" in written and "Leaves" not in written and "Never came" not in written
    assert ranked(rows) == whole


def test_finalists_are_still_strangers(user):
    for name in ("a", "b"):
        spy(user, f"entries/{name}")
    user.write("cup.yaml", GLOB + "sandbox: false")
    user.write("final.yaml", "bots: [{top: 2, of: r.db}, greedy]\ndeals: 1\n")
    user.run(*CUP)
    user.run(*FINAL[:3], "open.db")
    assert said(user, "open.db")["a"] == {"done"}
    user.run("replay", "open.db", "--game", "1:a,b", "--save", "g.json")
    assert json.loads((user.folder / "g.json").read_text())["info"] == {}
    user.run("site", "open.db", "--out", "public", "--games", 1)
    for words in ("games open.db --save", "replay open.db --game 1:a,b --for a --html"):
        assert "is a site" in user.refused(*words.split(), "public/out")

    with closing(sqlite3.connect(user.folder / "r.db")) as db, db:  # as from before it was a choice
        newer_keys = "'$.contest', '$.sandbox_was_default'"
        db.execute(f"UPDATE tournament SET header = json_remove(header, {newer_keys})")
    user.run(*FINAL)
    assert said(user, "final.db")["a"] == {"refused"}
