"""The executor that plays on an existing Dask cluster. Only the caller writes the results file.

All talk with the cluster happens in an event loop on a thread of its own. The main thread only
waits on a queue, so Ctrl-C works whatever the cluster does.
"""

import asyncio
import logging
import threading
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from queue import Empty, SimpleQueue

from raceway_cli.bots.bot import Bot
from raceway_cli.bots.prepare import BotBundle, bundle
from raceway_cli.engine.loading import restore
from raceway_cli.errors import BrokenBot
from raceway_cli.reporter import alert
from raceway_cli.running.blocks import Job, Task
from raceway_cli.running.executors.base import Executor, Report
from raceway_cli.running.executors.dask_pool import (
    TASKS_A_THREAD,
    BotsTried,
    Event,
    Notice,
    TaskDone,
    WorkerPool,
)
from raceway_cli.running.executors.dask_scheduler import Scheduler
from raceway_cli.running.executors.dask_worker import RunPayload

_CLOSE_SECONDS = 3


class ClusterExecutor(Executor):
    def __init__(self, job: Job, address: str, sandboxed: set[str]) -> None:
        self._job, self._address, self._sandboxed = job, address, sandboxed
        self._bundles: dict[str, str | BotBundle] = {}
        self._pool: WorkerPool
        self._loop: asyncio.AbstractEventLoop
        self._set_up()

    def _set_up(self) -> None:
        self._scheduler = Scheduler(self._address)
        self._events = SimpleQueue[Event | Exception]()
        self._closing = threading.Event()
        self._thread = threading.Thread(target=self._run_loop, daemon=True)

    def enter(self, bots: Sequence[Bot], private: Collection[str]) -> dict[str, BrokenBot]:
        if self._thread.ident:  # workers take a run with all its bots, so it begins again
            self._closing.set()
            self._thread.join()
            self._set_up()
        broken = {}
        for bot in bots:
            try:
                self._bundles[bot.name] = _bundle(bot, private, bot.name in self._sandboxed)
            except BrokenBot as error:
                broken[bot.name] = error
        payload = RunPayload(self._job, dict(self._bundles), self._sandboxed)
        game_package = type(restore(self._job.setup).rules).__module__.partition(".")[0]
        self._pool = WorkerPool(self._scheduler, payload, game_package, self._events.put)
        self._thread.start()
        while not isinstance(event := self._next_event(), BotsTried):
            pass
        for name in event.broken:
            del self._bundles[name]
        return broken | {name: BrokenBot(*why) for name, why in event.broken.items()}

    @property
    def size(self) -> int:
        return TASKS_A_THREAD * max(self._pool.threads, 1)

    def submit(self, task: Task) -> None:
        with suppress(RuntimeError):  # the loop has ended, and `collect` will say why
            self._loop.call_soon_threadsafe(self._pool.submit, task)

    def collect(self) -> Iterator[tuple[Task, Report | None]]:
        if isinstance(event := self._next_event(), TaskDone):
            yield event.task, event.report

    def close(self) -> None:
        self._closing.set()
        if self._thread.is_alive():
            self._thread.join(_CLOSE_SECONDS)

    def _next_event(self) -> Event | None:
        """Wait a moment for an event. A notice is passed on to the user, and an error is raised."""
        try:
            event = self._events.get(timeout=0.25)
        except Empty:
            return None
        if isinstance(event, Exception):
            raise event
        if isinstance(event, Notice):
            alert(event.text)
        return event

    def _run_loop(self) -> None:
        # Dask logs a traceback for each failure, which we tell in a line. A program's own use of
        # Dask, on other threads, is logged as ever.
        def is_from_elsewhere(record: logging.LogRecord) -> bool:
            return record.thread != self._thread.ident

        handlers = [*logging.getLogger("distributed").handlers]
        for handler in handlers:
            handler.addFilter(is_from_elsewhere)
        try:
            asyncio.run(self._serve_until_closed())
        finally:
            for handler in handlers:
                handler.removeFilter(is_from_elsewhere)

    async def _serve_until_closed(self) -> None:
        self._loop = asyncio.get_running_loop()
        self._loop.set_exception_handler(lambda *_: None)  # for requests that we gave up on
        serving = asyncio.create_task(self._serve())
        while not (self._closing.is_set() or serving.done()):
            await asyncio.sleep(0.05)
        serving.cancel()
        await asyncio.wait([serving])
        await self._scheduler.close()

    async def _serve(self) -> None:
        try:
            await self._scheduler.connect()
            await self._pool.run()
        except Exception as error:
            while isinstance(error, ExceptionGroup):
                error = error.exceptions[0]
            self._events.put(error)


def _bundle(bot: Bot, private: Collection[str], sandboxed: bool) -> str | BotBundle:
    if bot.kind == "builtin":
        return bot.source
    if bot.kind == "command":
        raise BrokenBot(
            "a command line cannot travel to a cluster; give it a folder and a bot.yaml", "start"
        )
    return bundle(bot, private, sandboxed)
