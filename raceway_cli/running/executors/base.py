"""What the two executors share. An executor performs a run's tasks, here or on a cluster."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterator, Sequence
from typing import Any, Self

import msgspec
from msgspec import Struct

from raceway_cli.bots.bot import Bot
from raceway_cli.errors import BadInput, BrokenBot, MachineError, from_worker
from raceway_cli.players.external import ExternalBot, running
from raceway_cli.players.player import Player
from raceway_cli.running.blocks import BlockStats, Task

MAX_LOSSES = 5
"""How often each task under way may be lost, with no game finished in between."""


class Report(Struct, frozen=True):
    """What a worker sends back from a task: finished games, and at the end stats or an error."""

    rows: list[tuple[Any, ...]] = []
    stats: BlockStats | None = None
    error: tuple[int, str] | None = None
    """An exit code and a message."""

    @classmethod
    def of(cls, error: Exception) -> Self:
        told = from_worker(error)
        return cls(error=(told.exit_code, str(told).encode(errors="backslashreplace").decode()))


read_report = msgspec.msgpack.Decoder(Report).decode


def try_out(player: Player) -> None:
    """Start an external bot and greet it, before any game depends on that."""
    if isinstance(player, ExternalBot):
        with running([player]):
            fault = player.greet()
        if fault:
            raise BrokenBot(fault.told(), "start")


class Executor(ABC):
    """Gets a run's bots ready with `enter`, and then performs its tasks with `work`."""

    @abstractmethod
    def enter(self, bots: Sequence[Bot], private: Collection[str]) -> dict[str, BrokenBot]:
        """Build and try out each bot where it will play. Returns those that are broken.

        Until the first task, it may be called again to put other bots in the place of those."""

    @property
    @abstractmethod
    def size(self) -> int:
        """The number of tasks to keep under way."""

    @abstractmethod
    def submit(self, task: Task) -> None:
        """Start a task, without waiting for it."""

    @abstractmethod
    def collect(self) -> Iterator[tuple[Task, Report | None]]:
        """Wait a moment for reports. None in place of one means that the task was lost."""

    def abandon(self) -> None:
        """Stop the tasks under way. Only an executor whose bots play in place is asked to."""
        raise NotImplementedError

    @abstractmethod
    def close(self) -> None:
        """Stop all work now, and leave no bot behind."""

    def work(
        self, tasks: Iterator[Task], rest_of: Callable[[Task], Task | None]
    ) -> Iterator[Report]:
        """Perform `tasks`, asking for each only when it can start. Reports come at least a few
        times a second, empty if need be. `rest_of` says what is left of a task that was lost."""
        under_way = losses = 0
        while True:
            while under_way < self.size and (task := next(tasks, None)):
                self.submit(task)
                under_way += 1
            if not under_way:
                return
            for task, report in self.collect():
                if report is None:
                    losses += 1
                    if losses > MAX_LOSSES * self.size:
                        raise MachineError("workers keep dying; is the machine out of memory?")
                    if rest := rest_of(task):
                        self.submit(rest)
                    else:
                        under_way -= 1
                elif report.error:
                    exit_code, message = report.error
                    raise (BadInput if exit_code == BadInput.exit_code else MachineError)(message)
                else:
                    if report.rows:
                        losses = 0
                    if report.stats is not None:
                        under_way -= 1
                    yield report
            yield Report()
