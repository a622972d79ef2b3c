"""The students' kit, and checking a bot as its course would."""

import re
import shlex
import shutil

import pytest

from tests.planning.course import script
from tests.user import ROOT, User

COURSE = """name: Games and search
roster: secret-list.csv
entries: secret-download.zip
seed: secret-seed
defaults: {run: python3 main.py}
limits: {move_ms: 700}
sandbox: false
bots: [greedy, ./secret-solution]
races:
  - {name: Open, rules: monza, set: {dice: 5}}
  - {name: secret-race, rules: monza, board: secret-board.yaml, secret: true}
marking:
  rules: monza
  deals: 5
  criteria:
    - {beats: random, points: 3}
    - {between: [greedy, ./secret-solution], points: 7}
"""


def hand_out(user, course=COURSE):
    oval = (ROOT / "raceway_cli/games/monza/builtin/boards/oval.yaml").read_text("utf-8")
    user.write("secret-board.yaml", oval.replace("name: oval", "name: secret-board") + "# x")
    user.write("course.yaml", course)
    user.run("handout", "course.yaml", "--out", "kit")
    return User(user.folder / "kit")


def all_text(kit):
    files = [path for path in kit.folder.rglob("*") if path.is_file()]
    return "".join(f"{path.relative_to(kit.folder)} {path.read_text('utf-8')}" for path in files)


def test_a_student_can_follow_the_page_and_learns_no_secret(user):
    kit = hand_out(user)
    assert "secret" not in all_text(kit)
    page = (kit.folder / "README.md").read_text("utf-8")
    assert "700 ms" in page and "dice=5" in page and "not given out" in page
    commands = re.findall(r"^raceway (.*?) +#", page, re.M)
    assert len(commands) == 3
    printed = [kit.run(*shlex.split(command)).stdout for command in commands]
    assert "passed the check" in printed[0] and "greedy" in printed[1]
    assert "beats random" in printed[2]
    assert "new or empty" in user.refused("handout", "course.yaml", "--out", "kit")


@pytest.mark.parametrize("marking", ["  secret: true\n", ""])
def test_a_marking_on_a_secret_board_is_left_out(user, marking):
    course = COURSE.replace("marking:\n", f"marking:\n  board: secret-board.yaml\n{marking}")
    assert "secret" not in all_text(hand_out(user, course))


def test_a_folder_is_checked_and_debugged_as_the_course_would_run_it(user):
    kit = hand_out(user)
    kit.write("mine/src/main.py", "import helper\n" + script())
    kit.write("mine/src/helper.py", "")
    kit.write("mine/venv/main.py", "")
    assert "passed the check" in kit.run("bot", "check", "mine").stdout

    shutil.copytree(kit.folder / "mine", user.folder / "mine")
    assert "no bot.yaml" in user.refused("bot", "check", "mine")
    user.run("bot", "check", "mine", "--tournament", "course.yaml")
    user.run("play", "greedy", "random", "--replay", "game.json")
    user.run("bot", "debug", "mine", "game.json", "--seat", 0, "--tournament", "course.yaml")

    slow = script("__import__('time').sleep(0.2) or 0")
    kit.write("mine/src/main.py", slow)
    practice = kit.folder / "practice.yaml"
    practice.write_text(practice.read_text().replace("700, bank_ms: 2000", "20, bank_ms: 0"))
    assert "timeout" in kit.run("bot", "check", "mine", status=1).stdout


def test_the_teachers_own_starter_is_handed_out_unless_it_holds_the_course(user):
    user.write("start/main.py", script())
    kit = hand_out(user, COURSE + "starter: start\n")
    assert [path.name for path in (kit.folder / "mybot").iterdir()] == ["main.py"]
    solved = COURSE.replace("bots: [greedy,", "bots: [{bot: start/main.py},")
    for course in (COURSE + "starter: .", solved + "starter: start"):
        user.write("course.yaml", course)
        assert "which is private" in user.refused("handout", "course.yaml", "--out", "other")
