import os
import subprocess
import sys
from threading import Event

import numpy as np
import pytest

from raceway_cli.analysis import cache
from raceway_cli.analysis.solve import solve
from raceway_cli.engine.evaluator import Unsolved
from raceway_cli.reporter import Reporter, reporting
from tests.analysis.setups import monza

WORKER = """
import sys, time, numpy
from pathlib import Path
from raceway_cli.analysis.cache import TableCache

def build():
    print("built")
    time.sleep(0.3)
    return {"table": numpy.arange(100_000)}

print("ready", flush=True)
sys.stdin.read()
print(TableCache(Path(sys.argv[1]), "any").tables("test", build)["table"].sum())
"""


def fetch(folder, setup=None):
    """Whether the table had to be built, in a process that remembers nothing."""
    cache._slot.cache_clear()
    built = []

    def build():
        built.append(True)
        return {"table": np.arange(1000)}

    tables = cache.TableCache(folder, (setup or monza()).digest).tables("test", build)
    assert tables["table"].tolist() == [*range(1000)]
    return bool(built)


def test_tables_are_kept_by_set_up(tmp_path):
    assert [fetch(tmp_path), fetch(tmp_path), fetch(tmp_path, monza(dice=3))] == [True, False, True]


def test_processes_that_ask_at_once_build_once(tmp_path):
    command = [sys.executable, "-c", WORKER, tmp_path / "new"]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    workers = [subprocess.Popen(command, **pipes) for _ in range(3)]
    assert [worker.stdout.readline() for worker in workers] == ["ready\n"] * 3
    for worker in workers:
        worker.stdin.close()
    said = []
    for worker in workers:
        with worker:
            said += worker.stdout.read().split()
    assert sorted(said) == ["4999950000"] * 3 + ["built"]


@pytest.mark.parametrize(
    "damage",
    [lambda data: b"", lambda data: data[:-9], lambda data: data[:900] + b"\xff" + data[901:]],
)
def test_a_damaged_file_is_rebuilt(tmp_path, damage):
    fetch(tmp_path)
    (file,) = tmp_path.glob("*.tables")
    file.write_bytes(damage(file.read_bytes()))
    assert [fetch(tmp_path), fetch(tmp_path)] == [True, False]


def test_a_folder_that_cannot_be_written_is_no_error(tmp_path):
    (tmp_path / "file").touch()
    assert fetch(tmp_path / "file" / "cache")


def test_a_refusal_is_kept_too(tmp_path):
    def refuse():
        raise Unsolved("too large")

    for build in refuse, pytest.fail:
        cache._slot.cache_clear()
        with pytest.raises(Unsolved, match="too large"):
            cache.TableCache(tmp_path, monza().digest).tables("test", build)


def test_a_solution_reads_back_the_same(tmp_path):
    first = solve(monza(), 2, tmp_path)
    cache._slot.cache_clear()
    assert len(list(tmp_path.glob("*.tables"))) == 2
    assert solve(monza(), 2, tmp_path) == first


def test_a_full_cache_loses_the_tables_that_were_used_longest_ago(tmp_path, monkeypatch):
    setups = [monza(dice=dice) for dice in (1, 2, 3)]
    for age, setup in enumerate(setups[:2], 1):
        fetch(tmp_path, setup)
        [file] = tmp_path.glob(f"*{setup.digest}*")
        os.utime(file, (age, age))
    monkeypatch.setattr(cache, "MAX_BYTES", 2.5 * file.stat().st_size)
    assert [fetch(tmp_path, setups[n]) for n in (0, 2, 0, 1)] == [False, True, False, True]


@pytest.mark.processes
def test_tables_are_built_once_for_a_user_and_not_for_each_home(user):
    env = {"RACEWAY_CACHE": "", "XDG_CACHE_HOME": str(user.folder / "own")}

    def files():
        return {file: file.stat().st_ino for file in user.folder.rglob("*.tables")}

    user.run("solve", "--set", "dice=2", "--home", "one", env=env)
    built = files()
    assert built and all(file.is_relative_to(user.folder / "own/raceway") for file in built)
    user.run("solve", "--set", "dice=2", "--home", "two", env=env)
    assert files() == built


def test_a_long_build_says_what_it_does_and_shows_its_steps(tmp_path, monkeypatch):
    told, noted = [], Event()

    class Listener(Reporter):
        def note(self, text):
            told.append(text)
            noted.set()

        def show_progress(self, done, total, what, unit):
            noted.wait(60)
            told.append((done, total))

    monkeypatch.setattr(cache, "_LONG", 0)
    setup = monza(dice=2)
    with reporting(Listener()):
        setup.evaluator(2, tmp_path)
    spaces = sum(bool(space.next) for space in setup.board.spaces)
    assert told[0].endswith(f"done once, and they are kept in {tmp_path}.")
    assert told[1 : spaces + 1] == [(done, spaces) for done in range(spaces)]


def test_a_served_builtin_keeps_to_the_chosen_cache(user):
    env = {"RACEWAY_CACHE": "chosen", "XDG_CACHE_HOME": str(user.folder / "usual")}
    user.run("bot", "check", "expert", "--rules", "monza", env=env)
    assert [*user.folder.glob("chosen/*.tables")] and not (user.folder / "usual").exists()
