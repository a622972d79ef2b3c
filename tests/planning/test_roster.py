"""Reading a roster, and finding the bot in what each entrant handed in."""

from pathlib import Path

import pytest

from raceway_cli.bots.home import Home
from raceway_cli.errors import BadInput
from raceway_cli.planning.read_plan import read_plan
from raceway_cli.planning.roster import read_roster
from tests.planning.course import hand_in, script

CLEAN = 'id,name,files\n007,"Lee, Zoë",entries/z*\n8,Bo,entries/b*\n'
RUN = "run: python3 bot.py"


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
        "ID\tName\tFiles\n007\tLee, Zoë\tentries\\z*\n8\tBo\tentries/b*".encode("utf-16"),
        "sep=;\nCourse 101;;\n;;\nid;name;files\n007;Lee, Zoë;entries/z*\n8;Bo;entries/b*\n;;\n",
        'files, mail, id , name\nentries/z*, z@x, 007, "Lee,\nZoe\u0308"\nentries/b*,,8,Bo\xa0,,',
    ],
)
def test_a_roster_is_read_as_spreadsheets_save_it(user, saved):
    rows = read_roster(user.write("roster.csv", saved)).rows
    assert [(row.id, row.name, row.files) for row in rows] == [
        ("007", "Lee, Zoë", "entries/z*"),
        ("8", "Bo", "entries/b*"),
    ]


@pytest.mark.parametrize(
    ("saved", "cause"),
    [
        (CLEAN.encode("cp1252"), ":2: this is not UTF-8"),
        (CLEAN.replace("files", "file"), "no line has the headings"),
        (CLEAN.replace('"', ""), ":2: the line has more cells"),
        (CLEAN + "8,Al,a*", ":4: the id '8' is on line 3 too"),
        (CLEAN + ",Al,a*", ":4: the `id` is empty"),
        (CLEAN + "Total: 2", "has neither"),
        (CLEAN + "2.02E+11,Al,a*", "has rounded the id"),
        ("id,name,files\n" + "".join(f"{n},,\n" for n in range(1001)), "over the limit of 1,000"),
    ],
    ids=range(8),
)
def test_a_roster_that_would_be_misread_is_refused(user, saved, cause):
    with pytest.raises(BadInput, match=cause):
        read_roster(user.write("roster.csv", saved))


def plan_of(user, text):
    return read_plan(user.write("cup.yaml", text), Home())


def test_entrants_play_under_neutral_names_whatever_the_order_of_the_rows(user):
    rows = ["3,Kim Lee,entries/c*", "1,Zed,entries/a*", "2,kim lee,entries/b*", "4,,entries/d*"]
    for order in (rows, rows[::-1]):
        user.write("roster.csv", "\n".join(["id,name,files", *order]))
        people = plan_of(user, "roster: roster.csv").people
        assert {bot: (person.id, person.name) for bot, person in people.items()} == {
            "entrant-1": ("4", "entrant-1"),
            "entrant-2": ("2", "kim lee (entrant-2)"),
            "entrant-3": ("3", "Kim Lee (entrant-3)"),
            "entrant-4": ("1", "Zed"),
        }


def test_a_file_plays_for_one_row_only_and_strays_are_named(user, alerts):
    user.write("roster.csv", "id,name,files\n11,Al,entries/*_11_*\n12,Bo,entries/*_12_*")
    hand_in(user, "al_11_bot.py", script())
    hand_in(user, "al_11_report.pdf", "", day=2)
    hand_in(user, "bo_12_as_11_.py", script(1), day=1)
    hand_in(user, "cy_13_bot.py", script())
    plan = plan_of(user, "roster: roster.csv")
    assert [Path(bot.source).name for bot in plan.bots] == ["al_11_bot.py"]
    assert plan.left_out["entrant-2"].failure == "ambiguous"
    assert any("no row" in warning and "cy_13_bot.py" in warning for warning in alerts)
    with pytest.raises(BadInput, match=r"roster\.csv:3: another row"):
        plan_of(user, "roster: roster.csv\nbroken_bots: stop")


def test_of_files_that_a_pattern_gives_one_name_the_newest_plays(user, alerts):
    for name, day in ("kim_9.py", 1), ("Kim_10.py", 0), ("bo_1.py", 0), ("bo_1-10.py", 0):
        hand_in(user, name, script(), day)
    hand_in(user, "bo_1-9.py", script())
    hand_in(user, "notes.py", script())
    plan = plan_of(user, "bots: [{bot: entries/*, name_pattern: '{name}_*'}]")
    playing = {bot.name: Path(bot.source).name for bot in plan.bots}
    assert playing == {"kim": "kim_9.py", "bo": "bo_1-10.py"}
    assert "notes.py does not fit" in alerts[0]


@pytest.mark.parametrize("packed", [True, False])
@pytest.mark.parametrize(
    ("files", "run", "beside"),
    [
        ({"mine.py": ""}, "./mine.py", "mine.py"),
        (
            {"hw/report.pdf": "", "hw/src/mine.py": "", "hw/src/._mine.py": ""},
            "./mine.py",
            "mine.py",
        ),
        ({"hw/mine.py": "", "hw/data/w.json": ""}, "./mine.py", "data/w.json"),
        ({"a/report.pdf": "", "a/b/bot.yaml": RUN, "a/b/old/bot.yaml": "run: x"}, "bot.py", "old"),
        ({"x/src/main.c": "", "x/src/json.c": "", "x/test/t.c": ""}, "./bot", "json.c"),
        ({"x/Makefile": "", "x/a/one.c": "", "x/b/two.c": ""}, "./bot", "Makefile"),
    ],
)
def test_the_bot_is_found_wherever_it_lies(user, packed, files, run, beside):
    if packed:
        hand_in(user, "ann.zip", files)
    else:
        for name, text in files.items():
            hand_in(user, f"ann/{name}", text)
    (bot,) = plan_of(user, "bots: [entries/*]\ndefaults: {build: cc main.c, run: ./bot}").bots
    assert (bot.name, bot.run[-1]) == ("ann", run)
    assert Path(bot.folder, beside).exists()
    assert bool(bot.build) == (run == "./bot")


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"v1/bot.yaml": RUN, "v2/bot.yaml": RUN}, "in several folders, 'v1', 'v2'"),
        ({"a.py": "", "b.py": ""}, "no bot.yaml; it holds 'a.py', 'b.py'"),
        ({"report.pdf": ""}, "no bot.yaml; it holds 'report.pdf'"),
    ],
)
def test_the_bot_is_not_guessed(user, files, cause):
    hand_in(user, "ann.zip", files)
    assert cause in plan_of(user, "bots: [entries/*]\nbroken_bots: exclude").left_out["ann"].detail


def test_an_entry_cannot_be_a_link_to_anothers_script(user):
    theirs = hand_in(user, "ann/bot.py", script())
    hand_in(user, "bo/report.pdf", "").with_name("bot.py").symlink_to(theirs)
    plan = plan_of(user, "bots: [entries/*]\nbroken_bots: exclude")
    assert "is a link" in plan.left_out["bo"].detail
