"""Windows Python, under Wine, plays the same games as Linux. CI runs the body's tests there too."""

import subprocess

import pytest

from tests.user import ROOT, need


@pytest.mark.slow
def test_the_demo_gives_the_same_bytes_on_windows(user):
    need("wine", "micromamba")

    def on_windows(*words):
        command = [ROOT / "scripts/wine", "-m", "raceway_cli", *map(str, words)]
        return subprocess.check_output(command, cwd=user.folder, stdin=subprocess.DEVNULL)

    demo = ("tournament", ROOT / "tournaments/demo.yaml", "--deals", 20, "--seed", 1)
    on_windows(*demo, "--out", "windows.db")
    user.run(*demo, "--out", "linux.db")
    games = user.run("games", "linux.db").stdout
    assert games.count('"faults":[]') == 240
    assert on_windows("games", "windows.db") == games.encode()
    assert user.run("games", "windows.db").stdout == games
