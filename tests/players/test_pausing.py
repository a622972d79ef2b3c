"""A bot that works between its turns is paused. What that saves is in `scripts/benchmark`."""

import os
import sys

import psutil
import pytest

from tests.user import bots, kill, need_sandbox, unruly, wait_until

STUCK = unruly("think", 600, "--turn", 2, name="honest")


def paused_burners(referee):
    def is_paused_burner(process):
        try:
            words = process.cmdline()
            return "burn" in words and "python" in words[0] and process.status() == "stopped"
        except psutil.Error:
            return False

    return list(filter(is_paused_burner, psutil.Process(referee.pid).children(recursive=True)))


@pytest.mark.parametrize(("threads", "flags"), [(1, []), (8, []), (8, ["--sandbox"])])
def test_a_bot_that_burns_is_paused_while_another_thinks(user, threads, flags):
    if flags:
        need_sandbox()
    burner = user.unruly_folder("burner", "burn", threads)
    honest = user.unruly_folder("honest", "think", 600, "--turn", 2)
    referee = user.start("play", burner, honest, "--no-time-limit", "--seed", 1, *flags)
    (process,) = wait_until(lambda: paused_burners(referee), patience=20)
    kill(referee.pid)
    wait_until(lambda: not process.is_running() or process.status() == "zombie")


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux gives each thread its cores")
def test_its_threads_keep_to_their_workers_core(user):
    field = bots(unruly("burn", 8), STUCK)
    workers = len(os.sched_getaffinity(0))
    referee = user.start("tournament", *field, "--workers", workers, "--no-time-limit")
    process = wait_until(lambda: paused_burners(referee), patience=20)[0]
    wait_until(lambda: {len(os.sched_getaffinity(t.id)) for t in process.threads()} == {1})


@pytest.mark.slow
def test_it_forfeits_nothing_and_is_named(user):
    field = bots(unruly("burn", 2), unruly("compute", 0.05, name="honest"))
    done = user.run("tournament", *field, "--deals", 8, "--workers", 1, "--out", "r.db")
    assert "unruly uses more CPU time than its turns take" in done.stderr
    assert "honest uses" not in done.stderr
    assert [game["faults"] for game in user.games()] == [[]] * 16


def test_a_bot_that_behaves_is_never_paused(user):
    field = bots(unruly("tell-of-pauses", "paused"), unruly("compute", 0.03, name="thinker"))
    user.run("tournament", *field, "--deals", 2, "--workers", 1)
    assert not (user.folder / "paused").exists()
