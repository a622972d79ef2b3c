"""No flag that names a file costs its user another file, or publishes a private one."""

import re
import shlex
import shutil

import pytest

from tests.user import RACEWAY, User, bots, kill, wait_until

GAME = "--game 1:ada,greedy"
WRITERS = {
    "replay": f"replay r.db {GAME} --save",
    "page": f"replay r.db {GAME} --html",
    "input": f"bot debug ./ada r.db {GAME} --input",
    "play": "play --seed 1 --replay",
    "picture": "board show oval --svg",
    "leaderboard": "leaderboard r.db --save",
    "tournament": "tournament --bot greedy --bot random --deals 1 --seed 1 --save",
    "marks": "marks r.db --save",
    "games": "games r.db --save",
    "sweep": "sweep --bot greedy --deals 2 --workers 1 --seed 1 --save",
    "rules": "rules show monza --save",
}
PRECIOUS = ["r.db", "season/season.json", "ada/bot.py", "ada/bot.yaml", "roster.csv", "my.yaml"]


@pytest.fixture(scope="module")
def contest(tmp_path_factory):
    user = User(tmp_path_factory.mktemp("contest"))
    user.run(
        "tournament", *bots(user.unruly_folder("ada"), "greedy"), "--deals", 1, "--out", "r.db"
    )
    user.write("season.yaml", "bots: [greedy, random]\ndeals: 1\nraces: [{name: A}]")
    user.run("tournament", "season.yaml", "--out", "season")
    user.write("roster.csv", "id,name,files\n1,Zoë,ada\n")
    user.write("my.yaml", user.run("rules", "show", "monza").stdout + "bonus_move: true\n")
    user.run("site", "r.db", "--out", "public", "--games", 1)
    return user.folder


@pytest.fixture
def user(user, contest):
    shutil.copytree(contest, user.folder, dirs_exist_ok=True)
    return user


@pytest.mark.parametrize("writer", WRITERS)
def test_a_file_is_replaced_only_by_its_own_kind(user, writer):
    words = WRITERS[writer].split()
    # Every writer is tried on results, and the other files on one writer each.
    for file in {"r.db", PRECIOUS[list(WRITERS).index(writer) % len(PRECIOUS)]}:
        assert file in user.refused(*words, file)
    for _ in range(2):
        user.run(*words, "new/output")
    assert (user.folder / "new/output").stat().st_size


def test_rules_that_were_edited_are_not_replaced(user):
    assert "unedited" in user.refused("rules", "show", "monza", "--save", "my.yaml")
    for name in ("monza", "oval"):
        user.run("rules", "show", name, "--save", "copy.yaml")


def test_a_command_does_not_write_over_what_it_uses_under_any_name(user):
    user.run("play", "--replay", "game.json")
    (user.folder / "link.json").symlink_to("game.json")
    (user.folder / "same.json").hardlink_to(user.folder / "game.json")
    for name in ("game.json", "ada/../game.json", "link.json", "same.json"):
        assert "uses game.json" in user.refused("replay", "game.json", "--save", name)
    user.refused("games", "r.db", "--save", "r.db-wal")
    user.refused("replay", "game.json", "--save", "both", "--html", "both")
    user.refused("tournament", *bots("greedy", "random"), "--out", "both", "--save", "both")


@pytest.mark.parametrize("command", ["leaderboard", "sweep"])
def test_each_format_is_saved_as_it_is_printed_and_replaces_the_others(user, command):
    *words, save = WRITERS[command].split()
    for format in ("table", "markdown", "csv", "json", "latex", "html", "table"):
        assert user.run(*words, "--format", format, save, "out").stdout == ""
    assert (user.folder / "out").read_bytes() == user.run(*words).stdout.encode()


def test_a_replay_is_written_though_nobody_reads_the_story(user):
    referee = user.start("play", "--rules", "rolling-raceway", "--set", "laps=40", "--replay", "g")
    referee.stdout.close()
    referee.wait()
    user.run("replay", "g", "--verify")


@pytest.mark.parametrize(
    "words",
    [
        "feedback r.db --out public/a/b",
        "site r.db --out season/public",
        "tournament --bot greedy --bot random --out public/a/r.db",
        "tournament season.yaml --out public/season",
        "seed season.yaml --out public/season",
        "tournament season.yaml --out .",
        "feedback r.db --out .",
        "marks r.db --save public/marks.csv",
        "leaderboard r.db --format html --show-seed --save public/seed.html",
        "site r.db --out public --home public/home",
    ],
)
def test_private_files_and_a_site_never_nest(user, words):
    assert re.search("a site|the site|is private", user.refused(*words.split()))


@pytest.mark.parametrize(
    "making",
    [
        "{raceway} feedback r.db --out new/a/b",
        "{raceway} marks r.db --save new/a/marks.csv",
        "{raceway} seed season.yaml --out new/a/season",
        "{raceway} leaderboard r.db --format html --show-seed --save new/all.html",
        "mkdir -p new/a && cp r.db new/a/old",
        "mkdir new && echo 'seed: secret' > new/cup.yaml",
    ],
)
def test_a_folder_with_private_files_deep_in_it_does_not_become_a_site(user, making):
    assert user.shell(making.format(raceway=shlex.join(RACEWAY))).returncode == 0
    assert "new holds" in user.refused("site", "r.db", "--out", "new")


def test_a_site_that_is_killed_leaves_no_draft_to_be_served(user):
    user.run("tournament", *bots("greedy", "random"), "--deals", 200, "--out", "big.db")
    before = user.files()
    writer = user.start("site", "big.db", "--out", "public/more", "--games", 400)
    wait_until(lambda: list(user.folder.glob("**/*drafts/**/3")))
    kill(writer.pid)
    writer.wait()
    assert user.files() == before


def test_a_sites_page_feedback_and_marks_with_a_new_column_are_not_replaced(user):
    user.run("feedback", "r.db", "--out", "private")
    for page in ("private/ada.html", "public/index.html"):
        user.refused("leaderboard", "r.db", "--format", "html", "--save", page)
    for _ in range(2):
        user.run("leaderboard", "r.db", "--format", "html", "--show-seed", "--save", "seed.html")
    user.write("marks.csv", user.run("marks", "r.db").stdout.replace("detail", "detail,comment"))
    user.refused("marks", "r.db", "--save", "marks.csv")


@pytest.mark.parametrize("target", ["ada", "roster.csv/out"])
def test_a_place_where_no_file_can_be_is_refused_before_the_games(user, target):
    user.refused("tournament", *bots("greedy", "random"), "--out", "new.db", "--save", target)
