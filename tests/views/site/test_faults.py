"""A contest whose bots fault in every way, as its entrants see it."""

import json
import re
import sys
from base64 import b64decode
from html import unescape

import pytest

from raceway_cli.system.shell import join_command
from tests.user import User

LIMITS = {"start_ms": 2000, "move_ms": 200, "bank_ms": 400, "memory_mb": 100}
BOT = """
import json, sys, time
conduct, held, games = sys.argv[1], [], 0
for message in map(json.loads, sys.stdin):
    if message["type"] == "hello":
        is_monza, limits = message["game"] == "monza", message["limits"]
        if conduct == "sleepy" and not is_monza:
            time.sleep(4)
    if message["type"] == "start":
        turns, seat = 0, message["seat"]
    if "id" not in message:
        continue
    move = 0
    if message["type"] == "turn":
        turns += 1
        if conduct == "slow":
            time.sleep(1)
        if conduct == "spender":
            time.sleep(0.45)
        if conduct == "budgeter":
            time.sleep(message["time_ms"] / 2000 + 0.2)
        if conduct == "hungry":
            held.append(b"x" * (150 << 20))
            time.sleep(0.1)
        if conduct == "varied" and is_monza and seat == 0:
            raise RuntimeError("lost")
        if conduct == "varied":
            move = -1
            if not is_monza:
                print("hello?", flush=True)
    print(json.dumps({"id": message["id"], "move": move}), flush=True)
"""
FAULTS = {
    "slow": {"timeout"},
    "spender": {"timeout"},
    "budgeter": {"timeout"},
    "hungry": {"crash"},
    "varied": {"crash", "illegal", "malformed"},
    "sleepy": {"start"},
}


def enter(teacher, conduct, folder):
    teacher.write(f"{folder}/bot.py", BOT)
    run = [sys.executable, "-S", "bot.py", conduct]
    teacher.write(f"{folder}/bot.yaml", json.dumps({"run": run}))


def run_season(teacher, ids, *more_races):
    teacher.write("roster.csv", "id,name,files\n" + "".join(f"{i},{i},in/{i}*\n" for i in ids))
    season = {
        "roster": "roster.csv",
        "bots": ["greedy"],
        "seed": "5eed0c0ffee1234567890abcdef98765",
        "deals": 1,
        "schedule": "gauntlet",
        "limits": LIMITS,
        "broken_bots": "exclude",
        "sandbox": False,
        "races": [{"name": "oval"}, {"name": "speedway", "rules": "rolling-raceway"}],
    }
    season["races"] += more_races
    teacher.write("season.yaml", json.dumps(season))
    told = teacher.run("tournament", "season.yaml", "--out", "season").stderr
    teacher.run("site", "season", "--out", "public", "--games", 1)
    teacher.run("feedback", "season", "--out", "private", "--faults", 1)
    return told


@pytest.fixture(scope="module")
def contest(tmp_path_factory):
    teacher = User(tmp_path_factory.mktemp("contest"))
    for conduct in FAULTS:
        enter(teacher, conduct, f"in/{conduct}")
    teacher.told = run_season(teacher, FAULTS)
    return teacher


def sections(file, id):
    return re.findall(rf'(?s)<section id="{id}".*?</section>', file.read_text("ascii"))


def words_in(file, id):
    return " ".join(unescape(re.sub("<.*?>", " ", sections(file, id)[0])).split())


def save_downloads(user, section):
    for name, data in re.findall(r'download="(.*?)" href=".*?base64,(.*?)"', section):
        user.write(name, b64decode(data))


def commands_in(section):
    return [unescape(command) for command in re.findall('<pre class="command">(.*?)<', section)]


@pytest.mark.parametrize("conduct", FAULTS)
def test_the_command_in_feedback_repeats_the_fault(contest, user, conduct):
    enter(user, conduct, "mine")
    repeated = set()
    for section in sections(contest.folder / f"private/{conduct}.html", r"fault-\d+"):
        kind = re.search(r"Fault \d+: (\w+)", section)[1]
        save_downloads(user, section)
        done = user.shell(commands_in(section)[0].replace("YOUR_BOT", "./mine"))
        assert done.returncode == 1, done.stdout + done.stderr
        assert f"`{kind}` fault" in done.stderr
        assert ("over 100 MB" in done.stderr) == (conduct == "hungry")
        repeated.add(kind)
    assert repeated == FAULTS[conduct]


def test_a_bot_that_reads_its_time_can_use_the_other_commands_too(contest, user):
    enter(user, "budgeter", "mine")
    section = sections(contest.folder / "private/budgeter.html", "fault-1")[0]
    save_downloads(user, section)
    debug, feed, watch = commands_in(section)
    bot = join_command([sys.executable, "mine/bot.py", "budgeter"])
    for command in (
        debug.replace("YOUR_BOT", "./mine") + " --wait",
        feed.replace("YOUR_COMMAND", bot),
        watch,
    ):
        assert user.shell(command).returncode == 0
    offered = (user.folder / "fault-1.jsonl").read_text()
    assert json.loads(offered.splitlines()[0])["limits"] == LIMITS
    user.run("bot", "debug", "./mine", "fault-1.json", "--input", "in.jsonl")
    assert (user.folder / "in.jsonl").read_text() == offered


@pytest.mark.parametrize("conduct", ["spender", "hungry"])
def test_so_does_the_command_that_the_organiser_gets(contest, conduct):
    told = re.search(rf"(?s)First (`\w+` fault) of {conduct}.*?it: ([^\n]*)", contest.told)
    assert told[1] in contest.shell(told[2]).stderr


def test_each_kind_of_fault_has_a_game_to_open_and_names_its_races(contest):
    page = contest.folder / "public/bots/varied.html"
    kinds = sections(page, "faults")[0].split("<h3>")[1:]
    assert [bool(re.search(r'href="../games/\w+\.html', kind)) for kind in kinds] == [True] * 3
    assert re.search(r"malformed .* \d+ in speedway\.", words_in(page, "faults"))


@pytest.mark.parametrize("page", ["public/bots/sleepy.html", "private/sleepy.html"])
def test_a_failed_start_names_its_race(contest, page):
    told = words_in(contest.folder / page, "unranked")
    assert "It failed to start in the race speedway" in told
    assert "oval" not in told


def test_so_does_that_of_a_hand_in_that_is_passed_over(user):
    enter(user, "sound", "in/ada-1")
    secret = {"name": "HIDDEN", "rules": "rolling-raceway", "secret": True}
    run_season(user, ["ada"], secret)
    enter(user, "sleepy", "in/ada-2")
    run_season(user, ["ada"], secret)
    for page in "public/bots/ada.html", "private/ada.html":
        assert "start in the race speedway" in words_in(user.folder / page, "version")
        assert "HIDDEN" not in (user.folder / page).read_text("ascii")
    assert "first game of speedway" in words_in(user.folder / "private/ada.html", "fault-1")


def test_answer_times_have_the_timeouts(contest):
    times = contest.json("leaderboard", "season", "--times", "--format", "json")["times"]
    slow = next(row for row in times if row["bot"] == "slow")
    assert slow["answers"] > 0
    assert slow["mean_ms"] >= 600  # all that it was allowed, since it never answers in time
    for page in "public/bots/slow.html", "private/slow.html":
        shown = words_in(contest.folder / page, "times")
        assert f"Slowest {slow['slowest_ms']:,.1f} ms Timeouts {slow['answers']}" in shown
