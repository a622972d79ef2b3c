"""A whole course, by the commands of docs/seasons.md."""

import csv
import re
from base64 import b64decode
from hashlib import sha256

import pytest

from tests.planning.course import hand_in, run, script, zipped
from tests.user import need_sandbox

SEASON = """
name: Games and search
roster: roster.csv
bots: [greedy]
defaults: {run: python3 bot.py}
schedule: sample
deals: 4
limits: {move_ms: 10000}
races:
  - {name: Oval, rules: monza}
  - {name: Speedway, rules: rolling-raceway}
  - {name: Hidden hairpin, rules: monza, set: {dice: 5}, weight: 2, secret: true}
"""
RUN = "run: python3 bot.py\nname: mybot"
# By each entrant's public name, the ending of their file's name and what it holds.
WORKING = {
    "Alpha": ("bot.py", script(0)),
    "Bravo": ("bot.zip", {"mine.py": script(1)}),
    "Charlie": ("hw.zip", {"hw/report.pdf": "", "hw/a/bot.py": script(2), "hw/a/bot.yaml": RUN}),
    "Delta": ("my bot (1).zip", {"bot.py": script(3), "bot.yaml": RUN}),
    "Écho": ("src.zip", {"src/bot.py": "import brain", "src/brain.py": script(-1)}),
    "=Foxtrot, <b>": ("mac.zip", {"m/bot.py": script(-2), "__MACOSX/m/._bot.py": "x"}),
    "Golf": ("crlf.py", script(4).replace("\n", "\r\n")),
    "Hotel": ("copy.py", script(0)),
    "India": ("data.zip", {"ai.py": script("int(open('w').read())"), "w": "5"}),
    "Juliett": ("crash.py", script("exit('private words of Juliett')")),
}
BROKEN = {
    "Kilo": ("bot.zip", {"bot.yaml": "run: ./bot\nbuild: sh -c 'echo log of Kilo; exit 1'"}),
    "Lima": ("bot.py", "def (:"),
    "Mike": ("cut.zip", zipped({"bot.py": script()})[:40]),
    "November": ("bot.rar", "Rar!"),
    "Oscar": ("report.pdf", "%PDF"),
}
IDS = {name: f"s77{n:05}" for n, name in enumerate([*WORKING, *BROKEN, "Papa"])}


@pytest.mark.slow
def test_a_course_from_the_commitment_to_an_entrants_check_of_the_dice(user):
    need_sandbox()
    user.write("season.yaml", SEASON)
    commitment = user.run("seed", "season.yaml", "--out", "season").stdout.strip()
    rows = [f'{id};"{name}";entries/*_{id}_*' for name, id in IDS.items()]
    user.write("roster.csv", "\r\n".join(["ID;Name;Files", *rows]).encode("utf-8-sig"))
    for name, (ending, content) in (WORKING | BROKEN).items():
        hand_in(user, f"x_{IDS[name]}_1_{ending}", content)

    def night():
        command = "tournament", "season.yaml", "--out", "season", "--replay-changed"
        done = user.run(*command, "--format", "csv")
        rows = csv.DictReader(done.stdout.splitlines())
        return done.stderr, {row["bot"].lstrip("'"): row["unranked"] for row in rows}

    told, unranked = night()
    assert {name for name, why in unranked.items() if why} == {*BROKEN, "Papa"}
    assert len(re.findall(r"Alpha .* and Hotel .* are identical", told)) == 1
    hand_in(user, f"x_{IDS['Lima']}_2_bot-1.py", script(6), day=1)
    hand_in(user, f"x_{IDS['Hotel']}_2_own.py", script(7), day=1)
    hand_in(user, f"x_{IDS['Golf']}_2_worse.py", "def (:", day=1)
    told, unranked = night()
    assert re.findall(r"Playing (\w+) .*again", told) == ["Hotel"] * 3
    assert unranked.keys() == {*IDS, "greedy"}
    assert (unranked["Lima"], unranked["Golf"]) == ("", "")
    assert re.search(r"Passing over \S+worse.py of Golf", told)

    seed = user.run("seed", "season", "--reveal").stdout.strip()
    assert sha256(f"{seed}/commitment".encode()).hexdigest() == commitment
    assert seed not in told
    user.run("site", "season", "--out", "public", "--games", 2)
    files = [path for path in (user.folder / "public").rglob("*") if path.is_file()]
    public = "".join(f"{path.name} {path.read_text(encoding='utf-8')}" for path in files)
    assert commitment in public
    for secret in (seed, "s77000", "hairpin", "private words", "log of Kilo"):
        assert secret not in public

    user.run("feedback", "season", "--out", "private")
    private = {p.stem: p.read_text(encoding="utf-8") for p in user.folder.glob("private/*.html")}
    for name, words in ("Juliett", "private words"), ("Kilo", "log of Kilo"):
        assert [id for id, page in private.items() if words in page] == [IDS[name]]

    printed = user.run("marks", "season", "--reveal").stdout
    marks = list(csv.DictReader(printed.removeprefix("\ufeff").splitlines()))
    entrants = [row for row in marks if row["id"]]
    assert {row["bot"].lstrip("'"): row["id"] for row in entrants} == IDS
    assert all(bool(row["Hidden hairpin elo"]) != bool(row["unranked"]) for row in marks)

    user.write("final.yaml", "bots: [{top: 4, of: season}]\nplayers: 4\ndeals: 1\nrules: monza")
    final = user.json("tournament", "final.yaml", "--out", "final.db", "--format", "json")
    assert {row["bot"] for row in final["standings"]} == {
        row["bot"].lstrip("'") for row in entrants[:4]
    }

    for path in ("season", "public", next(user.folder.glob("public/games/*.json"))):
        user.run("verify", path, "--seed", seed, "--commitment", commitment)
        user.run("verify", path, "--seed", seed[::-1], status=1)


def test_the_file_holds_how_to_rate_for_every_command(user):
    for move, name in enumerate(["ada", "bob", "cheat"]):
        hand_in(user, f"{name}.py", script(move))
    file = "bots: [entries/*, greedy]\nsandbox: false\ndeals: 4\n"
    user.write("cup.yaml", file + "exclude: [chet]")
    assert "did you mean 'cheat'" in user.refused("tournament", "cup.yaml", "--out", "r.db")
    user.write("cup.yaml", file + "adjust_luck: true\nanchor: greedy=1000\nexclude: [cheat]")
    played = user.json("tournament", "cup.yaml", "--out", "r.db", "--format", "json")
    elos = {row["bot"]: row["elo"] for row in played["standings"]}
    assert played["luck_adjusted"] and elos["greedy"] == 1000 and "cheat" not in elos
    assert user.json("leaderboard", "r.db", "--format", "json") == played
    assert f"bob,3,{elos['bob']}," in user.run("marks", "r.db").stdout
    user.run("site", "r.db", "--out", "public")
    assert "cheat" not in user.run("feedback", "r.db", "--out", "private").stdout
    assert not (user.folder / "public/bots/cheat.html").exists()

    flags = "--no-adjust-luck", "--anchor", "ada", "--exclude", "bob", "--format", "json"
    plain = user.json("leaderboard", "r.db", *flags)
    assert not plain["luck_adjusted"]
    assert {row["bot"] for row in plain["standings"]} == {"ada", "greedy"} and plain[
        "anchor"
    ] == "ada"


def test_verify_checks_the_races_that_have_been_played(user):
    season = "bots: [greedy, random]\ndeals: 1\nseed: s\nraces: [{name: a}, {name: b}]"
    user.run("tournament", user.write("season.yaml", season), "--out", "season")
    (user.folder / "season/race-b.db").unlink()
    done = user.run("verify", "season", "--seed", "s")
    assert "Verified 2 games" in done.stdout and "race b has no games yet" in done.stderr


def test_feedback_has_the_costliest_decisions_as_positions_to_test(user):
    hand_in(user, "ada.py", script(-1))
    user.write("cup.yaml", "bots: [entries/*, greedy]\nsandbox: false\ndeals: 2")
    run(user)
    user.run("feedback", "r.db", "--out", "private")
    page = (user.folder / "private/ada.html").read_text(encoding="utf-8")
    assert page.count("Better:") == 3
    user.write("worst.jsonl", b64decode(re.search(r'base64,([^"]+)">These positions', page)[1]))
    report = user.json("bot", "test", "entries/ada.py", "worst.jsonl", "--json", status=1)
    assert len(report["failures"]) == 3
    user.run("bot", "test", "perfect", "worst.jsonl")


@pytest.mark.parametrize("how", ["withdrawn", "excluded"])
def test_feedback_reviews_no_game_against_an_entrant_who_is_not_ranked(user, how):
    hand_in(user, "a.py", script(-1))
    hand_in(user, "b.py", script(0))
    rows = ["id,name,files", "1,Stays,entries/a*", "2,Leaves,entries/b*"]
    cup = "roster: roster.csv\nbots: [greedy]\nsandbox: false\ndeals: 2\n"

    def page(rows, cup):
        user.write("roster.csv", "\n".join(rows))
        user.write("cup.yaml", cup)
        run(user)
        user.run("feedback", "r.db", "--out", "private")
        return (user.folder / "private/1.html").read_text(encoding="utf-8")

    assert "a sample of 8 games" in page(rows, cup)
    after = page(rows[:2], cup) if how == "withdrawn" else page(rows, cup + "exclude: [Leaves]")
    assert "a sample of 4 games" in after and "Leaves" not in after
