"""A cluster that fails gives one clear line, or the run goes on without the bad worker."""

import os
import shutil
import signal
import socket
import subprocess
import sys
from importlib.metadata import version

import pytest

from raceway_cli.running.executors.dask_worker import identity
from tests.running.cluster import Cluster
from tests.user import ROOT, bots, need, wait_until

pytestmark = pytest.mark.slow

QUICK = ("tournament", *bots("greedy", "random"), "--deals", 3)
OLD_DASK = "2024.8.0"


def refusal(user, *flags, status=1, **options):
    """The one line that a run prints as it fails."""
    (line,) = user.run(*QUICK, *flags, status=status, **options).stderr.splitlines()
    return line


def without_raceway(user):
    """The environment of a Python that cannot import raceway."""
    user.write("bare/sitecustomize.py", "import sys\nsys.modules['raceway_cli'] = None\n")
    return {"PYTHONPATH": str(user.folder / "bare")}


class HeldRun:
    """A tournament that stays in the middle of its games until it is let go."""

    def __init__(self, user, cluster):
        self.user = user
        self.hold, self.log = user.write("hold", ""), user.write("run.log", "")
        self.seen = user.write("seen.log", "")
        script = f"""
import json, os, sys, time
for line in sys.stdin:
    message = json.loads(line)
    if message["type"] == "turn" and os.path.exists({str(self.hold)!r}):
        print("held", file=open({str(self.seen)!r}, "a"), flush=True)
        while os.path.exists({str(self.hold)!r}):
            time.sleep(0.05)
    if "id" in message:
        print(json.dumps({{"id": message["id"], "move": 0}}), flush=True)
"""
        field = bots(user.write("held.py", script), "random")
        self.command = ("tournament", *field, "--seed", 1, "--deals", 200, "--no-time-limit")
        with open(self.log, "w") as log:
            self.process = user.start(*self.command, "--out", "r.db", *cluster.flags, stderr=log)

    def wait_for_bots(self, count):
        wait_until(lambda: self.seen.read_text().count("held") >= count)

    def wait_for_line(self, text):
        wait_until(lambda: text in self.log.read_text())

    def end(self, status):
        """Wait for the run to end, and return the lines of its stderr."""
        assert self.process.wait(60) == status, self.log.read_text()
        lines = self.log.read_text().splitlines()
        assert [line for line in lines if "Traceback" in line or "distributed" in line] == []
        return lines

    def finish(self):
        """Let the run go on, and check that its games are those of a run on this machine."""
        self.hold.unlink()
        lines = self.end(0)
        self.user.run(*self.command, "--out", "local.db")
        assert self.user.games("r.db") == self.user.games("local.db")
        return lines


def test_a_mistyped_address(user):
    for address in ("nonsense://127.0.0.1:1", "127.0.0.1:port"):
        assert "not a scheduler's address" in refusal(user, "--cluster", address, status=2)


@pytest.mark.parametrize("listens", [False, True])
def test_no_scheduler(user, listens):
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        if listens:
            silent.listen()
        address = f"127.0.0.1:{silent.getsockname()[1]}"
        assert f"no Dask scheduler answers at {address}" in refusal(user, "--cluster", address)


def test_tls_without_certificates(user):
    with socket.create_server(("127.0.0.1", 0)) as server:
        flags = ("--cluster", f"tls://127.0.0.1:{server.getsockname()[1]}")
        assert "needs certificates" in refusal(user, *flags)
        absent = {
            f"DASK_DISTRIBUTED__COMM__TLS__{key}": "absent.pem"
            for key in ("CA_FILE", "CLIENT__CERT")
        }
        assert "cannot load the certificates" in refusal(user, *flags, env=absent)


def test_tls_with_the_right_and_the_wrong_certificates(user):
    need("openssl")

    def certified(name):
        request = "req -x509 -newkey rsa:2048 -nodes -days 1 -subj /CN=test"
        assert user.shell(f"openssl {request} -keyout {name}.key -out {name}.pem").returncode == 0
        settings = {"CA_FILE": f"{name}.pem"}
        for role in ("CLIENT", "SCHEDULER", "WORKER"):
            settings |= {f"{role}__CERT": f"{name}.pem", f"{role}__KEY": f"{name}.key"}
        return {f"DASK_DISTRIBUTED__COMM__TLS__{key}": file for key, file in settings.items()}

    right = certified("right")
    cluster = Cluster(user, "--protocol", "tls", env=right)
    cluster.workers("one", env=right)
    user.run(*QUICK, *cluster.flags, env=right)
    assert "certificate" in refusal(user, *cluster.flags, env=certified("wrong")).lower()


def test_a_scheduler_without_raceway(user):
    cluster = Cluster(user, env=without_raceway(user))
    assert f"the scheduler at {cluster.address} lacks this raceway" in refusal(user, *cluster.flags)


@pytest.mark.parametrize("number", [signal.SIGSTOP, signal.SIGKILL])
def test_a_scheduler_that_stops_answering(user, number):
    cluster = Cluster(user)
    cluster.workers("one")
    run = HeldRun(user, cluster)
    run.wait_for_bots(1)
    cluster.scheduler.send_signal(number)
    assert run.end(1)[-1].startswith(f"raceway: lost the scheduler at {cluster.address}")
    wait_until(lambda: not user.processes("held.py"))


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_run_can_be_ended_while_its_scheduler_is_frozen(user, number):
    cluster = Cluster(user)
    cluster.workers("one")
    run = HeldRun(user, cluster)
    run.wait_for_bots(1)
    cluster.scheduler.send_signal(signal.SIGSTOP)
    os.killpg(run.process.pid, number)
    assert "To play the rest" in run.end(130)[-1]
    run.hold.unlink()


def test_a_worker_that_is_frozen_before_the_run(user):
    cluster = Cluster(user)
    (frozen,) = cluster.workers("frozen")
    frozen.send_signal(signal.SIGSTOP)
    assert f"the worker at {frozen.address} has not answered" in refusal(user, *cluster.flags)
    cluster.workers("sound")
    run = HeldRun(user, cluster)
    run.wait_for_line(f"without the worker at {frozen.address}, which has not answered")
    run.finish()


def test_a_worker_that_freezes_in_the_middle_of_a_run_and_thaws(user):
    cluster = Cluster(user)
    frozen, _ = cluster.workers("frozen", "sound")
    run = HeldRun(user, cluster)
    run.wait_for_bots(2)
    frozen.send_signal(signal.SIGSTOP)
    run.wait_for_line(f"without the worker at {frozen.address}, which has not answered")
    frozen.send_signal(signal.SIGCONT)
    run.wait_for_line(f"The worker at {frozen.address} is playing again")
    run.finish()


def test_a_worker_that_is_taken_up_by_other_work(user):
    cluster = Cluster(user)
    (busy,) = cluster.workers("busy")
    first = HeldRun(user, cluster)
    first.wait_for_bots(1)
    assert f"{busy.address} has started none of our tasks" in refusal(user, *cluster.flags)
    first.finish()


def test_workers_that_keep_dying(user):
    cluster = Cluster(user)
    run = HeldRun(user, cluster)
    for number in range(1, 7):
        (worker,) = cluster.workers(f"worker{number}")
        run.wait_for_bots(number)
        worker.kill()
        run.wait_for_line(f"without the worker at {worker.address}, which has left")
    assert "keep dying" in run.end(1)[-1]
    run.hold.unlink()


def test_a_caller_that_is_suspended_blames_nobody(user):
    cluster = Cluster(user)
    cluster.workers("one")
    run = HeldRun(user, cluster)
    run.wait_for_bots(1)
    run.process.send_signal(signal.SIGSTOP)
    wait_until(lambda: user.processes("held.py") == [run.process.pid])
    run.process.send_signal(signal.SIGCONT)
    assert [line for line in run.finish() if "worker" in line] == []


def test_a_worker_without_raceway_joins_late_and_is_unharmed(user):
    cluster = Cluster(user)
    cluster.workers("sound")
    run = HeldRun(user, cluster)
    run.wait_for_bots(1)
    (bare,) = cluster.workers("late", env=without_raceway(user))
    run.wait_for_line(f"without the worker at {bare.address}, which lacks raceway")
    run.finish()
    assert bare.poll() is None


def test_a_worker_with_other_rules_in_its_code(user):
    shutil.copytree(ROOT / "raceway_cli", user.folder / "other/raceway_cli")
    with open(user.folder / "other/raceway_cli/games/__init__.py", "a") as file:
        file.write("# edited\n")
    cluster = Cluster(user)
    (odd,) = cluster.workers("odd", env={"PYTHONPATH": str(user.folder / "other")})
    line = refusal(user, *cluster.flags)
    assert f"the worker at {odd.address} has raceway " in line
    assert line.endswith(f"but this machine has {identity('raceway_cli')}")
    assert "that is the address of a worker" in refusal(user, "--cluster", odd.address)


def test_an_identity_follows_a_games_sources_and_not_its_compiled_files(user, monkeypatch):
    source = user.write("kart_game/__init__.py", "LAPS = 1\n")
    monkeypatch.syspath_prepend(user.folder)
    uncached = identity.__wrapped__
    first = uncached("kart_game")
    user.write("kart_game/moves.so", "compiled")
    source.write_bytes(b"LAPS = 1\r\n")
    assert uncached("kart_game") == first
    source.write_text("LAPS = 2\n")
    assert uncached("kart_game") != first


def test_a_bot_is_not_blamed_for_a_worker_that_lacks_its_interpreter(user):
    # Slow to start, so that the run outlasts the other worker's trial.
    user.write("tools/rare", '#!/bin/sh\nsleep 1\nexec python3 "$@"\n', executable=True)
    equipped = {"PATH": f"{user.folder / 'tools'}{os.pathsep}{user.env['PATH']}"}
    user.unruly_folder("picky")
    user.write("picky/bot.yaml", "run: [rare, bot.py]\n")
    cluster = Cluster(user)
    (lacking,) = cluster.workers("lacking")
    cluster.workers("equipped", env=equipped)
    flags = ("--deals", 200, "--out", "r.db", "--broken-bots", "exclude", *cluster.flags)
    told = user.run("tournament", *bots("./picky", "random"), *flags).stderr
    assert f"without the worker at {lacking.address}, which cannot run picky" in told
    assert user.stored() == 400
    assert user.games("r.db", "--faults") == []


def test_another_version_of_dask(user):
    folder = user.folder / "old"
    install = ["pip", "install", "--quiet", "--target", folder, f"dask[distributed]=={OLD_DASK}"]
    subprocess.run([sys.executable, "-m", *install], check=True)
    old, new = {"PYTHONPATH": str(folder)}, version("distributed")

    cluster = Cluster(user)
    line = refusal(user, *cluster.flags, env=old)
    assert f"has Dask {new}, but this machine has {OLD_DASK}" in line

    (user.folder / "scheduler.json").unlink()
    cluster = Cluster(user, env=old)
    line = refusal(user, *cluster.flags)
    assert f"has Dask {OLD_DASK}, but this machine has {new}" in line

    cluster.workers("one", env=old)
    user.run(*QUICK, *cluster.flags, "--out", "r.db", env=old)
    assert user.stored() == 6
