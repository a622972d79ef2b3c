"""One results file among several processes and threads, and what a killed run leaves of it."""

import shutil
import sqlite3
import sys
from contextlib import closing
from types import SimpleNamespace

import psutil
import pytest

import raceway_cli as raceway
from raceway_cli.bots.home import Home
from raceway_cli.planning.read_plan import read_plan
from raceway_cli.reporter import Reporter, reporting
from raceway_cli.results.reader import open_results
from raceway_cli.running import runner
from raceway_cli.running.measuring import with_luck
from raceway_cli.system.machine import is_on_network
from tests.user import bots, need_sandbox, wait_until

PAIR = bots("greedy", "random")
RATING_BESIDE_A_RUN = """
import sys, threading, raceway_cli as raceway
from pathlib import Path
from raceway_cli.results.reader import is_database

run = {"bots": ["greedy", "random"], "deals": 10**9, "out": "r.db", "workers": 1}
threading.Thread(target=raceway.run_tournament, kwargs=run).start()
for _ in sys.stdin:
    games = raceway.rate("r.db").games
    is_database(Path("r.db"))  # as the next call begins; closing a reader may restore lost locks
    print(games, flush=True)
"""


def test_rating_beside_a_running_tournament_loses_no_game(user):
    program = user.start(program=[sys.executable, "-c", RATING_BESIDE_A_RUN], stdin=-1)

    def rated():
        print(file=program.stdin, flush=True)
        return int(program.stdout.readline())

    wait_until(user.stored)
    rated()
    before = user.json("leaderboard", "r.db", "--format", "json")["games"]
    assert (user.folder / "r.db-wal").exists()
    committed = wait_until(lambda: (games := rated()) > before and games)
    program.kill()
    program.wait()
    assert raceway.rate(user.folder / "r.db").games >= committed


def killed_run(user, out):
    run = user.start("tournament", *PAIR, "--deals", 10**9, "--workers", 1, "--out", out)
    wait_until(lambda: user.stored(out, "coalesce(max(deal), 0)") > 40)
    run.kill()
    run.wait()


def test_a_killed_runs_file_without_its_log_names_the_log(user):
    killed_run(user, "r.db")
    shutil.copy(user.folder / "r.db", user.folder / "copy.db")
    assert "copy.db-wal" in user.run("leaderboard", "copy.db", status=2).stderr

    shutil.copy(user.folder / "r.db-wal", user.folder / "copy.db-wal")
    for _ in range(2):
        whole = user.run("games", "copy.db")
        assert whole.stdout
        assert not whole.stderr


def test_a_resumed_and_killed_runs_file_without_its_log_is_read_with_a_warning(user):
    raceway.run_tournament(bots=["greedy", "random"], deals=2, out=user.folder / "r.db", workers=1)
    killed_run(user, "r.db")
    shutil.copy(user.folder / "r.db", user.folder / "copy.db")
    for _ in range(2):
        assert "has no copy.db-wal" in user.run("games", "copy.db").stderr


def test_a_killed_runs_file_is_read_with_its_log_in_a_read_only_folder(user):
    need_sandbox()
    killed_run(user, "kept/r.db")
    kept = user.folder / "kept"
    (kept / "r.db-shm").unlink()
    read_only = ("bwrap", "--dev-bind", "/", "/", "--ro-bind", kept, kept)
    games = user.run("games", "kept/r.db", before=read_only).stdout
    assert games
    assert games == user.run("games", "kept/r.db").stdout


def test_luck_belongs_to_the_game_that_was_measured(user):
    flags = ("--deals", 20, "--seed", 1, "--workers", 1, "--out")
    user.run("tournament", *bots("x=random", "greedy"), *flags, "r.db")

    class ReplayingMeanwhile(Reporter):
        def show_progress(self, done, total, what, unit):
            self.calls = getattr(self, "calls", 0) + 1
            if self.calls == 2:  # the old games are with the worker, which is still starting
                assert done == 0
                again = (*bots("x=greedy", "greedy"), "--replay-bot", "x")
                user.run("tournament", *again, *flags, "r.db")

    def luck(name, progress):
        with open_results(user.folder / name) as results, reporting(progress):
            with_luck(results, Home(None), None, 1)
            return [row.luck for row in results.rows()]

    luck("r.db", ReplayingMeanwhile())
    user.run("tournament", *bots("x=greedy", "greedy"), *flags, "fresh.db")
    assert luck("r.db", Reporter()) == luck("fresh.db", Reporter())


def test_a_reader_does_not_mix_two_versions_of_a_bot(user):
    flags = ("--deals", 3, "--workers", 1, "--out", "r.db")
    user.run("tournament", *bots("x=random", "greedy"), *flags)
    with open_results(user.folder / "r.db") as results:
        before, rows = list(results.rows()), results.rows()
        user.run("tournament", *bots("x=greedy", "greedy"), "--replay-bot", "x", *flags)
        assert list(rows) == before
    assert {game["id"] for game in user.games()}.isdisjoint(row.id for row in before)


def mount(monkeypatch, types):
    mounts = [SimpleNamespace(mountpoint=str(place), fstype=kind) for place, kind in types.items()]
    monkeypatch.setattr(psutil, "disk_partitions", lambda all: mounts)


def test_the_nearest_mount_decides_whether_a_file_is_on_the_network(tmp_path, monkeypatch):
    mount(monkeypatch, {tmp_path / "far/near": "ext4", tmp_path / "far": "fuse.sshfs"})
    (tmp_path / "link").symlink_to("far")
    on_network = {"far/a/r.db": True, "link/r.db": True, "far/near/r.db": False, "farm/r.db": False}
    assert {name: is_on_network(tmp_path / name) for name in on_network} == on_network


@pytest.mark.parametrize(("kind", "journal"), [("nfs4", "delete"), ("ext4", "wal")])
def test_no_write_ahead_log_is_used_on_a_network(tmp_path, monkeypatch, kind, journal):
    mount(monkeypatch, {tmp_path: kind})
    out, home, seen = tmp_path / "r.db", Home(None), set()

    class Looking(Reporter):
        def show_progress(self, done, total, what, unit):
            with closing(sqlite3.connect(out)) as db:
                seen.update(db.execute("PRAGMA journal_mode").fetchone())

    plan = read_plan(None, home, bots=["greedy", "random"])
    with reporting(Looking()):
        runner.run_tournament(plan, runner.RunOptions(home, out, workers=1))
    assert seen == {journal}
    assert raceway.rate(out).games == 200
