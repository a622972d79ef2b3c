"""Calling functions in worker processes, for jobs that are plain computation."""

import pickle
from collections.abc import Callable, Iterator, Sequence
from typing import Any, Self, TypeVar

from raceway_cli.errors import BadInput, MachineError, RacewayError, from_worker
from raceway_cli.system.threads import load_numpy_on_one_thread
from raceway_cli.system.workers import WorkerProcess

Task = TypeVar("Task")
Result = TypeVar("Result")


class Pool:
    """Up to `size` workers, started when needed. A pool of one works in this process."""

    def __init__(self, size: int) -> None:
        self._size = size
        self._workers: list[WorkerProcess] = []

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        for worker in self._workers:
            worker.ask_to_stop()
        while self._workers:
            self._workers.pop().reap(patience=1)

    def map(self, function: Callable[[Task], Result], tasks: Sequence[Task]) -> Iterator[Result]:
        """The result of each task, in order.

        A task's error is raised in its turn, so it does not matter which worker is quickest.
        """
        if self._size == 1:
            try:
                yield from map(function, tasks)
            except Exception as error:
                raise from_worker(error) from None
            return
        running: dict[WorkerProcess, int] = {}
        done: dict[int, Result | RacewayError] = {}
        begun, failed = 0, False
        for index in range(len(tasks)):
            while index not in done:
                while not failed and begun < len(tasks) and len(running) < self._size:
                    worker = self._idle_worker(running)
                    worker.send(pickle.dumps((function, tasks[begun])))
                    running[worker] = begun
                    begun += 1
                for number, outcome in self._collect(running):
                    done[number] = outcome
                    failed |= isinstance(outcome, RacewayError)
            result = done.pop(index)
            if isinstance(result, RacewayError):
                raise result
            yield result

    def _idle_worker(self, running: dict[WorkerProcess, int]) -> WorkerProcess:
        if len(running) == len(self._workers):
            self._workers.append(WorkerProcess(__name__))
        return next(worker for worker in self._workers if worker not in running)

    def _collect(self, running: dict[WorkerProcess, int]) -> Iterator[tuple[int, Any]]:
        for worker in WorkerProcess.with_news(running, 0.25):  # on Windows, Ctrl-C ends no wait
            try:
                message = worker.receive()
            except EOFError:
                raise MachineError("a worker died; try fewer --workers") from None
            if message is not None:
                yield running.pop(worker), pickle.loads(message)


def serve(pipe: Any) -> None:
    """Make the calls that come through the pipe, and send back their results. Runs in a worker."""
    load_numpy_on_one_thread()
    while True:
        message = pipe.recv_bytes()
        try:
            function, task = _loaded(message)
            result = function(task)
        except Exception as error:
            result = from_worker(error)
        pipe.send_bytes(pickle.dumps(result))


def _loaded(message: bytes) -> Any:
    try:
        return pickle.loads(message)
    except Exception as error:  # a task imports its game, which may be anyone's code
        raise BadInput(f"a worker cannot load the game: {error!r}") from None
