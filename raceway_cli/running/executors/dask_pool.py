"""Deciding which of a cluster's workers play, and sharing the tasks among them.

A worker plays once it has shown that it has our software and can start the bots. One that fails,
then or later, is left out, and its tasks go to the others. A bot is broken only if it starts on no
worker, so a machine's fault never becomes a bot's forfeit.
"""

import asyncio
from collections import deque
from collections.abc import Callable
from typing import NoReturn

import msgspec
from msgspec import Struct

from raceway_cli.errors import MachineError
from raceway_cli.running.blocks import Task
from raceway_cli.running.executors.base import MAX_LOSSES, Report
from raceway_cli.running.executors.dask_remote import (
    RemoteWorker,
    RunClosed,
    Unfit,
    WorkerProblem,
)
from raceway_cli.running.executors.dask_scheduler import Scheduler
from raceway_cli.running.executors.dask_worker import BrokenBots, RunPayload, TryOut

TASKS_A_THREAD = 2
"""The second task hides the time that tasks and results take to travel."""

_NO_WORKER_SECONDS = 60
_POLL_SECONDS = 0.5


class Notice(Struct):
    text: str


class BotsTried(Struct):
    broken: BrokenBots


class TaskDone(Struct):
    task: Task
    report: Report


Event = Notice | BotsTried | TaskDone


class _Workload:
    """The tasks that one worker has been given and has not finished."""

    def __init__(self, threads: int) -> None:
        self.threads = threads
        self.tasks: list[Task] = []
        self.unsent = asyncio.Queue[Task]()

    def load(self) -> float:
        return len(self.tasks) / self.threads


class WorkerPool:
    """A run's workers. It lives in the event loop, and passes what happens to `emit`."""

    def __init__(
        self,
        scheduler: Scheduler,
        payload: RunPayload,
        game_package: str,
        emit: Callable[[Event], None],
    ) -> None:
        self.threads = 0
        """Of the workers that are playing."""
        self._scheduler, self._game_package, self._emit = scheduler, game_package, emit
        self._bots, self._payload = list(payload.bots), msgspec.msgpack.encode(payload)
        self._uploads = asyncio.Semaphore(4)
        self._waiting = deque[Task]()
        self._supervisors: dict[str, asyncio.Task[None]] = {}  # all of these by address
        self._shares: dict[str, _Workload] = {}
        self._left_out: set[str] = set()
        self._trials: dict[str, BrokenBots] = {}
        self._broken: BrokenBots = {}
        self._bots_tried = asyncio.Event()
        self._losses = self._most_workers = 0

    def submit(self, task: Task) -> None:
        self._waiting.append(task)
        self._share_out()

    async def run(self) -> NoReturn:
        """Follow the workers as they come and go, until cancelled or the run cannot go on."""
        seconds_without = 0.0
        async with asyncio.TaskGroup() as group:
            while seconds_without < _NO_WORKER_SECONDS:
                present = await self._scheduler.workers()
                self._most_workers = max(self._most_workers, len(present))
                for address in self._supervisors.keys() - present.keys():
                    self._forget(address)
                for address in present.keys() - self._supervisors.keys():
                    supervisor = self._supervise(address, present[address])
                    self._supervisors[address] = group.create_task(supervisor)
                self._judge_bots()
                if self._candidates():
                    seconds_without = 0
                else:
                    if not seconds_without:
                        self._emit(
                            Notice(f"Waiting for a worker to join {self._scheduler.address}.")
                        )
                    seconds_without += _POLL_SECONDS
                await asyncio.sleep(_POLL_SECONDS)
            raise MachineError(
                f"the cluster at {self._scheduler.address} had no worker for {_NO_WORKER_SECONDS} s"
            )

    def _candidates(self) -> set[str]:
        """The workers that are playing, or are being checked for the first time."""
        return self._supervisors.keys() - self._left_out

    def _forget(self, address: str) -> None:
        if address not in self._left_out:
            self._emit(Notice(f"Going on without the worker at {address}, which has left."))
            self._count_loss()
        self._supervisors.pop(address).cancel()
        self._left_out.discard(address)

    def _count_loss(self) -> None:
        """Workers that are restarted as they die could otherwise keep a run going for ever."""
        self._losses += 1
        if self._losses > MAX_LOSSES * self._most_workers:
            raise MachineError(
                f"the workers at {self._scheduler.address} keep dying or losing the run; "
                "see their logs"
            )

    async def _supervise(self, address: str, threads: int) -> None:
        """Keep one worker playing, and try it again after any problem that may pass."""
        while True:
            worker = RemoteWorker(self._scheduler.client, address, threads)
            try:
                await self._use(worker)
            except* WorkerProblem as problems:
                problem = problems.exceptions[0]
            finally:
                await worker.close_run()
            if isinstance(problem, RunClosed):
                self._count_loss()
                continue
            if isinstance(problem, Unfit):
                self._leave_out(address, str(problem))
                return
            # A worker that died is soon off the list. If the scheduler is what failed, this raises.
            await asyncio.sleep(1)
            if address in await self._scheduler.workers():
                self._leave_out(address, str(problem))

    def _leave_out(self, address: str, reason: str) -> None:
        if address in self._left_out:
            return
        self._left_out.add(address)
        if not self._candidates():
            raise MachineError(f"no worker can play: the worker at {address} {reason}")
        self._emit(Notice(f"Going on without the worker at {address}, which {reason}"))

    async def _use(self, worker: RemoteWorker) -> None:
        """Check a worker and give it tasks, until it raises a WorkerProblem."""
        await worker.check_software(self._game_package)
        async with self._uploads:
            await worker.open_run(self._payload)
        async with asyncio.TaskGroup() as group:
            group.create_task(worker.keep_run_open())
            await self._try_bots(worker)
            if worker.address in self._left_out:
                self._left_out.remove(worker.address)
                self._emit(Notice(f"The worker at {worker.address} is playing again."))
            share = self._shares[worker.address] = _Workload(worker.threads)
            self.threads += worker.threads
            try:
                self._share_out()
                while True:
                    group.create_task(self._perform(worker, share, await share.unsent.get()))
            finally:
                self.threads -= worker.threads
                del self._shares[worker.address]
                self._waiting.extendleft(reversed(share.tasks))
                share.tasks.clear()
                self._share_out()

    async def _try_bots(self, worker: RemoteWorker) -> None:
        trial = TryOut([name for name in self._bots if name not in self._broken])
        failed = self._trials[worker.address] = (await worker.perform(trial)).broken
        self._judge_bots()
        await self._bots_tried.wait()
        for name, (why, _) in failed.items():
            if name not in self._broken:
                raise Unfit(f"cannot run {name}, though another can: {why}")

    def _judge_bots(self) -> None:
        """Say which bots are broken, as soon as no other worker's trial could clear one."""
        if self._bots_tried.is_set() or not self._trials:
            return
        address, failed = next(iter(self._trials.items()))
        broken = [name for name in failed if all(name in trial for trial in self._trials.values())]
        if not broken or self._candidates() <= self._trials.keys():
            self._broken = {
                name: (f"on the worker at {address}: {why}", stage)
                for name, (why, stage) in failed.items()
                if name in broken
            }
            self._bots_tried.set()
            self._emit(BotsTried(self._broken))

    def _share_out(self) -> None:
        while self._waiting and self._shares:
            share = min(self._shares.values(), key=_Workload.load)
            if share.load() >= TASKS_A_THREAD:
                return
            task = self._waiting.popleft()
            share.tasks.append(task)
            share.unsent.put_nowait(task)

    async def _perform(self, worker: RemoteWorker, share: _Workload, task: Task) -> None:
        report = await worker.perform(task)
        if task in share.tasks:  # or it has just gone to another worker
            share.tasks.remove(task)
            self._losses = 0
            self._emit(TaskDone(task, report))
            self._share_out()
