"""One use of each command whose own tests do not run on Windows."""

import csv

from tests.user import bots

CUP = """
roster: roster.csv
bots: [greedy]
deals: 2
limits: {move_ms: 10000}
sandbox: false
"""
POOL = ("--workers", 2)


def test_an_author_writes_checks_and_compares_a_bot(user):
    user.run("bot", "new", "python", "my bot")
    user.run("bot", "check", "my bot", "--rules", "monza")
    assert (
        "Submitted ada@1"
        in user.run("submit", "my bot", "--name", "ada", "--rules", "monza").stdout
    )
    flags = ("--raw", "--elo1", 200, "--seed", 1, "--out", "r.db")
    assert "stronger" in user.run("compare", "ada", "random", *flags).stdout

    ladder = ("ladder", "add", "ada", "--precision", 100, "--max-deals", 8, "--workers", 1)
    assert "ada@1" in user.run(*ladder).stdout
    user.run("bot", "export", "ada@1", "back")

    user.run("tournament", *bots("perfect", "random"), "--deals", 1, "--seed", 1, "--out", "p.db")
    user.write("positions.jsonl", user.run("games", "p.db", "--decisions", "--values").stdout)
    user.run("bot", "test", "perfect", "positions.jsonl")
    assert user.run("bot", "test", "ada", "positions.jsonl", status=1).stdout


def test_a_teacher_runs_publishes_and_marks_a_contest(user):
    user.unruly_folder("entries/1")
    user.unruly_folder("entries/2", "raise", "--turn", 3)
    user.write("roster.csv", "ID,Name,Files\r\ns1,Zoë,entries/1\r\ns2,Con,entries/2\r\n")
    user.write("cup.yaml", CUP)
    commitment = user.run("seed", "cup.yaml", "--out", "r.db").stdout.strip()
    user.run("tournament", "cup.yaml", "--out", "r.db")

    user.write("entries/1/bot.py", "def (:")
    assert (
        "passed over: it does not start" in user.run("entries", "cup.yaml", "--out", "r.db").stdout
    )

    for _ in range(2):  # the second replaces the files of the first
        user.run("site", "r.db", "--out", "public", "--games", 1, *POOL)
    assert "Zo&#235;" in (user.folder / "public/index.html").read_text(encoding="utf-8")
    user.run("feedback", "r.db", "--out", "private")
    assert "no idea what to do" in (user.folder / "private/s2.html").read_text(encoding="utf-8")
    marks = csv.DictReader(user.run("marks", "r.db").stdout.removeprefix("\ufeff").splitlines())
    assert {row["bot"]: row["id"] for row in marks} == {"Zoë": "s1", "Con": "s2", "greedy": ""}

    seed = user.run("seed", "r.db", "--reveal").stdout.strip()
    user.run("verify", "public", "--seed", seed, "--commitment", commitment)
    user.run("verify", "r.db", "--seed", seed[::-1], status=1)


def test_a_designer_sweeps_measures_and_draws_a_board(user):
    flags = ("--vary", "dice=5,6", "--bot", "greedy", "--deals", 20, "--format", "csv")
    assert len(user.run("sweep", *flags, *POOL).stdout.splitlines()) == 3
    user.run("tournament", *bots("greedy", "random"), "--deals", 5, "--out", "r.db")
    assert user.json("stats", "r.db", "--json")["games"] == 10
    user.run("board", "show", "speedway", "--svg", "board.svg")
    assert "</svg>" in (user.folder / "board.svg").read_text(encoding="utf-8")


def test_training_goes_on_from_the_last_run(user):
    command = ("train", "--rules", "rolling-raceway", "--set", "laps=1", "--minutes", 0.005)
    user.run(*command, *POOL)
    assert "Going on" in user.run(*command, "--workers", 1).stderr
