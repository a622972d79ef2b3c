"""The unit of work, here or on a cluster: one seating over a block of deals.

A block holds each deal in one seating only, so no bot process sees the same dice twice.
"""

from collections.abc import Callable, Mapping
from functools import cached_property
from pathlib import Path
from time import monotonic
from typing import Any

from msgspec import Struct

from raceway_cli.analysis.evaluators import Evaluators
from raceway_cli.analysis.learning.weights import Weights
from raceway_cli.analysis.luck import luck_of, luck_of_each
from raceway_cli.engine.evaluator import Evaluator
from raceway_cli.engine.loading import restore
from raceway_cli.engine.position import Position
from raceway_cli.engine.record import Record
from raceway_cli.engine.setup import Setup
from raceway_cli.players.builtin import make_builtin
from raceway_cli.players.external import ExternalBot, running
from raceway_cli.players.pausing import watch_waiting_bots
from raceway_cli.players.player import BotFault, Player, Usage
from raceway_cli.players.quiz import Answers, quiz_positions, take_quiz
from raceway_cli.players.referee import play_game
from raceway_cli.players.wire import Limits, OwnLimits
from raceway_cli.results.deals import DealSeeds, Table, name_of, seated
from raceway_cli.results.rows import Row, as_row, write_luck
from raceway_cli.running.bot_pool import BotPool
from raceway_cli.system.group import heed_stop_flag
from raceway_cli.system.sandbox import Program

RETIRE_AFTER = 10
"""A bot that runs out of time in so many games in a row forfeits the rest unasked."""


class Job(Struct, frozen=True):
    """What all the blocks of a run share."""

    setup: dict[str, Any]
    players: int
    limits: Limits = Limits()
    luck: bool = False
    """Whether to measure each game's luck as it is played."""
    luck_weights: Weights | None = None
    master_weights: Weights | None = None
    own_limits: dict[str, OwnLimits] = {}

    def limits_of(self, bot: str) -> Limits:
        return self.limits.with_own(self.own_limits.get(bot, {}))


class Block(Struct, frozen=True, tag=True):
    """Games to play: one seating of these deals, by table. Bots go by their labels.

    `stalls` is as for `count_stalls`."""

    seeds: DealSeeds
    seating: int
    deals: list[tuple[Table, list[int]]]
    stalls: dict[str, int]
    watched: bool = True
    """Whether to pause the bots that work between their turns."""


class LuckBlock(Struct, frozen=True, tag=True):
    """Stored games whose luck is to be measured. They come back with it filled in."""

    seeds: DealSeeds
    rows: list[Row]


class QuizBlock(Struct, frozen=True, tag=True):
    """A bot that is to take the quiz of this seed. Its answers come back with the stats."""

    seed: str
    bot: str


class HangUp(Struct, frozen=True, tag=True):
    """The end of a run, for the bots whose processes wait for another block."""


class BlockStats(Struct, frozen=True):
    """What a block took, once it is done."""

    games: int
    playing: float
    starting: float = 0.0
    usage: dict[str, Usage] = {}
    waited_for_cores: float = 0.0
    """The seconds, of those spent playing, for which the bot to move had no core."""
    paused: list[str] = []
    """The bots that had to be paused between their turns, time and again."""
    answers: dict[str, Answers] = {}
    has_waiting_bots: bool = False

    def overload_warning(self) -> str | None:
        """What to tell the user, if the bots spent much of the block waiting for a core."""
        share = self.waited_for_cores / max(self.playing, 1e-6)
        if self.waited_for_cores < 0.5 or share < 0.25:
            return None
        return (
            f"the machine is overloaded, and bots wait for a core {share:.0%} of the "
            "time. That is not charged to them, but a bot that times itself thinks less. "
            "Use fewer --workers."
        )


Task = Block | LuckBlock | QuizBlock | HangUp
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
    """Takes the seat of a bot that keeps running out of time, and forfeits at once."""

    def __init__(self, label: str) -> None:
        self._detail = (
            f"it ran out of time in {RETIRE_AFTER} games in a row; "
            f"`tournament --replay-bot {name_of(label)}` plays its games again"
        )

    def start(self, seat: int, seed: int) -> None:
        raise BotFault("retired", self._detail)

    def choose(self, position: Position) -> int:
        raise AssertionError("a retired bot forfeits before the game")


class Worker:
    """Performs one run's tasks, one at a time."""

    def __init__(self, job: Job, entry: Callable[[str], Entry], cache: Path | None) -> None:
        self.job = job
        self._entry = entry
        self._cache = cache
        self.pool = BotPool(self.player, job.limits.memory_mb)

    @cached_property
    def setup(self) -> Setup:
        """The job's set-up. It loads in the first task, whose errors are passed on to the user."""
        return restore(self.job.setup)

    def perform(self, task: Task, emit: Callable[[Row], None]) -> BlockStats:
        """Pass each finished game to `emit`. Raises RacewayError."""
        began = monotonic()
        if isinstance(task, Block):
            return self._play(task, emit)
        if isinstance(task, HangUp):
            self.pool.close()
            return BlockStats(0, 0.0)
        if isinstance(task, QuizBlock):
            with running([player := self.player(task.bot)]):
                answers = take_quiz(player, quiz_positions(self.setup, self.job.players, task.seed))
            return BlockStats(0, monotonic() - began, answers={task.bot: answers})
        records = [row.record(self.setup, task.seeds) for row in task.rows]
        for row, luck in zip(task.rows, luck_of_each(records, self.judge), strict=True):
            emit(row._replace(luck=write_luck(luck)))
        return BlockStats(len(task.rows), monotonic() - began)

    @cached_property
    def judge(self) -> Evaluator:
        """What measures luck."""
        return Evaluators(self.setup, self.job.players, self._cache, self.job.luck_weights).best()

    def player(self, label: str) -> Player:
        name = name_of(label)
        entry, job = self._entry(name), self.job
        if isinstance(entry, str):
            return make_builtin(
                entry, Evaluators(self.setup, job.players, self._cache, job.master_weights)
            )
        return ExternalBot(entry, self.setup, job.players, job.limits_of(name))

    def _play(self, block: Block, emit: Callable[[Row], None]) -> BlockStats:
        began, playing, games = monotonic(), 0.0, 0
        stalls, pool = dict(block.stalls), self.pool
        with pool.block(block.seating, block.seeds, block.deals, block.watched):
            for index, (table, deals) in enumerate(block.deals):
                bots, names = seated(table, block.seating), ",".join(table)
                racing = [bot for bot in bots if stalls.get(bot, 0) < RETIRE_AFTER]
                pool.seat(racing, index)
                players = [pool.players[bot] if bot in racing else _Retired(bot) for bot in bots]
                seated_at = monotonic()
                for deal in deals:
                    heed_stop_flag()
                    watch_waiting_bots()
                    record = play_game(self.setup, players, bots, block.seeds.of(names, deal))
                    luck = luck_of(record, self.judge) if self.job.luck else None
                    emit(as_row(record, names, deal, luck))
                    if record.faults or stalls:
                        _retire_stallers(record, stalls, players)
                playing += monotonic() - seated_at
                games += len(deals)
        external = {n: p for n, p in pool.players.items() if isinstance(p, ExternalBot)}
        took = {name: bot.take_account() for name, bot in external.items()}
        return BlockStats(
            games,
            playing,
            starting=monotonic() - began - playing,
            usage={name: usage for name, (usage, _) in took.items()},
            waited_for_cores=sum(waited for _, waited in took.values()),
            paused=[name for name, bot in external.items() if bot.takes_others_time],
            has_waiting_bots=not pool.is_empty,
        )


def _retire_stallers(record: Record, stalls: dict[str, int], players: list[Player]) -> None:
    count_stalls(stalls, list(record.bots), {fault.seat: fault.kind for fault in record.faults})
    for seat, bot in enumerate(record.bots):
        if stalls.get(bot, 0) >= RETIRE_AFTER:
            players[seat] = _Retired(bot)
