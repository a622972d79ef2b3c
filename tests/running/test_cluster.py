"""A real scheduler and two worker processes, on loopback."""

import os
import signal

import pytest

from tests.planning import platforms
from tests.planning.course import hand_in, script
from tests.running.cluster import Cluster
from tests.user import bots, need, need_sandbox, starts_in, unruly, wait_until

pytestmark = pytest.mark.slow


@pytest.fixture
def cluster(user):
    return Cluster(user)


def test_a_worker_dies_and_the_games_are_those_of_a_local_run(user, cluster):
    need("cc")
    doomed, _ = cluster.workers("one", "two")
    user.run("bot", "new", "c", "compiled")
    slow = user.unruly_folder("slow", "think", 0.001)
    command = ("tournament", *bots("compiled", slow, "random"), "--seed", 1, "--no-time-limit")

    running = user.start(*command, "--deals", 200, "--out", "r.db", *cluster.flags)
    wait_until(lambda: user.stored() > 200)
    doomed.kill()
    assert user.stored() < 1200
    assert running.wait(200) == 0, running.stderr.read()
    assert not (user.folder / "compiled/bot").exists()
    assert list((user.folder / "two").rglob("bot"))

    # Local and cluster runs resume each other.
    user.run(*command, "--deals", 205, "--out", "r.db")
    user.run(*command, "--deals", 210, "--out", "r.db", *cluster.flags)
    user.run(*command, "--deals", 210, "--out", "local.db")
    assert user.run("games", "r.db").stdout == user.run("games", "local.db").stdout

    compare = ("compare", "compiled", "random", "--seed", 1, "--elo1", 50)
    assert user.run(*compare, *cluster.flags).stdout == user.run(*compare).stdout


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGKILL])
def test_a_caller_that_stops_leaves_no_bot_on_the_workers(user, cluster, number):
    cluster.workers("one", "two")
    seen = user.write("seen.log", "")
    stuck = user.unruly_folder("stuck", "think", 600, "--log", seen)
    flags = ("--no-time-limit", "--out", "r.db", *cluster.flags)
    running = user.start("tournament", *bots(stuck, "greedy"), *flags)
    wait_until(lambda: seen.read_text().count('"thinking"') == 2)
    os.killpg(running.pid, number)
    assert running.wait(60) == (130 if number == signal.SIGINT else -number)
    if number == signal.SIGKILL:
        wait_until(lambda: not user.processes("bot.py"))
    assert "Traceback" not in running.stderr.read()
    assert user.processes("bot.py") == []
    assert user.stored() == 0
    user.run("tournament", *bots("greedy", "random"), "--deals", 2, *cluster.flags)


def test_limits_and_the_sandbox_hold_and_broken_bots_are_named(user, cluster):
    need_sandbox()
    cluster.workers("one")
    field = bots(
        user.unruly_folder("spy", "read", user.write("secret", "")),
        user.unruly_folder("hog", "hold", 300, "--turn", 3),
        user.unruly_folder("sloth", "think", 600),
        user.unruly_folder("unbuilt", more="build: 'false'"),
        unruly(name="typed"),
    )
    flags = ("--sandbox", "--memory-mb", 100, "--bank-ms", 0, "--deals", 1, "--out", "r.db")
    flags += ("--seed", 1, "--move-ms", 2000)
    refusal = user.run("tournament", *field, *flags, *cluster.flags, status=1).stderr
    assert "typed cannot play: a command line cannot travel" in refusal
    assert "unbuilt cannot play: on the worker at" in refusal

    done = user.run("tournament", *field, *flags, *cluster.flags, "--broken-bots", "exclude")
    assert "unbuilt  the latest entry is broken: its build failed" in done.stdout
    story = user.run("replay", "r.db", "--game", "1:hog,spy").stdout
    assert "over 100 MB of memory" in story
    assert 'spy says: "refused"' in story
    assert {game["faults"][0]["kind"] for game in user.games("r.db", "--bot", "sloth")} == {
        "timeout"
    }


def test_an_earlier_hand_in_plays_and_a_script_brings_its_helper(user, cluster):
    cluster.workers("one")
    user.write("roster.csv", "id,name,files\n1,Kim,entries/*\n")
    user.write("cup.yaml", "roster: roster.csv\nbots: [own/bot.py]\ndeals: 2\nsandbox: false")
    user.write("own/bot.py", "import brain")
    user.write("own/brain.py", script(1))
    hand_in(user, "good.py", script())
    hand_in(user, "broken.py", "def (:", day=1)
    told = user.run("tournament", "cup.yaml", "--out", "r.db", *cluster.flags).stderr
    assert "Passing over broken.py of Kim" in told
    assert [game["faults"] for game in user.games()] == [[]] * 4


def test_marks_from_a_cluster_are_those_of_a_local_run(user, cluster):
    cluster.workers("one")
    platforms.set_up(user, platforms.canvas, platforms.CLASS[:5])
    command = "grade", "course.yaml", "--seed", 1, "--out"
    marks = user.run(*command, "far.db", *cluster.flags).stdout
    assert "alike" in marks and marks == user.run(*command, "near.db").stdout


def test_a_slow_starter_waits_on_a_worker_and_is_then_hung_up_on(user, cluster):
    cluster.workers("one")
    log = user.write("seen.log", "")
    slow = user.unruly_folder("slow", "slow-start", 0.6, "--log", log)
    user.run("tournament", *bots(slow, "greedy"), "--deals", 200, "--out", "r.db", *cluster.flags)
    assert len({process for process, _ in starts_in(log)}) == 2
    wait_until(lambda: not user.processes("bot.py"))
    assert log.read_text().count('"hung_up": true') == 3
