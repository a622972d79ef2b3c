"""The part of a run that lives in a Dask worker's process.

The caller opens the run on each worker, and then renews it every second. A run that is closed, or
no longer renewed, stops its blocks and their bots, which cancelling a Dask task would not do.
"""

import asyncio
import hashlib
import os
import threading
from contextlib import suppress
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any, Literal

import msgspec
from msgspec import Struct

from raceway_cli.bots.home import Home
from raceway_cli.bots.prepare import BotBundle, install
from raceway_cli.errors import BrokenBot, Stage
from raceway_cli.running.blocks import Entry, Job, Task, Worker
from raceway_cli.running.executors.base import Report, try_out
from raceway_cli.system.group import Stopped, stop_flag
from raceway_cli.system.sandbox import Sandbox, require_sandbox
from raceway_cli.version import __version__

RENEW, CLOSE = "raceway_renew", "raceway_close"
"""The names of the requests that a worker answers once it has had a run."""

_LEASE_SECONDS = 15

RunStatus = Literal["working", "idle", "closed"]
BrokenBots = dict[str, tuple[str, Stage]]
"""Why each bot failed a trial, and at which stage."""


class RunPayload(Struct, frozen=True):
    """All that a worker needs for a run. A bot is a built-in's name, or a bundle of its files."""

    job: Job
    bots: dict[str, str | BotBundle]
    sandboxed: set[str]


class TryOut(Struct, frozen=True, tag=True):
    """The first task on each worker, which is to build and start these bots."""

    bots: list[str]


class WorkerReport(Report, frozen=True):
    broken: BrokenBots = msgspec.field(default_factory=dict)
    closed: bool = False
    """Whether the run was closed before the task could finish."""


class _LeasedRun:
    def __init__(self, payload: RunPayload, home: Home) -> None:
        self._payload, self._home = payload, home
        self._workers: dict[int, Worker] = {}  # by thread
        self._busy_threads: set[int] = set()
        self._has_worked = False
        self._seconds_left = _LEASE_SECONDS
        self._stop = threading.Event()

    def renew(self) -> RunStatus:
        """Extend the lease, and say whether any task has run since the last time."""
        self._seconds_left = _LEASE_SECONDS
        has_worked, self._has_worked = self._has_worked, False
        return "working" if has_worked or self._busy_threads else "idle"

    async def wait_out_lease(self) -> None:
        while self._seconds_left > 0 and not self._stop.is_set():
            self._seconds_left -= 1
            await asyncio.sleep(1)

    async def close(self) -> None:
        """Stop the tasks, and give their bots a second to be gone."""
        self._stop.set()
        for _ in range(100):
            if self._busy_threads:
                await asyncio.sleep(0.01)
        for thread in self._workers.keys() - self._busy_threads:
            await asyncio.to_thread(self._hang_up, thread)

    def _hang_up(self, thread: int) -> None:
        if worker := self._workers.pop(thread, None):
            with suppress(Stopped):
                worker.pool.close()

    def perform(self, task: Task | TryOut) -> WorkerReport:
        thread = threading.get_ident()
        self._busy_threads.add(thread)
        stop_flag.set(self._stop)
        try:
            worker = self._workers[thread] = self._workers.get(thread) or self._make_worker()
            if isinstance(task, TryOut):
                return WorkerReport(broken=_broken_bots(worker, task.bots))
            rows: list[Any] = []
            return WorkerReport(rows, worker.perform(task, rows.append))
        except Stopped:
            return WorkerReport(closed=True)
        except Exception as error:
            return WorkerReport.of(error)
        finally:
            self._has_worked = True
            self._busy_threads.discard(thread)
            if self._stop.is_set():
                self._hang_up(thread)

    def _make_worker(self) -> Worker:
        job, sandboxed = self._payload.job, self._payload.sandboxed
        if sandboxed:
            require_sandbox()

        @cache
        def entry(name: str) -> Entry:
            bot = self._payload.bots[name]
            if isinstance(bot, str):
                return bot
            sandbox = Sandbox((str(self._home.path), os.getcwd())) if name in sandboxed else None
            return install(bot, self._home, sandbox, job.limits_of(name).memory_mb)

        return Worker(job, entry, self._home.cache)


def _broken_bots(worker: Worker, names: list[str]) -> BrokenBots:
    broken = {}
    for name in names:
        try:
            try_out(worker.player(name))
        except BrokenBot as error:
            broken[name] = str(error), error.stage
    return broken


_runs: dict[str, _LeasedRun] = {}


def open_run(run_id: str, payload: bytes, dask_worker: Any) -> None:
    """Take on a run. Dask calls this in its event loop, and supplies `dask_worker`."""
    home = Home(Path(dask_worker.local_directory, "raceway"))
    _runs[run_id] = _LeasedRun(msgspec.msgpack.decode(payload, type=RunPayload), home)
    # Requests of our own, since the worker logs a line for every call of `Client.run`.
    dask_worker.handlers.update({RENEW: _renew, CLOSE: _close})
    dask_worker.loop.add_callback(_close_when_abandoned, run_id)


def perform(run_id: str, task: bytes) -> bytes:
    """The function that Dask runs as a task."""
    report = WorkerReport(closed=True)
    if run := _runs.get(run_id):
        report = run.perform(msgspec.msgpack.decode(task, type=Task | TryOut))
    return msgspec.msgpack.encode(report)


def _renew(run_id: str) -> RunStatus:
    return _runs[run_id].renew() if run_id in _runs else "closed"


async def _close(run_id: str) -> None:
    if run := _runs.pop(run_id, None):
        await run.close()


async def _close_when_abandoned(run_id: str) -> None:
    try:
        if run := _runs.get(run_id):
            await run.wait_out_lease()
    finally:
        await _close(run_id)


@cache
def identity(game_package: str) -> str:
    """The version, and a hash of the sources of raceway and of the package that holds the game.

    Two checkouts can share a version. Compiled modules are left out, as they differ by machine.
    """
    digest = hashlib.sha256()
    for package in sorted({"raceway_cli", game_package}):
        for path in _sources(package):
            digest.update(path.read_bytes().replace(b"\r\n", b"\n"))
    with_game = "" if game_package == "raceway_cli" else f" with {game_package}"
    return f"raceway {__version__}{with_game} ({digest.hexdigest()[:8]})"


def _sources(package: str) -> list[Path]:
    module = import_module(package)
    if not hasattr(module, "__path__"):
        return [Path(str(module.__file__)).with_name(f"{package}.py")]
    paths = (path for folder in module.__path__ for path in Path(folder).rglob("*.py"))
    return sorted((p for p in paths if "starter_bots" not in p.parts), key=lambda p: p.parts)
