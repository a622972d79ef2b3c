"""The same blocks, on an existing Dask cluster. Only the caller writes the results file."""

import os
import threading
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import suppress
from time import monotonic
from typing import Any

import msgspec
from distributed import Client

from raceway_cli.errors import BadInput, BrokenBot, MachineError
from raceway_cli.league.bot import Bot
from raceway_cli.league.prepare import Parcel, parcel
from raceway_cli.tournament.blocks import Job, Task
from raceway_cli.tournament.crew import Crew, Report, read_report
from raceway_cli.tournament.depot import Cargo, Depot, Tether, identity, other_version, perform

_PATIENCE = 60
"""Seconds to wait for a cluster that has no workers."""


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
        entries: dict[str, str | Parcel] = {}
        broken = {}
        for bot in bots:
            try:
                entries[bot.name] = _parcel(bot, private)
            except BrokenBot as error:
                broken[bot.name] = error
        self._check_versions()
        cargo = msgspec.msgpack.encode(Cargo(self._job, entries, self._sandboxed))
        self._client.register_plugin(Tether(self._run, self._client.id), name=self._run)
        self._client.register_plugin(Depot(cargo, identity()), name=self._run)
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
        question = f"__import__('importlib').import_module({identity.__module__!r}).identity()"
        for address, answer in self._client.run(eval, question, {}, on_error="return").items():
            if answer != identity():
                found = answer if isinstance(answer, str) else f"no raceway that works ({answer})"
                raise MachineError(other_version(address, found, identity()))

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
                perform, self._run, msgspec.msgpack.encode(work), pure=False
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


def _parcel(bot: Bot, private: Collection[str]) -> str | Parcel:
    if bot.kind == "builtin":
        return bot.source
    if bot.kind == "command":
        raise BrokenBot(
            "a command line cannot travel to a cluster; give it a folder and a bot.yaml"
        )
    return parcel(bot, private)
