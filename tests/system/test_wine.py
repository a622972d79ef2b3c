"""Windows Python, under Wine, plays the same games as Linux. CI runs the body's tests there too."""

import subprocess

import pytest

from tests.user import ROOT, need, wait_until

WINE = [ROOT / "scripts/wine"]


@pytest.mark.slow
def test_the_demo_gives_the_same_bytes_on_windows(user):
    need("wine", "micromamba")

    def on_windows(*words):
        command = [*WINE, "-m", "raceway_cli", *map(str, words)]
        return subprocess.check_output(command, cwd=user.folder, stdin=subprocess.DEVNULL)

    demo = ("tournament", ROOT / "tournaments/demo.yaml", "--deals", 20, "--seed", 1)
    on_windows(*demo, "--out", "windows.db")
    user.run(*demo, "--out", "linux.db")
    games = user.run("games", "linux.db").stdout
    assert games.count('"faults":[]') == 240
    assert on_windows("games", "windows.db") == games.encode()
    assert user.run("games", "windows.db").stdout == games


@pytest.mark.slow
def test_a_run_ends_what_it_left_behind_and_keeps_its_status(user):
    need("wine", "micromamba")
    leaver = """
import subprocess, sys
subprocess.Popen([sys.executable, "-c", "import time; time.sleep(600)  # left behind"])
print("done")
sys.exit(3)
"""
    running = user.start("-c", leaver, program=WINE, stdin=subprocess.DEVNULL)
    assert running.communicate(timeout=300)[0] == "done\n"
    assert running.returncode == 3
    wait_until(lambda: not user.processes("left behind"))


@pytest.mark.slow
def test_a_run_that_ends_leaves_another_alone(user):
    need("wine", "micromamba")
    waiter = "print('ready', flush=True); print(input())"
    waiting = user.start("-c", waiter, program=WINE, stdin=subprocess.PIPE)
    assert waiting.stdout.readline() == "ready\n"
    assert user.start("-c", "", program=WINE, stdin=subprocess.DEVNULL).wait(300) == 0
    assert waiting.communicate("still here\n", timeout=300)[0] == "still here\n"
