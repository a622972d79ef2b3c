"""A run, as a Dask cluster holds it.

A worker plugin carries the run to every worker, also to those that join later: the job, and each
bot's files as an archive. Removing the plugin stops the run's blocks and their bots, which
cancelling a task would not.
"""

import asyncio
import hashlib
import os
import threading
from functools import cache
from pathlib import Path
from time import monotonic
from typing import Any

import msgspec
from distributed import SchedulerPlugin, WorkerPlugin, get_worker
from msgspec import Struct

from raceway_cli.errors import BrokenBot, MachineError, RacewayError
from raceway_cli.league.home import Home
from raceway_cli.league.prepare import Parcel, install
from raceway_cli.players.group import stop_flag
from raceway_cli.players.sandbox import Sandbox, require_sandbox
from raceway_cli.tournament.blocks import Entry, Job, Receipt, Task, Worker
from raceway_cli.tournament.crew import Report, try_out
from raceway_cli.version import __version__


class Cargo(Struct, frozen=True):
    job: Job
    entries: dict[str, str | Parcel]
    sandboxed: bool


class Tether(SchedulerPlugin):  # type: ignore[misc]
    """Takes a run off the cluster when its caller goes, even without a word."""

    def __init__(self, run: str, caller: str) -> None:
        self.name, self.caller = run, caller

    def remove_client(self, scheduler: Any, client: str) -> None:
        if client == self.caller:
            scheduler.remove_plugin(self.name)
            if self.name in scheduler.worker_plugins:
                scheduler.loop.add_callback(scheduler.unregister_worker_plugin, None, self.name)


@cache
def identity() -> str:
    """The version, and a hash of the code, since two checkouts can share a version."""
    digest = hashlib.sha256()
    for path in sorted(Path(__file__).parents[1].rglob("*.py")):
        if "starter_bots" not in path.parts:
            digest.update(path.read_bytes())
    return f"raceway {__version__} ({digest.hexdigest()[:8]})"


def other_version(address: str, theirs: str, ours: str) -> str:
    return f"the worker at {address} has {theirs}, but this is {ours}; install the same on both"


class Depot(WorkerPlugin):  # type: ignore[misc]
    """One run, on one of the cluster's workers."""

    def __init__(self, cargo: bytes, caller: str) -> None:
        self.cargo, self.caller = cargo, caller

    def setup(self, worker: Any) -> None:
        self.address = worker.address
        self.home = Home(Path(worker.local_directory, "raceway"))
        self.stop = threading.Event()
        self.busy: set[int] = set()
        self.workers: dict[int, Worker] = {}  # by thread

    async def teardown(self, worker: Any) -> None:
        self.stop.set()
        deadline = monotonic() + 1
        while self.busy and monotonic() < deadline:
            await asyncio.sleep(0.01)

    def perform(self, work: bytes) -> Report:
        thread = threading.get_ident()
        self.busy.add(thread)
        stop_flag.set(self.stop)
        try:
            worker = self.workers[thread] = self.workers.get(thread) or self._hire()
            task = msgspec.msgpack.decode(work, type=Task | str)
            if isinstance(task, str):
                return self._try_out(worker, task)
            rows: list[Any] = []
            return Report(rows, worker.perform(task, rows.append))
        except RacewayError as error:
            return Report(error=(error.exit_code, f"on the worker at {self.address}: {error}"))
        finally:
            self.busy.discard(thread)

    def _hire(self) -> Worker:
        if identity() != self.caller:
            raise MachineError(other_version(self.address, identity(), self.caller))
        cargo = msgspec.msgpack.decode(self.cargo, type=Cargo)
        if cargo.sandboxed:
            require_sandbox()
        sandbox = Sandbox((str(self.home.path), os.getcwd())) if cargo.sandboxed else None

        @cache
        def entry(name: str) -> Entry:
            parcel, memory_mb = cargo.entries[name], cargo.job.limits.memory_mb
            if isinstance(parcel, str):
                return parcel
            return install(parcel, self.home, sandbox, memory_mb)

        return Worker(cargo.job, entry, self.home.cache)

    def _try_out(self, worker: Worker, name: str) -> Report:
        """A receipt beside an error says that the bot is broken, and not the worker."""
        try:
            try_out(worker.player(name))
        except BrokenBot as error:
            return Report([], Receipt(0, 0), (1, f"on the worker at {self.address}: {error}"))
        return Report([], Receipt(0, 0))


def perform(run: str, work: bytes) -> bytes:
    return msgspec.msgpack.encode(get_worker().plugins[run].perform(work))
