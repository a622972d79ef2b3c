"""Supervised worker processes on this machine.

Not a Pool, which hangs when a worker is killed: each worker has its own pipe, and its death
closes that. Workers are spawned and watch their parent, so they do not outlive it.
"""

import gc
import os
import signal
import sys
import threading
from collections import deque
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from time import monotonic, sleep
from types import ModuleType
from typing import Any

import msgspec
import multiprocess
from multiprocess import resource_tracker
from multiprocess.connection import wait

from raceway_cli.errors import BrokenBot, MachineError, RacewayError
from raceway_cli.league.bot import Bot
from raceway_cli.league.home import Home
from raceway_cli.league.prepare import prepare
from raceway_cli.players.sandbox import Sandbox, require_sandbox
from raceway_cli.tournament.blocks import Entry, Job, Receipt, Task, Worker
from raceway_cli.tournament.crew import Crew, Report, read_report, try_out
from raceway_cli.tournament.rows import Row

_REPORT_EVERY = 0.25
_Briefing = tuple[Job, dict[str, Entry], str]


class LocalCrew(Crew):
    def __init__(self, job: Job, home: Home, size: int, sandboxed: bool = False) -> None:
        self._job, self._home, self._size, self._sandboxed = job, home, size, sandboxed
        self._entries: dict[str, Entry] = {}
        self._processes: dict[Any, Any] = {}  # by their pipes
        self._tasks: dict[Any, Task] = {}

    def enter(self, bots: Sequence[Bot], private: Collection[str]) -> dict[str, BrokenBot]:
        if self._sandboxed:
            require_sandbox()
        worker = Worker(self._job, self._entries.__getitem__, self._home.cache)
        broken, memory_mb = {}, self._job.limits.memory_mb
        sandbox = (
            Sandbox(tuple(bot.folder for bot in bots if bot.folder)) if self._sandboxed else None
        )
        for bot in bots:
            try:
                self._entries[bot.name] = (
                    bot.source
                    if bot.kind == "builtin"
                    else prepare(bot, self._home, sandbox, memory_mb, private)
                )
                try_out(worker.player(bot.name))
            except BrokenBot as error:
                broken[bot.name] = error
        return broken

    @property
    def size(self) -> int:
        return self._size

    def submit(self, task: Task) -> None:
        pipe = next((pipe for pipe in self._processes if pipe not in self._tasks), None)
        pipe = pipe or self._spawn()
        self._tasks[pipe] = task
        with suppress(OSError):  # `collect` will find it dead
            pipe.send_bytes(msgspec.msgpack.encode(task))

    def _spawn(self) -> Any:
        context = multiprocess.get_context("spawn")
        briefing: _Briefing = self._job, self._entries, str(self._home.cache)
        try:
            ours, theirs = context.Pipe()
            arguments = theirs, msgspec.msgpack.encode(briefing), os.getpid()
            process = context.Process(target=_serve, args=arguments, daemon=True)
            with _clean_start():
                process.start()
                self._processes[ours] = process
        except OSError as error:
            raise MachineError(f"cannot start a worker: {error.strerror}") from None
        theirs.close()
        return ours

    def collect(self) -> Iterator[tuple[Task, Report | None]]:
        for pipe in wait(list(self._tasks), timeout=_REPORT_EVERY):
            try:
                report = read_report(pipe.recv_bytes())
            except (EOFError, OSError):
                self._bury(pipe, monotonic())
                yield self._tasks.pop(pipe), None
            else:
                yield self._tasks.pop(pipe) if report.receipt else self._tasks[pipe], report

    def _bury(self, pipe: Any, deadline: float) -> None:
        process = self._processes.pop(pipe)
        pipe.close()
        process.join(max(deadline - monotonic(), 0))
        process.kill()
        process.join()
        process.close()

    def close(self) -> None:
        for process in self._processes.values():
            process.terminate()
        deadline = monotonic() + 1
        for pipe in list(self._processes):
            self._bury(pipe, deadline)


@contextmanager
def _clean_start() -> Iterator[None]:
    """Spawn without running the user's script again, and deaf to Ctrl-C until it is handled."""
    resource_tracker.ensure_running()  # starting that would unblock the signal
    main, sys.modules["__main__"] = sys.modules["__main__"], ModuleType("__main__")
    mask = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        sys.modules["__main__"] = main
        signal.pthread_sigmask(signal.SIG_SETMASK, mask)


def _serve(pipe: Any, briefing: bytes, parent: int) -> None:
    """A worker's life: tasks in, reports out."""
    # The runner decides what Ctrl-C means. Bots would inherit an ignored signal, but not this.
    signal.signal(signal.SIGINT, lambda *_: None)
    signal.signal(signal.SIGTERM, _leave)
    signal.pthread_sigmask(signal.SIG_SETMASK, [])
    os.set_inheritable(pipe.fileno(), False)
    # Games leave no cycles behind, and looking for some would only walk the move tables.
    gc.set_threshold(50_000)
    outbox = _Outbox(pipe, parent)
    try:
        job, entries, cache = msgspec.msgpack.decode(briefing, type=_Briefing)
        worker = Worker(job, entries.__getitem__, Path(cache))
        while True:
            task = msgspec.msgpack.decode(pipe.recv_bytes(), type=Task)
            try:
                outbox.send(worker.perform(task, outbox.rows.append))
            except RacewayError as error:
                outbox.send(error=Report.of(error).error)
    except (EOFError, ConnectionError, SystemExit):
        os._exit(0)  # the bots are gone, and tearing down the caches would only take time


def _leave(*_: object) -> None:
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    raise SystemExit


class _Outbox:
    """Sends finished games on from a thread, so that a game that hangs does not hold them up."""

    def __init__(self, pipe: Any, parent: int) -> None:
        self.rows: deque[Row] = deque()
        self._pipe, self._parent = pipe, parent
        self._lock = threading.Lock()
        threading.Thread(target=self._keep_sending, daemon=True).start()

    def send(self, receipt: Receipt | None = None, error: tuple[int, str] | None = None) -> None:
        with self._lock:
            rows: list[Any] = [self.rows.popleft() for _ in range(len(self.rows))]
            if rows or receipt or error:
                self._pipe.send_bytes(msgspec.msgpack.encode(Report(rows, receipt, error)))

    def _keep_sending(self) -> None:
        with suppress(OSError):
            while os.getppid() == self._parent:
                self.send()
                sleep(_REPORT_EVERY)
        os._exit(1)  # each bot's watcher sees that, and ends the bot
