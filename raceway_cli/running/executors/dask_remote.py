"""One Dask worker, as the caller sees it.

Every request goes to this worker alone. Dask's own plugins go to all workers at once, so there one
that is frozen holds up the run, and one that lacks raceway dies as it joins.
"""

import asyncio
import os
from collections.abc import Awaitable
from contextlib import suppress
from typing import Any, NoReturn

import distributed
import msgspec

from raceway_cli.errors import BadInput
from raceway_cli.running.blocks import Task
from raceway_cli.running.executors import dask_worker
from raceway_cli.running.executors.dask_scheduler import ANSWER_SECONDS, cause, importing, within
from raceway_cli.running.executors.dask_worker import TryOut, WorkerReport, identity

_START_SECONDS = 60
"""How long a worker may leave our tasks waiting, as it does when it is paused or has other work."""
_SLOWEST_BYTES_A_SECOND = 100_000

_read_report = msgspec.msgpack.Decoder(WorkerReport).decode


class WorkerProblem(Exception):
    """A worker cannot go on. The message follows the words "the worker at ADDRESS"."""


class Unfit(WorkerProblem):
    """The worker's software or machine is wrong for this run."""


class Unresponsive(WorkerProblem):
    """The worker does not answer or take tasks, but may again."""


class RunClosed(WorkerProblem):
    """The worker did not hear from us for a while, so it closed the run."""


class RemoteWorker:
    def __init__(self, client: Any, address: str, threads: int) -> None:
        self.address, self.threads = address, threads
        self._client = client
        self._run_id = os.urandom(8).hex()
        self._unfinished = 0

    async def check_software(self, game_package: str) -> None:
        """Raise Unfit unless the worker has our Dask, our raceway and our game."""
        questions = {
            "Dask": f"'Dask ' + {importing('distributed')}.__version__",
            "raceway": f"{importing(identity.__module__)}.identity({game_package!r})",
        }
        ours = {"Dask": f"Dask {distributed.__version__}", "raceway": identity(game_package)}
        for software, question in questions.items():
            theirs = await self._call(eval, question, {})
            if isinstance(theirs, Exception):
                raise Unfit(f"lacks {ours[software]}: {cause(theirs)}")
            if theirs != ours[software]:
                raise Unfit(f"has {theirs}, but this machine has {ours[software]}")

    async def open_run(self, payload: bytes) -> None:
        seconds = ANSWER_SECONDS + len(payload) / _SLOWEST_BYTES_A_SECOND
        if error := await self._call(dask_worker.open_run, self._run_id, payload, seconds=seconds):
            raise Unfit(f"cannot take the run: {cause(error)}")

    async def keep_run_open(self) -> NoReturn:
        """Renew the run every second, until that shows a problem."""
        idle_seconds = 0
        while idle_seconds < _START_SECONDS:
            await asyncio.sleep(1)
            status = await self._request(dask_worker.RENEW)
            if status == "closed":
                raise RunClosed
            idle_seconds = idle_seconds + 1 if status == "idle" and self._unfinished else 0
        raise Unresponsive(f"has started none of our tasks for {_START_SECONDS} s")

    async def close_run(self) -> None:
        """Stop the worker's bots. If this does not reach it, the run's lease will end."""
        with suppress(WorkerProblem):
            await self._request(dask_worker.CLOSE, seconds=1.5)

    async def perform(self, task: Task | TryOut) -> WorkerReport:
        """Wait for a task for as long as it takes. `keep_run_open` notices if it never will end."""
        arguments = self._run_id, msgspec.msgpack.encode(task)
        future = None
        self._unfinished += 1
        try:
            future = self._client.submit(
                dask_worker.perform, *arguments, pure=False, workers=[self.address]
            )
            with self._client.as_current():
                await distributed.wait(future)
            # Dask fetches several results at once, so cancelling this would fail other workers'.
            result = await within(_START_SECONDS, asyncio.shield(self._client.gather(future)))
        except Exception as error:
            raise Unresponsive(f"lost a task: {cause(error)}") from None
        finally:
            self._unfinished -= 1
            if future is not None:
                future.release()
        return _checked(_read_report(result))

    async def _call(self, function: Any, *arguments: Any, seconds: float = ANSWER_SECONDS) -> Any:
        """Call a function on the worker, and return its result or the error that it raised."""
        request = self._client.run(function, *arguments, workers=[self.address], on_error="return")
        return await self._answer(request, seconds)

    async def _request(self, name: str, seconds: float = ANSWER_SECONDS) -> Any:
        async def send() -> Any:
            message = {"op": name, "run_id": self._run_id}
            return await self._client.scheduler.broadcast(msg=message, workers=[self.address])

        return await self._answer(send(), seconds)

    async def _answer(self, request: Awaitable[dict[str, Any]], seconds: float) -> Any:
        try:
            answer = (await within(seconds, request))[self.address]
        except TimeoutError:
            raise Unresponsive(f"has not answered for {seconds:.0f} s") from None
        except Exception as error:
            answer = ConnectionError(cause(error))
        if isinstance(answer, OSError):
            raise Unresponsive(f"cannot be reached: {cause(answer)}")
        return answer


def _checked(report: WorkerReport) -> WorkerReport:
    if report.closed:
        raise RunClosed
    if report.error:
        exit_code, message = report.error
        if exit_code == BadInput.exit_code:
            raise BadInput(message)
        raise Unfit(f"failed: {message}")
    return report
