"""What each system's body must do: talk to a bot, measure it, and end its whole family."""

import json
from contextlib import suppress

import psutil
import pytest

from tests.user import bots, unruly, wait_until

pytestmark = pytest.mark.usefixtures("each_body")

BIG_MESSAGES = ("--rules", "monza-pro", "--set", "dice=12", "--set", "rerolls=0")
SHORT_CLOCK = ("--move-ms", 200, "--bank-ms", 0)
NO_CLOCK = ("--no-time-limit",)


@pytest.mark.parametrize(
    ("flags", "options", "kind", "detail"),
    [
        (["think", 600], SHORT_CLOCK, "timeout", "no answer in time"),
        (["compute", 600], SHORT_CLOCK, "timeout", "no answer in time"),
        (["compute-in-child", 600], SHORT_CLOCK, "timeout", "no answer in time"),
        (["deaf"], BIG_MESSAGES + SHORT_CLOCK, "timeout", "it stopped reading its input"),
        (["raise"], NO_CLOCK, "crash", "ValueError: no idea what to do"),
        (["orphan"], NO_CLOCK, "crash", "it exited with status 4"),
        (["flood", "x"], NO_CLOCK, "malformed", "over 1 MiB"),
        (["hold", 300], (*NO_CLOCK, "--memory-mb", 150), "crash", "over 150 MB of memory"),
        (["big-children", 70], (*NO_CLOCK, "--memory-mb", 150), "crash", "over 150 MB of memory"),
    ],
    ids=lambda value: value[0] if isinstance(value, list) else "",
)
def test_a_bot_gets_its_fault_and_leaves_no_process(user, flags, options, kind, detail):
    (fault,) = user.play(unruly(*flags), "greedy", *options)["faults"]
    assert fault["kind"] == kind
    assert detail in fault["detail"]
    wait_until(lambda: not user.processes())


def test_big_messages_and_much_stderr_get_through(user):
    bot = unruly("log", 1 << 20, "--log", "seen.log", "--turn", 1)
    assert user.play(bot, "greedy", *BIG_MESSAGES, *NO_CLOCK)["faults"] == []
    assert max(map(len, (user.folder / "seen.log").read_text().splitlines())) > 200 << 10


def test_memory_that_is_mapped_and_not_used_is_free(user):
    bot = unruly("map", 600, "--turn", 1)
    assert user.play(bot, "greedy", *NO_CLOCK, "--memory-mb", 150)["faults"] == []


def test_the_cpu_time_of_children_that_nobody_waits_for_is_counted(user):
    # Each of four children takes 0.15 s, and two ticks of 10 ms that a portable count rounds away.
    field = bots(unruly("busy-children", 0.17, "--turn", 1), "greedy")
    flags = ("--deals", 1, "--times", "--format", "json", *NO_CLOCK)
    (times,) = user.json("tournament", *field, *flags)["times"]
    assert 1.2 <= times["cpu_seconds"] < 2.4  # two seatings, and none counted twice


@pytest.mark.parametrize("how", ["with-env", "no-env"])
def test_a_child_in_a_new_session_with_no_pipes_ends_with_the_game(user, how):
    def detached():
        for process in psutil.process_iter():
            with suppress(psutil.Error, OSError):
                if f"detached from {user.folder}" in " ".join(process.cmdline()):
                    return True
        return False

    bot = unruly("detach", how, "--turn", 1)
    waiting = unruly("wait-for-go", name="waiting")
    referee = user.start("play", bot, waiting, *NO_CLOCK, "--seed", 1, "--json")
    wait_until(detached)
    user.write("go", "")
    assert json.loads(referee.communicate()[0])["faults"] == []
    wait_until(lambda: not detached(), patience=10)


def test_a_killed_runner_leaves_no_process_and_resumes(user):
    field = bots(unruly("detach", "--turn", 1), unruly("wait-for-go", name="waiting"))
    command = ("tournament", *field, "--deals", 2, "--seed", 1, "--out", "r.db", *NO_CLOCK)
    runner = user.start(*command)
    wait_until(lambda: user.processes("detached from"))
    runner.kill()
    wait_until(lambda: not user.processes())

    (user.folder / "go").mkdir()  # a file would be one that the bot mentions
    user.run(*command)
    assert [game["faults"] for game in user.games()] == [[]] * 4
