import subprocess
import sys

import pytest

from raceway_cli.system.locks import locked

COUNTER = """
import sys
from pathlib import Path
from raceway_cli.system.locks import locked

count = Path(sys.argv[1])
for _ in range(200):
    with locked(count.with_suffix(".lock")):
        count.write_text(str(int(count.read_text()) + 1))
"""


def test_one_process_holds_a_lock_at_a_time_and_no_file_is_left(tmp_path):
    count = tmp_path / "count"
    count.write_text("0")
    counters = [subprocess.Popen([sys.executable, "-c", COUNTER, count]) for _ in range(3)]
    assert [counter.wait() for counter in counters] == [0, 0, 0]
    assert count.read_text() == "600"
    assert list(tmp_path.iterdir()) == [count]


def test_a_held_lock_is_refused_to_one_who_will_not_wait(tmp_path):
    with locked(tmp_path / "lock"):
        with pytest.raises(BlockingIOError), locked(tmp_path / "lock", wait=False):
            pass
        assert (tmp_path / "lock").exists()
