import subprocess
import sys

import numpy as np
import pytest

from raceway_cli.analysis import cache
from raceway_cli.analysis.solve import solve
from raceway_cli.engine.evaluator import Unsolved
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
