"""Signals, deaths and full disks. A bot here may think for 600 s, so waiting for it would fail."""

import os
import signal
import time
from random import Random

import pytest

from tests.user import (
    KILLED,
    PYTHON_STARTER,
    bots,
    kill,
    kill_with_workers,
    press_ctrl_c,
    unruly,
    wait_until,
)


def thinkers(user):
    seen = user.folder / "seen.log"
    return seen.read_text().count('"thinking"') if seen.exists() else 0


def start_stuck(user):
    """A run whose two workers have each finished some games, and now wait on the bot."""
    bot = unruly("think", 600, "--turn", 30, "--log", "seen.log")
    flags = ("--no-time-limit", "--out", "r.db", "--workers", 2, "--seed", 1)
    running = user.start("tournament", *bots(bot, "greedy"), *flags)
    wait_until(lambda: thinkers(user) == 2)
    return running


@pytest.mark.parametrize(
    "interrupt",
    [
        press_ctrl_c,
        lambda pid: os.kill(pid, signal.SIGTERM),
        lambda pid: os.killpg(pid, signal.SIGTERM),
    ],
    ids=["Ctrl-C", "SIGTERM", "SIGTERM to all"],
)
def test_an_interrupt_leaves_no_bot_and_no_false_result(user, interrupt):
    running = start_stuck(user)
    wait_until(lambda: user.stored() >= 6)  # finished games reach the disk while others hang
    interrupt(running.pid)
    out, err = running.communicate(timeout=60)
    assert (running.returncode, out) == (130, "")
    assert "Traceback" not in err
    assert "--out r.db" in err
    assert user.processes("unruly.py") == []
    assert user.games()
    assert user.games("r.db", "--faults") == []


def test_ctrl_c_in_play(user):
    running = user.start(
        "play", unruly("think", 600, "--log", "seen.log"), "greedy", "--no-time-limit"
    )
    wait_until(lambda: thinkers(user))
    press_ctrl_c(running.pid)
    assert running.wait(60) == 130
    assert user.processes() == []


@pytest.mark.parametrize("end", [kill, kill_with_workers], ids=["the runner", "all of it"])
def test_sigkill_leaves_no_worker_and_no_bot(user, end):
    end(start_stuck(user).pid)
    wait_until(lambda: not user.processes())


@pytest.mark.slow
def test_a_run_killed_at_20_moments_ends_as_an_unbroken_one(user):
    field = bots(PYTHON_STARTER, "greedy", "random")
    command = ("tournament", *field, "--seed", 7, "--no-time-limit", "--format", "json")
    random, progress = Random(1), []
    for _ in range(20):
        stored = user.stored()
        running = user.start(*command, "--out", "r.db", "--deals", 10**6)
        if random.random() < 0.7:
            wait_until(lambda stored=stored: user.stored() > stored)
        time.sleep(random.uniform(0, 0.25))
        random.choice([kill, kill_with_workers])(running.pid)
        assert running.wait() == KILLED
        progress.append(user.stored())
    assert len(set(progress)) > 10

    deals = user.stored(figure="max(deal)") + 10
    resumed, unbroken = (
        user.run(*command, "--deals", deals, "--out", out) for out in ("r.db", "whole.db")
    )
    assert resumed.stdout == unbroken.stdout
    assert user.run("games", "r.db").stdout == user.run("games", "whole.db").stdout
    assert user.stored() == 6 * deals
    wait_until(lambda: not user.processes())


def test_a_killed_workers_games_are_played_again(user):
    command = ("tournament", *bots(unruly("think", 0.002), "greedy"), "--deals", 100, "--seed", 1)
    running = user.start(*command, "--out", "r.db", "--workers", 2, "--no-time-limit")
    wait_until(user.stored)
    kill(user.processes("spawn_main")[0])
    assert user.stored() < 200
    assert running.wait(120) == 0, running.stderr.read()
    user.run("tournament", *bots("unruly=greedy", "greedy"), *command[-4:], "--out", "whole.db")
    assert user.games() == user.games("whole.db")
    wait_until(lambda: not user.processes())


def test_workers_that_keep_dying_end_the_run(user):
    done = user.run("tournament", *bots(unruly("kill-referee"), "greedy"), "--workers", 1, status=1)
    assert "workers keep dying" in done.stderr


def test_a_full_disk_is_a_clear_error_and_what_was_stored_is_whole(user):
    import resource  # which Windows lacks

    def small_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (150_000, 150_000))

    command = ("tournament", *bots("greedy", "random"), "--seed", 1, "--deals", 3000)
    done = user.run(*command, "--out", "r.db", preexec_fn=small_disk, status=1)
    assert "disk" in done.stderr
    assert 0 < len(user.games()) < 6000
    user.run(*command, "--out", "r.db")
    user.run(*command, "--out", "whole.db")
    assert user.games() == user.games("whole.db")


@pytest.mark.parametrize("name", ["r.db", "link.db"])
def test_two_runs_cannot_share_a_results_file(user, name):
    running = start_stuck(user)
    if name == "link.db":
        (user.folder / name).symlink_to("r.db")
    done = user.run("tournament", *bots("greedy", "random"), "--out", name, status=1)
    assert "another run" in done.stderr
    assert running.poll() is None
