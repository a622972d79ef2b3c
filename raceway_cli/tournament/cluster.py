"""The same blocks, on an existing Dask cluster.

A worker plugin carries the run to every worker, also to those that join later: the job, and each
bot's files as an archive. Removing the plugin stops the run's blocks and their bots, which
cancelling a task would not. Only the caller writes the results file.
"""

import asyncio
import hashlib
import os
import threading
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path
from time import monotonic
from typing import Any

import msgspec
from distributed import Client, WorkerPlugin, get_worker
from msgspec import Struct

from raceway_cli.errors import BadInput, BrokenBot, MachineError, RacewayError
from raceway_cli.league.bot import Bot
from raceway_cli.league.contents import Content
from raceway_cli.league.home import Home
from raceway_cli.league.prepare import archive, content, install
from raceway_cli.players.group import Stopped, stop_flag
from raceway_cli.players.sandbox import Sandbox, require_sandbox
from raceway_cli.tournament.blocks import Entry, Job, Receipt, Task, Worker
from raceway_cli.tournament.crew import Crew, Report, read_report, try_out
from raceway_cli.version import __version__

_PATIENCE = 60
"""Seconds to wait for a cluster that has no workers."""


class _Parcel(Struct, frozen=True):
    content: Content
    zipped: bytes


class _Cargo(Struct, frozen=True):
    job: Job
    entries: dict[str, str | _Parcel]
    sandboxed: bool


class ClusterCrew(Crew):
    def __init__(
        self, job: Job, address: str, sandboxed: bool, warn: Callable[[str], None]
    ) -> None:
        self._job, self._address, self._sandboxed, self._warn = job, address, sandboxed, warn
        self._run = f"raceway-{os.urandom(8).hex()}"
        self._tasks: dict[Any, Task] = {}
        self._news = threading.Event()
        self._threads, self._counted, self._last_staffed = 0, 0.0, monotonic()
        try:
            self._client = Client(address, timeout=10, set_as_default=False)
        except (ValueError, TypeError) as error:
            raise BadInput(f"--cluster {address}: not a scheduler's address: {error}") from None
        except OSError as error:
            raise MachineError(f"no Dask scheduler answers at {address}: {error}") from None

    def enter(self, bots: Sequence[Bot], private: Collection[str]) -> dict[str, BrokenBot]:
        entries: dict[str, str | _Parcel] = {}
        broken = {}
        for bot in bots:
            try:
                entries[bot.name] = _parcel(bot, private)
            except BrokenBot as error:
                broken[bot.name] = error
        self._check_versions()
        cargo = msgspec.msgpack.encode(_Cargo(self._job, entries, self._sandboxed))
        self._client.register_plugin(_Depot(cargo, identity()), name=self._run)
        trials = {name: self._submit(name) for name in entries}
        for name, future in trials.items():
            while not self._await([future]):
                pass
            report = self._report(future)
            if report is None:
                broken[name] = BrokenBot("the workers died while they built or started it")
            elif report.error and report.error[0] == BadInput.exit_code:
                raise BadInput(report.error[1])
            elif report.error and not report.receipt:
                raise MachineError(report.error[1])
            elif report.error:
                broken[name] = BrokenBot(report.error[1])
        return broken

    def _check_versions(self) -> None:
        # Sent as text, since a worker with no raceway could not unpickle a function of ours.
        question = f"__import__('importlib').import_module({__name__!r}).identity()"
        for address, answer in self._client.run(eval, question, {}, on_error="return").items():
            if answer != identity():
                found = answer if isinstance(answer, str) else f"no raceway that works ({answer})"
                raise MachineError(_other_version(address, found, identity()))

    @property
    def size(self) -> int:
        # A second task for each thread hides the time that results take to travel.
        return 2 * max(self._count_threads(), 1)

    def _count_threads(self) -> int:
        if monotonic() - self._counted > 1:
            try:
                self._threads = sum(self._client.nthreads().values())
            except Exception as error:
                raise MachineError(f"lost the scheduler at {self._address}: {error}") from None
            if self._threads:
                self._last_staffed = monotonic()
            elif self._counted <= self._last_staffed + 1:
                self._warn(f"Waiting for a worker to join {self._address}.")
            self._counted = monotonic()
        return self._threads

    def submit(self, task: Task) -> None:
        self._tasks[self._submit(task)] = task

    def _submit(self, work: Task | str) -> Any:
        try:
            future = self._client.submit(
                _perform, self._run, msgspec.msgpack.encode(work), pure=False
            )
        except Exception as error:
            raise MachineError(f"lost the scheduler at {self._address}: {error}") from None
        future.add_done_callback(lambda _: self._news.set())
        return future

    def collect(self) -> Iterator[tuple[Task, Report | None]]:
        for future in self._await(list(self._tasks)):
            yield self._tasks.pop(future), self._report(future)

    def _await(self, futures: list[Any]) -> list[Any]:
        if not self._count_threads() and monotonic() - self._last_staffed > _PATIENCE:
            raise MachineError(f"the cluster at {self._address} had no worker for {_PATIENCE} s")
        self._news.clear()
        if not any(future.done() for future in futures):
            self._news.wait(0.25)
        return [future for future in futures if future.done()]

    def _report(self, future: Any) -> Report | None:
        try:
            return read_report(future.result(timeout=_PATIENCE))
        except Exception as error:
            self._warn(f"A block was lost on the cluster, and is played again: {error!r:.200}")
            return None

    def close(self) -> None:
        with suppress(Exception):
            if self._client.status == "running":
                self._client.unregister_worker_plugin(self._run)
        self._client.close(timeout=1)


def _parcel(bot: Bot, private: Collection[str]) -> str | _Parcel:
    if bot.kind == "builtin":
        return bot.source
    if bot.kind == "command":
        raise BrokenBot(
            "a command line cannot travel to a cluster; give it a folder and a bot.yaml"
        )
    return _Parcel(content(bot, private), archive(bot, private))


@cache
def identity() -> str:
    """The version, and a hash of the code, since two checkouts can share a version."""
    digest = hashlib.sha256()
    for path in sorted(Path(__file__).parents[1].rglob("*.py")):
        if "starter_bots" not in path.parts:
            digest.update(path.read_bytes())
    return f"raceway {__version__} ({digest.hexdigest()[:8]})"


def _other_version(address: str, theirs: str, ours: str) -> str:
    return f"the worker at {address} has {theirs}, but this is {ours}; install the same on both"


class _Depot(WorkerPlugin):  # type: ignore[misc]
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
        except Stopped:
            raise  # Dask plays the block again if the worker is closing and the run goes on
        except RacewayError as error:
            return Report(error=(error.exit_code, f"on the worker at {self.address}: {error}"))
        finally:
            self.busy.discard(thread)

    def _hire(self) -> Worker:
        if identity() != self.caller:
            raise MachineError(_other_version(self.address, identity(), self.caller))
        cargo = msgspec.msgpack.decode(self.cargo, type=_Cargo)
        if cargo.sandboxed:
            require_sandbox()
        sandbox = Sandbox((str(self.home.path), os.getcwd())) if cargo.sandboxed else None

        def entry(name: str) -> Entry:
            parcel, memory_mb = cargo.entries[name], cargo.job.limits.memory_mb
            if isinstance(parcel, str):
                return parcel
            return install(parcel.content, lambda: parcel.zipped, self.home, sandbox, memory_mb)

        return Worker(cargo.job, entry, self.home.cache)

    def _try_out(self, worker: Worker, name: str) -> Report:
        """A receipt beside an error says that the bot is broken, and not the worker."""
        try:
            try_out(worker.player(name))
        except BrokenBot as error:
            return Report([], Receipt(0, 0), (1, f"on the worker at {self.address}: {error}"))
        return Report([], Receipt(0, 0))


def _perform(run: str, work: bytes) -> bytes:
    return msgspec.msgpack.encode(get_worker().plugins[run].perform(work))
