"""A bot is charged for its own time, and not for what the machine does to it."""

import json
import os
import re
import sys
import time
from contextlib import suppress
from types import SimpleNamespace

import psutil
import pytest

from tests.user import UNDER_WINE, WINDOWS, bots, unruly, wait_until

SHORT_RACE = ("--set", "max_rounds=3")


@pytest.mark.parametrize(
    "how", ["compute", pytest.param("compute-in-child", marks=pytest.mark.slow)]
)
def test_an_overloaded_machine_forfeits_no_bot_and_is_reported(user, how):
    if sys.platform != "linux":
        pytest.skip("confining a run to one core needs Linux")
    one_core = {min(os.sched_getaffinity(0))}
    flags = ("--move-ms", 100, "--bank-ms", 0, "--workers", 8, "--deals", 8, "--out", "r.db")
    done = user.run(
        "tournament",
        *bots(unruly(how, 0.04), "greedy"),
        *flags,
        *SHORT_RACE,
        preexec_fn=lambda: os.sched_setaffinity(0, one_core),
    )
    assert [game["faults"] for game in user.games()] == [[]] * 16
    assert done.stderr.count("the machine is overloaded") == 1


@pytest.fixture
def true_cpu_times(monkeypatch):
    """Wine 8 reports our own CPU time as any other process's, but gets each thread's right."""

    def of_its_threads(process):
        threads = process.threads()
        return SimpleNamespace(
            user=sum(thread.user_time for thread in threads),
            system=sum(thread.system_time for thread in threads),
        )

    if UNDER_WINE:
        monkeypatch.setattr(psutil.Process, "cpu_times", of_its_threads)


@pytest.mark.slow
@pytest.mark.usefixtures("each_body", "true_cpu_times")
@pytest.mark.parametrize(
    ("flags", "kinds"),
    [(("compute", 0.04), []), (("compute", 600), ["timeout"]), (("think", 600), ["timeout"])],
    ids=["needs 40 ms", "spins", "sleeps"],
)
def test_with_every_core_taken_only_a_bot_that_is_too_slow_times_out(user, flags, kinds):
    for _ in range(min(6 * os.cpu_count(), 96)):
        user.start("-S", "-c", "while True: pass", program=[sys.executable])
    game = user.play(unruly(*flags), "greedy", "--move-ms", 150, "--bank-ms", 0)
    assert [fault["kind"] for fault in game["faults"]] == kinds


@pytest.mark.usefixtures("each_body")
def test_freezing_and_thawing_the_whole_run_forfeits_no_bot(user):
    seen = user.write("seen.log", "")
    bot = unruly("compute", 0.02, "--log", seen)
    move_ms = 280 if WINDOWS else 70  # whose timers are eight times as coarse
    clock = ("--move-ms", move_ms, "--bank-ms", 0)
    referee = user.start("play", bot, bot, *clock, "--seed", 1, "--json")
    wait_until(lambda: '"thinking"' in seen.read_text())
    tree = [psutil.Process(referee.pid), *psutil.Process(referee.pid).children(recursive=True)]
    frozen = move_ms / 350  # nearly three times the limit
    for _ in range(4):
        for act, order, pause in ("suspend", tree, frozen), ("resume", tree[::-1], 0.03):
            for process in order:
                with suppress(psutil.Error):
                    getattr(process, act)()
            time.sleep(pause)
    assert json.loads(referee.communicate()[0])["faults"] == []


def test_a_timeout_is_told_with_figures_that_stay_out_of_the_games(user):
    field = bots(unruly("think", 600), "greedy")
    flags = ("--move-ms", 30, "--bank-ms", 0, "--deals", 6, "--workers", 1, "--out", "r.db")
    stderr = user.run("tournament", *field, *flags).stderr
    figures = r"it took [\d,]+ ms and got about \d+ ms of CPU.*; it had 30 ms"
    assert re.search(figures, stderr)
    assert "--replay-bot unruly" in stderr
    assert not re.search(r"\d ms", user.run("games", "r.db").stdout)
