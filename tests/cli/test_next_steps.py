"""Everyday commands say little, in plain words, and the next step that they name runs."""

import re

import pytest

from tests.user import bots, unruly

JARGON = (
    r"\b(deals?|seatings?|LLR|fingerprint|latency|deterministic|without luck|[0-9a-f]{16,32})\b"
)
CLASS = """
roster: roster.csv
bots: [greedy]
deals: 2
limits: {move_ms: 10000}
sandbox: false
"""
MARKING = "marking: {deals: 2, criteria: [{plays: true, points: 1}, {beats: random, points: 1}]}"


def suggestion(done):
    """The command on the last line, or None."""
    found = re.search(r"^Next, to [^:]+: (raceway .*)\n\Z", done.stderr, re.M)
    return found and found[1]


def follow(user, done):
    """Paste the suggested command into a shell."""
    result = user.shell(suggestion(done))
    assert result.returncode == 0, result.stdout + result.stderr
    return result


def lines(done):
    """All that a command printed, which must be free of words that the README does not explain."""
    printed = done.stdout + done.stderr
    assert not re.findall(JARGON, re.sub(r"--[\w-]+", "", printed), re.I)
    return printed.splitlines()


@pytest.mark.parametrize(
    ("folder", "home"), [("mybot", ()), ("my bot", ("--home", "my home"))], ids=["plain", "spaces"]
)
def test_the_suggestions_lead_from_a_new_bot_to_its_worst_moves(user, folder, home):
    new = user.run("bot", "new", "python", folder, *home)
    checked = follow(user, new)
    assert (len(lines(new)), len(lines(checked))) == (2, 3)
    assert "passed the check, in monza, monza-pro and rolling-raceway" in checked.stdout
    rated = follow(user, checked)
    version = f"{folder.replace(' ', '_')}@1"
    assert version in rated.stdout and len(lines(rated)) <= 20
    assert "Worst decisions" in follow(user, rated).stdout
    assert version in user.run("bot", "list", *home).stdout
    assert (user.folder / ".raceway").exists() == (not home)


@pytest.mark.parametrize("command", ["submit", "bot check"])
def test_the_ladder_is_suggested_with_the_rules_limits_and_home_that_were_given(user, command):
    user.run("bot", "new", "python", "my bot")
    user.write("my rules.yaml", "extends: monza\ndice: 5")
    flags = "--rules", "my rules.yaml", "--set", "max_rounds=50", "--move-ms", 5000
    done = user.run(*command.split(), "my bot", *flags, "--home", "my home")
    assert "--move-ms=5000" in suggestion(done)
    rated = follow(user, done)
    assert "my_bot@1" in rated.stdout
    assert "dice=5" in rated.stdout and "max_rounds=50" in rated.stdout
    assert list(user.folder.glob("my home/ladders/my_bot/*.db"))


def test_submit_says_one_line_unless_there_is_something_to_mend(user):
    submit = "submit", "--rules", "monza"
    assert lines(user.run(*submit, user.unruly_folder("ada"))) == [
        "Submitted ada@1 (version 1). It passed the check.",
        "Next, to see how strong it is: raceway ladder add ada@1 --rules monza",
    ]
    assert "seed its random numbers" in user.run(*submit, user.unruly_folder("bo", "coin")).stdout
    failed = user.run(*submit, user.unruly_folder("cy", "raise"), status=1)
    assert "no idea what to do" in failed.stdout and "To mend it" in failed.stdout
    assert not suggestion(failed)


def test_no_ladder_is_suggested_for_what_cannot_go_on_one(user):
    user.run("bot", "new", "python", "greedy")
    for bot in unruly(), "./greedy":
        assert not suggestion(user.run("bot", "check", bot, "--rules", "monza"))


def test_output_for_scripts_comes_with_no_suggestion(user):
    bot = user.unruly_folder("ada")
    for words in (
        ("play", "--json", "--replay", "g.json"),
        ("bot", "check", bot, "--rules", "monza", "--json"),
        ("ladder", "add", bot, "--max-deals", 2, "--workers", 1, "--format", "csv"),
    ):
        assert "Next" not in user.run(*words).stderr


def test_a_ladder_has_only_the_columns_that_say_something(user):
    add = "ladder", "add", "./ada", "--max-deals", 5, "--workers", 1, "--seed", 1
    user.unruly_folder("ada")
    assert not re.findall("Step|Faults|Note", user.run(*add).stdout)
    user.unruly_folder("ada", "raise", "--turn", 30)
    printed = user.run(*add, "--note", "bolder").stdout
    assert re.search("Step .* Faults .* Note", printed) and "Faults are the games" in printed


def test_a_comparison_is_four_lines_and_says_how_to_go_on(user):
    compare = "compare", "random", "greedy", "--seed", 1, "--workers", 1, "--out", "my r.db"
    early = user.run(*compare, "--max-deals", 2, status=4)
    assert "a higher --max-deals" in lines(early)[-1]
    done = user.run(*compare, status=3)
    assert len(done.stdout.splitlines()) == 4 and len(lines(done)) <= 6
    assert "% with luck taken out)" in done.stdout
    assert "Worst decisions" in follow(user, done).stdout


def test_a_game_leads_to_a_seat_or_to_its_page(user):
    done = user.run("play", "--rules", "monza-pro")
    assert suggestion(done) == "raceway play human greedy --rules monza-pro"
    follow(user, user.run("play", "--replay", "my game.json"))
    assert (user.folder / "game.html").is_file()


@pytest.mark.parametrize(("name", "shown"), [("monza-pro", "Round 1"), ("speedway", "speedway")])
def test_a_copy_of_rules_or_a_board_leads_to_a_check_and_then_to_its_use(user, name, shown):
    valid = follow(user, user.run("rules", "show", name, "--save", "my copy.yaml"))
    assert len(lines(valid)) == 2
    assert shown in follow(user, valid).stdout


def test_the_other_suggestions_of_rules_and_validate_run(user):
    assert "game: monza" in follow(user, user.run("rules", "list")).stdout
    user.write("my cup.yaml", "bots: [greedy, random]\ndeals: 1")
    assert "greedy" in follow(user, user.run("validate", "my cup.yaml")).stdout
    user.unruly_folder("my bot")
    assert "passed the check" in follow(user, user.run("validate", "my bot")).stdout
    assert not suggestion(user.run("validate", "my bot", "my cup.yaml"))


def test_the_entries_lead_to_the_games_or_to_marks_and_feedback(user):
    user.unruly_folder("entries/1")
    user.write("roster.csv", "id,name,files\ns1,Ada,entries/1\n")
    user.write("my cup.yaml", CLASS)
    user.write("my course.yaml", CLASS + MARKING)
    home = "--home", "my home"
    played = follow(user, user.run("entries", "my cup.yaml", "--out", "cup.db", *home))
    assert "Ada" in played.stdout
    marked = follow(user, user.run("entries", "my course.yaml", "--out", "my marks.db", *home))
    assert (user.folder / "marks.csv").read_text("utf-8-sig").startswith("id,name,mark,")
    assert len(lines(marked)) <= 10
    follow(user, marked)
    assert (user.folder / "feedback/s1.html").is_file()


def test_stats_and_tune_count_in_games(user):
    user.run("tournament", *bots("greedy", "random"), "--deals", 2, "--out", "r.db")
    assert lines(user.run("stats", "r.db"))[0] == "monza on oval: 4 games"
    user.run("bot", "new", "python", "mybot")
    flags = "--param", "a=1,2", "--deals", 2, "--workers", 1
    assert "with luck taken out" in "".join(lines(user.run("tune", "./mybot", *flags)))
