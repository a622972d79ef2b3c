"""Supervised worker processes on this machine.

Not a Pool, which hangs when a worker is killed: each worker has its own pipe, and its death
closes that. Workers are spawned and watch their parent, so they do not outlive it.
"""

import gc
import os
import threading
from collections import deque
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from time import monotonic, sleep
from typing import Any

import msgspec

from raceway_cli.bots.bot import Bot
from raceway_cli.bots.home import Home
from raceway_cli.bots.prepare import prepare
from raceway_cli.errors import BrokenBot
from raceway_cli.players.process import GRACE
from raceway_cli.results.rows import Row
from raceway_cli.running.blocks import BlockStats, Entry, HangUp, Job, Task, Worker
from raceway_cli.running.executors.base import Executor, Report, read_report, try_out
from raceway_cli.system.machine import take_share_of_cores
from raceway_cli.system.sandbox import Sandbox, require_sandbox
from raceway_cli.system.threads import load_numpy_on_one_thread
from raceway_cli.system.workers import WorkerProcess, parent_is_alive

_REPORT_EVERY = 0.25
_FirstMessage = tuple[Job, dict[str, Entry], str, tuple[int, int, bool]]
"""What a new worker is sent: the job, the bots, the cache, and what decides its cores."""


class LocalExecutor(Executor):
    """Plays in `size` workers. With `pin`, each worker and its bots keep to one core."""

    def __init__(
        self, job: Job, home: Home, size: int, sandboxed: Collection[str] = (), pin: bool = False
    ) -> None:
        self._job, self._home, self._size, self._sandboxed = job, home, size, sandboxed
        self._entries: dict[str, Entry] = {}
        self._folders: set[str] = set()
        self._pin = pin
        self._workers: dict[WorkerProcess, int] = {}  # each with its number
        self._tasks: dict[WorkerProcess, Task] = {}
        self._with_waiting_bots: set[WorkerProcess] = set()

    def enter(self, bots: Sequence[Bot], private: Collection[str]) -> dict[str, BrokenBot]:
        if self._sandboxed:
            require_sandbox()
        worker = Worker(self._job, self._entries.__getitem__, self._home.cache)
        if self._job.luck:
            _ = worker.judge  # a worker would build its tables in silence
        broken, folders = {}, self._folders
        folders |= {bot.folder for bot in bots if bot.folder}
        folders |= {os.path.dirname(bot.source) for bot in bots if bot.kind == "file"}
        for bot in bots:
            memory_mb = self._job.limits_of(bot.name).memory_mb
            sandbox = Sandbox(tuple(sorted(folders))) if bot.name in self._sandboxed else None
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
        idle = (worker for worker in self._workers if worker not in self._tasks)
        worker = next(idle, None) or self._spawn()
        self._tasks[worker] = task
        worker.send(msgspec.msgpack.encode(task))

    def _spawn(self) -> WorkerProcess:
        number = min(set(range(self._size)) - set(self._workers.values()))
        worker = WorkerProcess(__name__)
        self._workers[worker] = number
        cores = number, self._size, self._pin
        first: _FirstMessage = self._job, self._entries, str(self._home.cache), cores
        worker.send(msgspec.msgpack.encode(first))
        return worker

    def collect(self) -> Iterator[tuple[Task, Report | None]]:
        for worker in WorkerProcess.with_news(self._tasks, timeout=_REPORT_EVERY):
            try:
                message = worker.receive()
            except EOFError:
                del self._workers[worker]
                worker.reap(patience=0)
                yield self._tasks.pop(worker), None
                continue
            if message is not None:
                report = read_report(message)
                if report.stats and report.stats.has_waiting_bots:
                    self._with_waiting_bots.add(worker)
                yield self._tasks.pop(worker) if report.stats else self._tasks[worker], report

    def abandon(self) -> None:
        self.close()
        self._tasks.clear()

    def close(self) -> None:
        try:
            self._hang_up()
        finally:
            self._stop_workers()

    def _hang_up(self) -> None:
        """Let the bots that wait in idle workers exit as they would at the end of a block."""
        idle = self._with_waiting_bots & self._workers.keys() - self._tasks.keys()
        self._with_waiting_bots = set()
        for worker in idle:
            worker.send(msgspec.msgpack.encode(HangUp()))
        deadline = monotonic() + 2 * GRACE
        while idle and monotonic() < deadline:
            idle.difference_update(WorkerProcess.with_news(idle, _REPORT_EVERY))

    def _stop_workers(self) -> None:
        for worker in self._workers:
            worker.ask_to_stop()
        deadline = monotonic() + 1
        while self._workers:
            worker, _ = self._workers.popitem()
            worker.reap(patience=deadline - monotonic())


def serve(pipe: Any) -> None:
    """Perform the tasks that come through the pipe, and send back reports. Runs in a worker."""
    # Games leave no cycles behind, and looking for some would only walk the move tables.
    gc.set_threshold(50_000)
    job, entries, cache, cores = msgspec.msgpack.decode(pipe.recv_bytes(), type=_FirstMessage)
    take_share_of_cores(*cores)
    outbox = _Outbox(pipe)
    if job.luck_weights or job.master_weights:
        load_numpy_on_one_thread()
    worker = Worker(job, entries.__getitem__, Path(cache))
    while True:
        task = msgspec.msgpack.decode(pipe.recv_bytes(), type=Task)
        try:
            stats = worker.perform(task, outbox.rows.append)
        except MemoryError:
            raise  # a new worker may have room
        except Exception as error:
            outbox.send(error=Report.of(error).error)
        else:
            outbox.send(stats)


class _Outbox:
    """Sends finished games on from a thread, so that a game that hangs does not hold them up."""

    def __init__(self, pipe: Any) -> None:
        self.rows: deque[Row] = deque()
        self._pipe = pipe
        self._lock = threading.Lock()
        threading.Thread(target=self._keep_sending, daemon=True).start()

    def send(self, stats: BlockStats | None = None, error: tuple[int, str] | None = None) -> None:
        with self._lock:
            rows: list[Any] = [self.rows.popleft() for _ in range(len(self.rows))]
            if rows or stats or error:
                self._pipe.send_bytes(msgspec.msgpack.encode(Report(rows, stats, error)))

    def _keep_sending(self) -> None:
        with suppress(OSError):
            while parent_is_alive():
                self.send()
                sleep(_REPORT_EVERY)
        os._exit(1)  # each bot's watcher sees that, and ends the bot
