"""Whoever performs a run's tasks: processes on this machine, or a cluster."""

import os
from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterator, Sequence
from typing import Any, Self

import msgspec
from msgspec import Struct

from raceway_cli.errors import BadInput, BrokenBot, MachineError, RacewayError
from raceway_cli.league.bot import Bot
from raceway_cli.players.external import ExternalBot, running
from raceway_cli.tournament.blocks import Receipt, Task

MAX_LOSSES = 5


class Report(Struct, frozen=True):
    """News of a task. The last report of one has a receipt or an error."""

    rows: list[tuple[Any, ...]] = []
    receipt: Receipt | None = None
    error: tuple[int, str] | None = None
    """An exit code and a message."""

    @classmethod
    def of(cls, error: RacewayError) -> Self:
        return cls(error=(error.exit_code, str(error)))


read_report = msgspec.msgpack.Decoder(Report).decode


def usable_cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def try_out(player: object) -> None:
    """Start an external bot and greet it, before any game depends on that."""
    if isinstance(player, ExternalBot):
        with running([player]):
            fault = player.greet()
        if fault:
            raise BrokenBot(fault.told())


class Crew(ABC):
    @abstractmethod
    def enter(self, bots: Sequence[Bot], private: Collection[str]) -> dict[str, BrokenBot]:
        """Build and try out each bot where it will play. Returns those that are broken."""

    @property
    @abstractmethod
    def size(self) -> int:
        """How many tasks to keep under way."""

    @abstractmethod
    def submit(self, task: Task) -> None: ...

    @abstractmethod
    def collect(self) -> Iterator[tuple[Task, Report | None]]:
        """Wait a moment for news. None means that the task's worker died."""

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
                    under_way -= rest is None
                elif report.error:
                    exit_code, message = report.error
                    raise (BadInput if exit_code == BadInput.exit_code else MachineError)(message)
                else:
                    losses *= not report.rows
                    under_way -= report.receipt is not None
                    yield report
            yield Report()
