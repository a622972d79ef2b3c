"""Class lists and downloads: who has handed in what, and when."""

import io
import tarfile
from pathlib import Path

import pytest

from raceway_cli.bots.home import Home
from raceway_cli.errors import BadInput
from raceway_cli.planning.deadline import in_words, read_time
from raceway_cli.planning.read_plan import read_plan
from raceway_cli.planning.roster import read_roster
from raceway_cli.results.entrants import playing
from tests.planning import platforms
from tests.planning.course import hand_in, run, script, zipped
from tests.planning.platforms import CLASS

pytestmark = pytest.mark.usefixtures("alerts")

CANVAS = """Student,ID,SIS User ID,SIS Login ID,Section,Essay (5101),Racing bot (5102)
,,,,,Manual Posting,Manual Posting
    Points Possible,,,,,20.00,10.00
"One, Student",4101,007001,sone,Games 01,17.50,
"Two, Student",4102.0,007002,stwo,Games 01,EX,
"Student, Test",4199,,5f0c2e,Games 01,,
"""
OWN = "id,name,files\n4101,Al,entries/*_4101_*\n4102,Bo,entries/*_4102_*\n"
COURSE = "roster: list.csv\nsandbox: false\ndefaults: {run: python3 bot.py}\n"


def plan_of(user, roster, more="", out=None):
    user.write("list.csv", roster)
    return read_plan(user.write("cup.yaml", COURSE + more), Home(), out=out)


def files_by_id(plan):
    """What each person's bot is made of."""
    return {
        member.id: {p.name: p.read_text() for p in Path(bot.folder).glob("*.*") if p.is_file()}
        for bot in plan.bots
        for member in plan.people[bot.name].everyone
    }


def playing_by_id(plan):
    return {plan.people[bot].id: playing(its.listed) for bot, its in plan.handins.items()}


@pytest.mark.parametrize(
    ("text", "platform", "people"),
    [
        (CANVAS, "Canvas", [("4101", "One, Student"), ("4102", "Two, Student")]),
        ("LastName;FirstName;ID;Section\nOne;Student;41;A", "Canvas", [("41", "One, Student")]),
        ("Identifier,Status,Grade\nParticipant 8801,No submission,", "Moodle", [("8801", "")]),
        (
            "Name,SID,Email,Role\nA,007,a@x,Student\nB,,b@x,student\nC,,c@x,Instructor",
            "Gradescope",
            [("007", "A"), ("b@x", "B")],
        ),
        ("id,name,files\n10011.0,Al,a*\n1.05,Bo,b*", None, [("10011", "Al"), ("1.05", "Bo")]),
    ],
)
def test_only_the_people_of_a_class_list_are_read(user, text, platform, people):
    roster = read_roster(user.write("list.csv", text))
    assert (roster.platform, [(row.id, row.name) for row in roster.rows]) == (platform, people)


@pytest.mark.parametrize("in_a_download", [True, False])
def test_loose_files_are_one_entry_and_a_files_id_is_nobodys(user, in_a_download):
    files = {
        "one_4101_4102_bot-1.py": "import helper; open('net-2.json')  # bot-1.py",
        "one_4101_4103_helper-3.py": "",
        "one_4101_4104_net-2.json": "",
        "one_4101_4105_try-1.py": "",
        "one_4101_4106_try-2.py": "",
        "two_4102_9_bot.py": "two",
        "gone_4777_4102_bot.py": "gone",
    }
    for name, text in files.items():
        hand_in(user, name, text)
    plan = plan_of(user, CANVAS, "entries: entries") if in_a_download else plan_of(user, OWN)
    found = files_by_id(plan)
    assert set(found["4101"]) == {
        "bot.py",
        "bot.yaml",
        "helper.py",
        "net-2.json",
        "try-1.py",
        "try-2.py",
    }
    assert "two" in found["4102"].values()
    assert [Path(stray.file).name for stray in plan.strays] == ["gone_4777_4102_bot.py"]


def test_merged_downloads_are_told_apart_by_canvas_order_and_not_by_their_times(user, alerts):
    for day, name in enumerate(["o_4101_900_bot-1.py", "o_4101_801_bot.py", "o_4101_802_h.py"]):
        hand_in(user, name, name, day)
    assert "o_4101_900_bot-1.py" in files_by_id(plan_of(user, OWN))["4101"].values()
    plan_of(user, CANVAS, "entries: entries")
    assert any("list them apart" in text for text in alerts)


def test_an_older_download_that_is_added_later_does_not_become_the_latest(user):
    user.write("new.zip", zipped({"one_4101_900_bot-1.py": script(1), "t_4102_7_bot.py": script()}))
    user.write("old.zip", zipped({"one_4101_801_bot.py": script()}))
    plan_of(user, CANVAS, "entries: new.zip\ndeals: 1")
    run(user)
    plan = plan_of(user, CANVAS, "entries: [new.zip, old.zip]", out=user.folder / "r.db")
    assert playing_by_id(plan)["4101"].name == "bot-1.py"


def test_what_was_in_time_still_plays_when_a_later_download_takes_its_place(user):
    others = {"two_4102_7_bot.py": script()}
    user.write("all.zip", zipped({"one_4101_801_bot.py": script(1)} | others))
    plan_of(user, CANVAS, "entries: all.zip\ndeals: 1")
    run(user)
    user.write("all.zip", zipped({"one_LATE_4101_900_bot-1.py": script(2)} | others))
    plan = plan_of(user, CANVAS, "entries: all.zip", out=user.folder / "r.db")
    assert files_by_id(plan)["4101"]["bot.py"] == script(1)


def test_after_a_team_parts_each_has_what_they_handed_in_themselves(user):
    teams = "Student,ID,Section,team\nAnn,1,A,{0}\nBob,2,A,{0}\n"
    user.write("all.zip", zipped({"bob_2_20_bot.py": script(1)}))
    plan_of(user, teams.format("x"), "entries: all.zip\ndeals: 1\nbots: [greedy]")
    run(user)
    user.write("all.zip", zipped({"ann_1_30_notes.txt": "", "bob_LATE_2_31_bot-1.py": script(2)}))
    plan = plan_of(user, teams.format(""), "entries: all.zip", out=user.folder / "r.db")
    assert {id: files["bot.py"] for id, files in files_by_id(plan).items()} == {"2": script(1)}


@pytest.mark.parametrize("ann", ["Ann,1,A,Blue\n", ""])
def test_a_groups_upload_stays_with_it_when_the_uploader_leaves(user, ann):
    user.write("all.zip", zipped({"red_1_95_bot.py": "red", "blue_3_92_bot.py": "blue"}))
    roster = f"Student,ID,Section,team\n{ann}Bo,2,A,Red\nCy,3,A,Blue\n"
    found = files_by_id(plan_of(user, roster, "entries: all.zip"))
    assert (found["2"]["bot.py"], found["3"]["bot.py"]) == ("red", "blue")


def test_a_late_joint_hand_in_does_not_join_two_that_were_in_time(user):
    alone = [CLASS[0], CLASS[3]]
    together = [
        alone[0]._replace(late={"bot.py": "joint"}, team="x"),
        CLASS[3]._replace(team="x", files=None),
    ]
    user.write("a.zip", platforms.gradescope(alone)["download-0.zip"])
    user.write("b.zip", platforms.gradescope(together)["download-1.zip"])
    more = "entries: [a.zip, b.zip]\ndeadline: 2027-03-01 23:59 +01:00"
    found = files_by_id(plan_of(user, platforms.gradescope(alone)["list.csv"], more))
    assert [found[id]["bot.py"] for id in sorted(found)] == [s.files["bot.py"] for s in alone]


def test_what_moodles_worksheet_says_of_lateness_and_of_no_submission(user, alerts):
    sheet = "Identifier,Full name,Status,Group,Grade\n"
    sheet += "Participant 1,Al,Submitted - 2 days late,Default group,\n"
    sheet += "Participant 2,Bo,No submission,Default group,\nParticipant 3,Cy,Draft,,\n"
    for name in ("a.zip", "b.zip"):
        download = {f"{who}_assignsubmission_file/bot.py": who for who in ("Al_1", "Cy_3")}
        user.write(name, zipped(download))
    plays = playing_by_id(plan_of(user, sheet, "entries: [a.zip, b.zip]"))
    assert (plays["1"].is_late, plays["2"], plays["3"].is_late) == (True, None, False)
    assert any("only a draft, for Cy" in text for text in alerts)


def test_under_a_glob_late_counts_only_with_a_deadline(user):
    hand_in(user, "al_4101_11_bot.py", script())
    hand_in(user, "al_LATE_4101_12_bot-1.py", script(1))
    assert "LATE" in playing_by_id(plan_of(user, OWN))["4101"].name
    assert "LATE" not in playing_by_id(plan_of(user, OWN, "deadline: 2999-01-01"))["4101"].name


def test_an_entry_without_the_script_that_is_run_is_told_so(user):
    hand_in(user, "a_4101_.zip", {"agent.py": "", "util.py": ""})
    hand_in(user, "b_4102_.zip", {"Bot.py": "", "util.py": ""})
    plan = plan_of(user, OWN)
    assert "it has no bot.py" in plan.left_out["entrant-1"].detail
    assert plan.bots[0].run[-1] == "./Bot.py"


def test_one_bad_hand_in_harms_no_other_and_each_stray_is_named(user, alerts):
    download = {
        "one_4101_801_bot.zip": zipped({"../bot.py": ""}),
        "two_4102_802_bot.py": script(),
        "anon_4101_803_bot.py": script(),
        "notes.txt": "",
    }
    user.write("all.zip", zipped(download))
    plan = plan_of(user, CANVAS, "entries: all.zip")
    assert list(files_by_id(plan)) == ["4102"]
    assert ["outside the bot's folder" in why.detail for why in plan.left_out.values()] == [True]
    assert [stray.file for stray in plan.strays] == [f"all.zip/{n}" for n in list(download)[2:]]
    assert any("anonymous" in text for text in alerts)


def test_a_canvas_group_without_its_list_gets_a_warning(user, alerts):
    user.write("all.zip", zipped({"rockets_4101_801_bot.py": script()}))
    plan_of(user, CANVAS, "entries: all.zip")
    assert any("'rockets'" in text and "`groups`" in text for text in alerts)


@pytest.mark.parametrize(
    "name",
    [
        "Student One_8801_assignsubmission_file_/bot.py",
        "Student One_8801_assignsubmission_file_bot.py",
        "Participant_8801_assignsubmission_file/bot.py",
        "Reds-Student One_8801_assignsubmission_file_/bot.py",
        "Course-Racing-77/Reds_8803_assignsubmission_file/bot.py",
    ],
)
def test_each_of_moodles_layouts(user, name):
    sheet = "Identifier,Full name,Group,Grade\nParticipant 8801,Student One,Reds,\n"
    sheet += "Participant 8802,Student Two,Reds,\nParticipant 8803,Student Three,Blues,\n"
    user.write("all.zip", zipped({name: "mine"}))
    found = files_by_id(plan_of(user, sheet, "entries: all.zip"))
    assert {id: files["bot.py"] for id, files in found.items()} == {"8801": "mine", "8802": "mine"}


def tarred(files):
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w:gz") as tar:
        for name, text in files.items():
            member = tarfile.TarInfo(name)
            member.size = len(text)
            tar.addfile(member, io.BytesIO(text.encode()))
    return packed.getvalue()


BOT = {"bot.py": "mine", "helper.py": ""}
VENV = {f".venv/lib/{number}.py": "" for number in range(10_001)}


@pytest.mark.parametrize(
    "files",
    [
        {"a_4101_1_bot.tar-1.gz": tarred(BOT)},
        {"a_4101_1_bot.zip": zipped({"inner.zip": zipped(BOT), "test.py": ""})},
        {"a_4101_1_bot.zip": zipped(BOT | VENV)},
        {"a_4101_1_p.zip": zipped(BOT | {"starter/bot.py": "", "starter/bot.yaml": "run: x"})},
        {"a_4101_1_bot.tgz": tarred(BOT | VENV)},
        {
            "Al_4101_assignsubmission_file/bot.zip": zipped(BOT),
            "Al_4101_assignsubmission_onlinetext/onlinetext.html": "",
        },
        {"a_4101_/src/bot.py": "mine", "a_4101_/venv/bot.py": "", "a_4101_/e/pyvenv.cfg": ""}
        | {"a_4101_/e/bot.py": "", "a_4101_/.ipynb_checkpoints/bot.py": ""},
    ],
    ids=range(7),
)
def test_an_entry_plays_however_it_is_wrapped(user, files):
    for day, (name, content) in enumerate(files.items()):
        hand_in(user, name, content, day)
    plan = plan_of(user, OWN.partition("4102")[0], "broken_bots: stop")
    assert files_by_id(plan)["4101"]["bot.py"] == "mine"


@pytest.mark.slow
def test_an_archive_beside_a_bot_stays_packed_and_the_limits_hold_for_all_together(user):
    hand_in(user, "a_4101_/mine.py", "mine")
    hand_in(user, "a_4101_/data.zip", {"x.py": ""})
    deep = zipped(BOT)
    for _ in range(4):
        deep = zipped({"in.zip": deep})
    hand_in(user, "b_4102_1.zip", deep)
    halves = {f"{half}.zip": zipped({f"{n}.txt": "" for n in range(5001)}) for half in "ab"}
    hand_in(user, "c_4103_1.zip", halves)
    plan = plan_of(user, OWN + "4103,Cy,entries/c*")
    assert Path(plan.bots[0].folder, "data.zip").is_file()
    assert "nested deeper" in plan.left_out["entrant-2"].detail
    assert "limit of 10,000" in plan.left_out["entrant-3"].detail


def test_accents_match_however_they_are_spelt(user):
    hand_in(user, "Zoe\u0308_1/bot.py", "mine")
    assert (
        files_by_id(plan_of(user, "id,name,files\n1,Z,entries/Zo\xeb_*"))["1"]["bot.py"] == "mine"
    )


def test_namesakes_are_not_merged_by_a_pattern(user):
    hand_in(user, "leekim_4101_801_bot.py", script())
    hand_in(user, "leekim_4102_802_bot.py", script())
    user.write("cup.yaml", "bots: [{bot: entries/*, name_pattern: '{name}_*'}]")
    assert "whose ids differ" in user.refused("tournament", "cup.yaml")


def test_teams_of_our_own_roster_share_one_entrant_and_each_get_a_row(user):
    roster = "id,name,files,team\n1,Al,entries/a*,\n2,Bo,entries/a*,\n3,Cy,entries/c*,x\n4,Di,,X\n"
    hand_in(user, "a.py", script())
    hand_in(user, "c.py", script(1))
    plan_of(user, roster, "deals: 2")
    run(user)
    rows = [line.split(",")[:3] for line in user.run("marks", "r.db").stdout.splitlines()[1:]]
    assert sorted(row[:2] for row in rows) == [
        *(["1", "Al & Bo"], ["2", "Al & Bo"], ["3", "Cy & Di"], ["4", "Cy & Di"])
    ]
    assert all(row[2] for row in rows)
    assert len(user.games("r.db", "--bot", "4")) == 4


def test_a_class_lists_names_and_ids_are_in_nothing_public(user):
    students = [CLASS[0], CLASS[3], CLASS[5], CLASS[8]]
    platforms.set_up(user, platforms.canvas, students)
    lines = (user.folder / "list.csv").read_text().splitlines()
    lines[0], lines[3] = lines[0] + ",Alias", lines[3] + ",Speedy"
    user.write("list.csv", "\n".join(lines))
    printed = user.run("tournament", "course.yaml", "--out", "r.db", "--deals", 2).stdout
    user.run("site", "r.db", "--out", "public")
    public = [path for path in (user.folder / "public").rglob("*.*") if path.is_file()]
    shown = printed + "".join(f"{path.name} {path.read_text('utf-8')}" for path in public)
    assert "Speedy" in printed and "entrant-" in printed
    for each in students:
        private = f"{each.last}, Student", f"{each.last}student".lower(), each.email
        assert not [text for text in (*private, f"_{4100 + each.number}_") if text in shown]


def test_neutral_names_do_not_follow_a_class_lists_order(user):
    rows = "".join(f"Student {n:02},{n + 1},A\n" for n in range(20))
    (user.folder / "entries").mkdir()
    people = plan_of(user, "Student,ID,Section\n" + rows, "entries: entries").people
    ids = [int(person.id) for person in people.values()]
    assert sorted(ids) != ids != sorted(ids, reverse=True)
    assert all(person.name == bot for bot, person in people.items())


def test_a_deadline_with_an_extension_goes_by_the_files_first_times(user):
    roster = "id,name,files,deadline\n1,Al,entries/a*,\n2,Bo,entries/b*,2023-11-20\n"
    for who in "ab":  # day 0 is 2023-11-14, 22:13 UTC
        hand_in(user, f"{who}-1.py", script(), day=0)
        hand_in(user, f"{who}-2.py", script(1), day=2)
    more = "deadline: 2023-11-14 22:13 UTC\ndeals: 1"
    plan_of(user, roster, more)
    run(user)
    hand_in(user, "a-1.py", script(), day=100)  # as `cp` would
    plays = playing_by_id(plan_of(user, roster, more, out=user.folder / "r.db"))
    assert [(each.name, each.is_late) for each in plays.values()] == [
        ("a-1.py", False),
        ("b-2.py", False),
    ]


def test_the_platforms_word_counts_before_an_extension(user, alerts):
    user.write("all.zip", zipped({"one_LATE_4101_801_bot.py": script()}))
    roster = "Student,ID,Section,deadline\nOne,4101,A,2999-01-01\n"
    assert playing_by_id(plan_of(user, roster, "entries: all.zip"))["4101"].is_late
    assert any("Extend it there" in text for text in alerts)


@pytest.mark.parametrize(
    ("text", "time"),
    [
        ("2027-03-01 23:59 +01:00", "2027-03-01 23:59:59+01:00"),
        ("2027-03-01 UTC", "2027-03-01 23:59:59+00:00"),
        ("2027-03-01T9:00:00Z", "2027-03-01 09:00:00+00:00"),
        ("2027-03-01 21:14:05.000000000 -08:00", "2027-03-01 21:14:05-08:00"),
    ],
)
def test_a_time(text, time):
    assert in_words(read_time(text)) == time


@pytest.mark.parametrize(
    ("more", "cause"),
    [
        ("", "under `entries`"),
        ("entries: none.zip", "no such file"),
        ("entries: list.csv", "not a zip"),
        ("entries: other.zip", "no download from Canvas"),
        ("entries: deep.zip", "nested deeper"),
        ("entries: wrapped.zip", "no download from Canvas"),
        ("deadline: 3/1/2027", "cup.yaml:4: deadline"),
        ("deadline: 2027-02-30", "no time"),
        ("deadline: 2027-03-01 Mars/Olympus", "no zone"),
    ],
)
def test_what_cannot_be_read_is_refused(user, more, cause):
    user.write("other.zip", zipped({"a.py": "", "b.py": ""}))
    user.write("wrapped.zip", zipped({"a/" * 1500 + "x.py": ""}))
    user.write("deep.zip", zipped({"submission_metadata.yml": "[" * 200 + "]" * 200}))
    with pytest.raises(BadInput, match=cause):
        plan_of(user, CANVAS, more)
