"""`raceway grade`: from a platform's download to its gradebook."""

import csv
import html
import io
import re
import zipfile

import jsonschema
import pytest

from tests.planning import platforms
from tests.planning.course import hand_in
from tests.planning.platforms import CLASS, CLEVER, GREEDY, WEAK, playing
from tests.user import ROOT, kill_with_workers, need_sandbox, strict_json, wait_until

GRADE = "grade", "course.yaml", "--out", "m.db", "--seed", "1"
MARKING = """bots: [entries/*]
sandbox: false
marking:
  deals: 20
  criteria:
    - {plays: true, points: 2}
    - {beats: random, points: 3}
    - {between: [random, greedy], points: 5}
"""
RUN = {"bot.yaml": "run: python3 -S bot.py"}


def rows_of(text):
    return list(csv.reader(io.StringIO(text.removeprefix("\ufeff"))))


def marked(user, *more):
    return {line["name"]: line for line in user.json(*GRADE, "--json", *more)["people"]}


def kinds(line):
    return {flag["kind"] for flag in line["flags"]} - {"plays_as"}


def text_of(page):
    text = re.sub(r"(?s)<style>.*?</style>|<[^>]*>", "", page.read_text(encoding="utf-8"))
    return html.unescape(text)


def enter(user, **sources):
    for name, source in sources.items():
        hand_in(user, f"{name}.zip", RUN | {"bot.py": source})


@pytest.mark.parametrize(
    ("platform", "column"),
    [
        (platforms.canvas, "racing bot"),
        (platforms.moodle, "Grade"),
        (platforms.gradescope, "Racing bot"),
    ],
)
def test_a_class_from_the_download_to_the_gradebook(user, platform, column):
    platforms.set_up(user, platform)
    done = user.run(*GRADE, "--json", "--into", "list.csv", "--column", column, "--save", "new.csv")
    sheet = strict_json(done.stdout)
    jsonschema.validate(sheet, strict_json((ROOT / "schemas/grade.json").read_text("utf-8")))
    lines = {s.last: next(p for p in sheet["people"] if s.last in p["name"]) for s in CLASS}
    assert len(sheet["people"]) == len(CLASS)

    plain = lines["Plain"]["mark"]
    assert 9 < plain <= 10 and 0 < lines["Plain"]["error"] < 1
    assert [lines[who]["mark"] for who in ("Loose", "Late", "Captain", "Mate")] == [plain] * 4
    assert lines["Nest\xe9d"]["mark"] > 9
    assert lines["Twice"]["mark"] == 2 and "download-0" in lines["Twice"]["file"]
    assert lines["Original"]["mark"] == lines["Copier"]["mark"]
    assert lines["Captain"]["bot"] == lines["Mate"]["bot"] != lines["Plain"]["bot"]
    assert (lines["Absent"]["mark"], lines["Absent"]["reason"]) == (None, "no entry was found")
    assert lines["Broken"]["mark"] is None and "SyntaxError" in lines["Broken"]["reason"]
    assert {who: kinds(line) for who, line in lines.items() if kinds(line)} == {
        "Late": {"late"},
        "Twice": {"passed_over"},
        "Original": {"alike"},
        "Copier": {"alike"},
    }
    assert {"kind": "plays_as", "detail": "greedy"} in lines["Plain"]["flags"]
    assert len(sheet["unmatched"]) == 2
    assert all(stray["file"] in done.stderr for stray in sheet["unmatched"])

    before, after = (rows_of((user.folder / f).read_text("utf-8")) for f in ("list.csv", "new.csv"))
    at = next(i for i, heading in enumerate(after[0]) if column.lower() in heading.lower())
    assert [row[:at] + row[at + 1 :] for row in after] == [r[:at] + r[at + 1 :] for r in before]
    for who, line in lines.items():
        (row,) = (row for row in after if who in " ".join(row[:2]))
        assert row[at] == ("" if line["mark"] is None else f"{line['mark']:.2f}")

    assert "Verified" in user.run("verify", "m.db", "--seed", "1").stdout
    user.run("feedback", "m.db", "--out", "private")
    assert len(list((user.folder / "private").glob("*.html"))) == len(CLASS)
    for who, line in lines.items():
        page = text_of(user.folder / "private" / f"{line['id']}.html")
        assert f"is called {line['public_name']}" in page and "alike" not in page
        others = [each for other, each in lines.items() if other != who]
        assert not [each for each in others if each["id"] in page or each["name"] in page]
        if line["mark"] is not None:
            assert f"Your mark: {line['mark']:g} of 10" in page and "rank" not in page
            assert all(part["in_words"][1:] in page for part in line["criteria"])
    assert text_of(user.folder / "private" / f"{lines['Twice']['id']}.html").count("Better:") == 3


def test_a_mark_depends_on_nothing_but_how_the_entry_plays(user):
    user.write("course.yaml", MARKING)
    middling = playing("min(1, len(legal) - 1)")
    enter(user, ann=middling)
    alone = marked(user)["ann"]
    assert 0 < alone["criteria"][2]["points"] < 5

    enter(user, ann=middling + "# a comment", zed=middling, best=GREEDY, worst=WEAK, greedy=WEAK)
    lines = marked(user)
    assert lines["ann"]["content"] != alone["content"]
    assert lines["ann"]["criteria"] == lines["zed"]["criteria"] == alone["criteria"]
    assert (lines["best"]["mark"], lines["best"]["error"]) == (10, 0)
    assert [part["points"] for part in lines["worst"]["criteria"]] == [2, 0, 0]

    other = user.json("grade", "course.yaml", "--out", "other.db", "--json", "--seed", 2)
    assert other["people"][0]["mark"] != alone["mark"]


def test_forfeits_cost_their_share_of_plays(user):
    user.write("course.yaml", MARKING)
    enter(user, half=playing("0 if turn['seat'] else -1"))
    plays = marked(user)["half"]["criteria"][0]
    assert (plays["points"], plays["in_words"]) == (1, "40 of 80 games without a forfeit")


@pytest.mark.slow
def test_any_bot_can_be_a_yardstick_at_any_seat_count(user):
    user.write("ref/bot.py", CLEVER)
    user.write("ref/bot.yaml", RUN["bot.yaml"])
    marking = "{players: 3, deals: 10, criteria: [{between: [ours, greedy], points: 4}]}"
    bots = "[entries/*, {name: ours, bot: ./ref}]"
    user.write("course.yaml", f"bots: {bots}\nsandbox: false\nmarking: {marking}")
    enter(user, leak=CLEVER + "#", zed=GREEDY)
    lines = marked(user)
    assert {name: line["mark"] for name, line in lines.items()} == {"leak": 0, "zed": 4}
    assert lines["leak"]["flags"] == [{"kind": "plays_as", "detail": "ours"}]
    user.run("feedback", "m.db", "--out", "private")
    assert {page.stem for page in (user.folder / "private").glob("*.html")} == {"leak", "zed"}


@pytest.mark.slow
@pytest.mark.processes
def test_a_killed_run_resumes_to_the_same_marks_and_gives_none_before(user):
    user.write("course.yaml", MARKING.replace("20", "300"))
    enter(user, ann=playing("__import__('time').sleep(1e-4) or min(1, len(legal) - 1)"))
    process = user.start(*GRADE)
    wait_until(lambda: user.stored("m.db") > 2400)  # those of the yardsticks
    kill_with_workers(process.pid)
    process.wait()
    assert "not finished" in user.run("feedback", "m.db", "--out", "private", status=2).stderr
    assert user.run(*GRADE).stdout == user.run(*GRADE[:3], "whole.db", *GRADE[4:]).stdout


def test_its_dice_are_not_the_tournaments_and_stay_unpublished(user):
    user.write("course.yaml", MARKING + "seed: known\ndeals: 2\n")
    enter(user, ann=GREEDY, bob=WEAK)
    user.run("tournament", "course.yaml", "--out", "cup.db")
    assert "may have been seen" in user.refused("grade", "course.yaml", "--out", "cup.db")
    user.run(*GRADE[:4], "--save", "marks.csv")
    assert user.run("seed", "m.db", "--reveal").stdout.strip() != "known"
    assert rows_of((user.folder / "marks.csv").read_text("utf-8"))[0] == [
        *("id", "name", "mark", "error", "plays", "beats random", "between random and greedy"),
        *("file", "flags", "reason", "public_name"),
    ]
    assert "raceway grade" in user.refused("tournament", "course.yaml", "--out", "m.db")
    assert "raceway grade" in user.refused("site", "m.db", "--out", "public")
    assert "raceway grade" in user.refused("marks", "m.db")


@pytest.mark.parametrize(
    ("criteria", "cause"),
    [
        ("{points: 1}", "needs one of"),
        ("{plays: true, beats: random, points: 1}", "needs one of"),
        ("{between: [greedy, greedy], points: 1}", "two different bots"),
        ("{beats: gredy, points: 1}", "did you mean 'greedy'"),
        ("{plays: true, points: 1}, {plays: true, points: 2}", "given twice"),
        ("{between: [greedy, random], points: 1}", "name the weaker bot first"),
    ],
)
def test_a_marking_that_makes_no_sense_is_refused(user, criteria, cause):
    marking = f"marking: {{deals: 10, criteria: [{criteria}]}}"
    user.write("course.yaml", f"bots: [entries/*]\nsandbox: false\n{marking}")
    enter(user, ann=GREEDY)
    assert cause in user.run(*GRADE, status=2).stderr


@pytest.mark.slow
def test_by_default_an_entry_is_marked_in_the_sandbox(user):
    need_sandbox()
    spy = f"import os\nassert not os.path.exists({str(user.folder)!r})\n{GREEDY}"
    platforms.set_up(user, platforms.moodle, [CLASS[0]._replace(files={"bot.py": spy})])
    user.write("course.yaml", platforms.COURSE.replace("sandbox: false\n", ""))
    with zipfile.ZipFile(user.folder / "download-1.zip") as download:
        download.extractall(user.folder / "unpacked")
    (user.folder / "download-1.zip").unlink()
    (user.folder / "unpacked").rename(user.folder / "download-1.zip")
    assert marked(user)["Student Plain"]["mark"] > 9
