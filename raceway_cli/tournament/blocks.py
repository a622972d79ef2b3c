"""The unit of work, here or on a cluster: one seating over a block of deals.

A block starts its bots, plays, and stops them. It holds each deal in one seating only, so no bot
process sees the same dice twice.
"""

import os
import resource
from collections.abc import Callable, Mapping
from functools import cached_property
from pathlib import Path
from time import monotonic
from typing import TYPE_CHECKING, Any

from msgspec import Struct

from raceway_cli.games.game import Decision
from raceway_cli.games.loading import restore
from raceway_cli.games.record import Record
from raceway_cli.players.builtin.registry import make_builtin
from raceway_cli.players.external import ExternalBot, running
from raceway_cli.players.group import heed_stop_flag
from raceway_cli.players.player import BotFault, Player, Usage
from raceway_cli.players.sandbox import Program
from raceway_cli.players.wire import Limits
from raceway_cli.referee.referee import play_game
from raceway_cli.tournament.rows import Row, as_row, write_luck
from raceway_cli.tournament.schedule import Table, deal_seed, seated

if TYPE_CHECKING:
    from raceway_cli.analysis.luck import LuckMeter

RETIRE_AFTER = 10


class Job(Struct, frozen=True):
    """What all the blocks of a run share."""

    setup: dict[str, Any]
    players: int
    limits: Limits = Limits()
    luck: bool = False
    """Whether to measure each game's luck as it is played."""


class Block(Struct, frozen=True, tag=True):
    seed: str
    seating: int
    deals: list[tuple[Table, list[int]]]
    stalls: dict[str, int]


class LuckBlock(Struct, frozen=True, tag=True):
    """Stored games whose luck is to be measured. They come back with it filled in."""

    seed: str
    rows: list[Row]


class Receipt(Struct, frozen=True):
    """What a block took, once it is done."""

    games: int
    playing: float
    starting: float = 0.0
    usage: dict[str, Usage] = {}


Task = Block | LuckBlock
Entry = str | Program
"""A built-in's name, or how to start an external bot."""


def count_stalls(stalls: dict[str, int], bots: list[str], kinds: Mapping[int, str]) -> None:
    """Update each bot's run of `timeout` and `start` faults, given a game's faults by seat."""
    # A bot whose opponents all forfeited may never have been asked, so that game tells nothing.
    cut_short = len(kinds) >= max(len(bots) - 1, 1)
    for seat, bot in enumerate(bots):
        kind = kinds.get(seat)
        if kind == "retired":
            stalls[bot] = RETIRE_AFTER
        elif kind in ("timeout", "start"):
            stalls[bot] = stalls.get(bot, 0) + 1
        elif (kind or not cut_short) and stalls.get(bot, 0) < RETIRE_AFTER:
            stalls.pop(bot, None)


class _Retired(Player):
    def start(self, seat: int, seed: int) -> None:
        raise BotFault("retired", f"it ran out of time in {RETIRE_AFTER} games in a row")

    def choose(self, decision: Decision) -> int:
        raise AssertionError("a retired bot forfeits before the game")


class Worker:
    """Performs one run's tasks, one at a time."""

    def __init__(self, job: Job, entry: Callable[[str], Entry], cache: Path | None) -> None:
        self.job = job
        self.setup = restore(job.setup)
        self._entry = entry
        self._cache = cache

    def perform(self, task: Task, emit: Callable[[Row], None]) -> Receipt:
        began = monotonic()
        if isinstance(task, Block):
            return self._play(task, emit)
        for row in task.rows:
            luck = self._meter.measure(row.record(self.setup, task.seed))
            emit(row._replace(luck=write_luck(luck)))
        return Receipt(len(task.rows), monotonic() - began)

    @cached_property
    def _meter(self) -> "LuckMeter":
        from raceway_cli.analysis.luck import LuckMeter

        return LuckMeter(self.setup, self.job.players, self._cache)

    def player(self, name: str) -> Player:
        entry, job = self._entry(name), self.job
        if isinstance(entry, str):
            return make_builtin(entry, self.setup, job.players, self._cache)
        return ExternalBot(entry, self.setup, job.players, job.limits)

    def _play(self, block: Block, emit: Callable[[Row], None]) -> Receipt:
        began, playing, games = monotonic(), 0.0, 0
        stalls = dict(block.stalls)
        paddock = _Paddock(self.player, block, _room(self.job))
        with running(paddock.players.values()):
            for index, (table, deals) in enumerate(block.deals):
                bots, names = seated(table, block.seating), ",".join(table)
                retired = [stalls.get(bot, 0) >= RETIRE_AFTER for bot in bots]
                players = paddock.seat(bots, retired, index)
                playing -= monotonic()
                for deal in deals:
                    heed_stop_flag()
                    record = play_game(
                        self.setup, players, bots, deal_seed(block.seed, names, deal)
                    )
                    luck = self._meter.measure(record) if self.job.luck else None
                    emit(as_row(record, names, deal, luck))
                    if record.faults or stalls:
                        _retire_stallers(record, stalls, players)
                playing += monotonic()
                games += len(deals)
        usage = {n: p.usage for n, p in paddock.players.items() if isinstance(p, ExternalBot)}
        return Receipt(games, playing, monotonic() - began - playing, usage)


def _retire_stallers(record: Record, stalls: dict[str, int], players: list[Player]) -> None:
    count_stalls(stalls, list(record.bots), {fault.seat: fault.kind for fault in record.faults})
    for seat, bot in enumerate(record.bots):
        if stalls.get(bot, 0) >= RETIRE_AFTER:
            players[seat] = _Retired()


class _Paddock:
    """A block's players. A process waits here between its tables, as far as there is room."""

    def __init__(self, make: Callable[[str], Player], block: Block, room: int) -> None:
        self.players: dict[str, Player] = {}
        self._make = make
        self._room = room
        self._last_table = {bot: i for i, (table, _) in enumerate(block.deals) for bot in table}
        self._live: dict[str, ExternalBot] = {}  # longest idle first

    def seat(self, bots: tuple[str, ...], retired: list[bool], table: int) -> list[Player]:
        """The players for the block's table of that index, started and greeted."""
        racing = [bot for bot, out in zip(bots, retired, strict=True) if not out]
        for bot in racing:
            player = self.players[bot] = self.players.get(bot) or self._make(bot)
            if isinstance(player, ExternalBot):
                self._live[bot] = self._live.pop(bot, player)
        surplus = len(self._live) - max(self._room, len(bots))
        leaving = [
            b for i, b in enumerate(self._live) if i < surplus or self._last_table[b] < table
        ]
        with running([self._live.pop(bot) for bot in leaving]):
            pass

        starting = [self._live[bot] for bot in racing if bot in self._live]
        for external in starting:
            external.launch()
        for external in starting:
            external.greet()
        return [self.players[bot] if bot in racing else _Retired() for bot in bots]


def _room(job: Job) -> int:
    """How many bot processes a worker may keep, by its share of descriptors and memory."""
    descriptors = resource.getrlimit(resource.RLIMIT_NOFILE)[0]
    memory_mb = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") >> 20
    by_memory = memory_mb // (os.cpu_count() or 1) // (job.limits.memory_mb or 256)
    return min(64, (descriptors - 32) // 4, by_memory)
