import os
import re
import signal
import subprocess
import sys

import pytest

from raceway_cli.system import machine
from tests.user import ROOT, bots, unruly

V1 = "sys/fs/cgroup/cpu/cpu.cfs_"


@pytest.mark.parametrize(
    ("membership", "files", "quotas"),
    [
        ("0::/", {"sys/fs/cgroup/cpu.max": "150000 100000"}, [1.5]),
        ("0::/", {"sys/fs/cgroup/cpu.max": "max 100000"}, []),
        ("0::/pod/box", {"sys/fs/cgroup/pod/cpu.max": "50000 100000"}, [0.5]),
        ("3:cpu,cpuacct:/docker/1", {V1 + "quota_us": "200000", V1 + "period_us": "100000"}, [2]),
        ("3:cpu:/", {V1 + "quota_us": "-1", V1 + "period_us": "100000"}, []),
    ],
)
def test_a_containers_cpu_quota_is_read(user, membership, files, quotas):
    user.write("proc/self/cgroup", f"4:memory:/\n{membership}\n")
    for name, text in files.items():
        user.write(name, text + "\n")
    assert machine.cpu_quotas(user.folder) == quotas


def test_a_quota_limits_the_workers(monkeypatch):
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: range(64))
    monkeypatch.setattr(machine, "cpu_quotas", lambda: [8, 1.5])
    assert machine.usable_cores() == 2


def ignore_sigchld():
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)


def test_a_parent_that_ignores_sigchld_changes_nothing(user):
    field = bots(unruly("orphan"), "greedy")
    user.run("tournament", *field, "--deals", 1, "--out", "r.db", preexec_fn=ignore_sigchld)
    assert user.games()[0]["faults"][0]["detail"] == "it exited with status 4"

    script = "import raceway_cli, sys; rules = raceway_cli.load_rules('monza')\n"
    script += "print(raceway_cli.play(rules, sys.argv[1:]).faults[0].detail)"
    command = [sys.executable, "-c", script, *field[1::2]]
    told = subprocess.check_output(command, cwd=user.folder, preexec_fn=ignore_sigchld, text=True)
    assert told == "it exited with status 4\n"


def test_only_the_system_folder_reads_proc():
    package = ROOT / "raceway_cli"
    readers = {
        path.parent.name
        for path in package.rglob("*.py")
        if re.search(r"""["']/proc\b""", path.read_text(encoding="utf-8"))
    }
    assert readers == {"system"}
