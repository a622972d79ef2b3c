import sys

import psutil
import pytest

import raceway_cli
from tests.user import bots, unruly, wait_until

STUCK = unruly("think", 600, "--log", "seen.log")


@pytest.mark.skipif(sys.platform == "darwin", reason="macOS cannot pin")
@pytest.mark.parametrize(
    "command",
    [("tournament", *bots(STUCK, "greedy")), ("compare", STUCK, "greedy", "--raw")],
    ids=lambda command: command[0],
)
def test_each_worker_shares_a_core_of_its_own_with_its_bots(user, command):
    cores, seen = psutil.Process().cpu_affinity()[:2], user.write("seen.log", "")
    user.start(*command, "--pin", "--workers", 2, "--no-time-limit")
    wait_until(lambda: seen.read_text().count('"thinking"') == 2)
    thinkers = [p for p in map(psutil.Process, user.processes("unruly.py")) if "-S" in p.cmdline()]
    assert sorted(bot.cpu_affinity() for bot in thinkers) == [cores[:1], cores[-1:]]
    assert all(bot.parent().cpu_affinity() == bot.cpu_affinity() for bot in thinkers)


def test_a_system_that_cannot_pin_says_so_and_plays(monkeypatch):
    monkeypatch.setattr("raceway_cli.system.machine.LINUX_SHORTCUTS", False)
    with pytest.warns(UserWarning, match="--pin does nothing here"):
        results = raceway_cli.run_tournament(bots=["greedy", "random"], deals=2, pin=True)
    assert raceway_cli.rate(results).games == 4
