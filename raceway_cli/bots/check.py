"""`bot check`: playing a few games against a bot, to see that it keeps to the protocol."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from statistics import median
from typing import Any

import msgspec
from msgspec import Struct

from raceway_cli.analysis.evaluators import Evaluators, usual_opponent
from raceway_cli.engine.loading import load_rules
from raceway_cli.engine.position import Position
from raceway_cli.engine.record import Record
from raceway_cli.engine.registry import our_games
from raceway_cli.engine.setup import Setup
from raceway_cli.players import wire
from raceway_cli.players.builtin import make_builtin
from raceway_cli.players.external import ExternalBot
from raceway_cli.players.player import BotFault, CannotStart, Player
from raceway_cli.players.referee import play_game
from raceway_cli.system.sandbox import Program
from raceway_cli.text import listed

_SEEDS = ("check-1", "check-2")
_TO_START = "Run its command by hand in its folder: it must start, and wait for a line."
_ON_EOF = "Exit when stdin ends, and write nothing more to stdout."
_ADVICE = {
    "start": 'Read a line, answer {"id":1} and a newline, and flush stdout.',
    "timeout": "Answer each `turn` within its `time_ms`, on one line, and flush stdout.",
    "crash": "Mend the error in its stderr, if any; it must run until its input ends.",
    "malformed": "Write one JSON object a line, repeating the `id`, and nothing else, to stdout.",
    "illegal": "Set `move` to an index into `legal`, from 0. That works at every decision.",
}


class Check(Struct, frozen=True):
    name: str
    passed: bool = True
    detail: str = ""
    advice: str = ""
    stderr: str = ""


class CheckReport(Struct):
    passed: bool = True
    checks: list[Check] = []
    deterministic: bool | None = None
    """Whether the same games went the same way in a new process, played in another order."""
    answers: int = 0
    median_ms: float | None = None
    slowest_ms: float | None = None


class _Failed(Exception):
    """A check failed, and is in the report."""


class _Candidate(ExternalBot):
    """The bot that is checked. It notes the kinds of decision that it answers, and how quickly."""

    kinds: set[str]
    times: list[float]

    def choose(self, position: Position) -> int:
        try:
            move = super().choose(position)
        except BotFault as fault:
            fault.detail = f"at a `{position.kind}` decision, {fault.detail}"
            raise
        assert self.process
        self.kinds.add(position.kind)
        self.times.append(self.process.elapsed * 1000)
        return move


def _with_unknown_keys(message: Any) -> bytes:
    fields = msgspec.json.decode(wire.encode(message))
    for part in (fields, fields.get("state", {})):
        part["added_later"] = {"note": 'a "move" in ünicode\n', "list": [1.5, None, {"id": 0}]}
    return wire.encode(fields)


def usual_setups() -> list[tuple[str, Setup, int]]:
    """Rule sets and seat counts that between them ask every kind of decision."""
    return [
        (rules, load_rules(rules, overrides=overrides), players)
        for game in our_games()
        for rules, overrides, players in game.bot_checks
    ]


def check_bot(
    program: Program, setups: Sequence[tuple[str, Setup, int]], limits: wire.Limits
) -> CheckReport:
    """Check the bot under each (label, set-up, players). Each set-up stops at its first failure."""
    report = CheckReport()
    times: list[float] = []
    for label, setup, players in setups:
        checker = _Checker(program, label, setup, players, limits, report, times)
        try:
            checker.run(whole_protocol=not report.checks)
        except _Failed:
            report.passed = False
            if not checker.greeted:
                break
        finally:
            checker.bot.stop()
    if times:
        report.answers = len(times)
        report.median_ms, report.slowest_ms = round(median(times), 3), round(max(times), 3)
    return report


class _Checker:
    """The checks under one set-up, each of which adds a line to the report."""

    def __init__(
        self,
        program: Program,
        label: str,
        setup: Setup,
        players: int,
        limits: wire.Limits,
        report: CheckReport,
        times: list[float],
    ) -> None:
        self.label, self.setup, self.players, self.report = label, setup, players, report
        self.bot = _Candidate(program, setup, players, limits)
        self.bot.kinds, self.bot.times = set(), times
        self.greeted = False

    def run(self, whole_protocol: bool) -> None:
        bot, label = self.bot, self.label
        with self._checking(f"{label}: handshake"):
            if fault := bot.greet():
                raise fault
        self.greeted = True
        with self._checking(f"{label}: {len(_SEEDS)} games in one process"):
            games = [self._play(seed).moves for seed in _SEEDS]
        samples = {position.kind: position for position in self._samples()}
        with self._checking(f"{label}: decisions {listed(sorted({*samples, *bot.kinds}))}"):
            for kind in sorted(samples.keys() - bot.kinds):
                bot.start(samples[kind].seat, 1)
                bot.choose(samples[kind])
        with self._checking(f"{label}: exit when the input ends", _ON_EOF):
            self._hang_up()
        with self._checking(f"{label}: the same games in a new process"):
            same = [self._play(seed).moves for seed in reversed(_SEEDS)] == games[::-1]
            self.report.deterministic = same and self.report.deterministic is not False
        if whole_protocol:
            self._check_later_protocol()

    def _check_later_protocol(self) -> None:
        """Check that the bot would cope with what a later release may add to the messages."""
        bot = self.bot
        advice = 'Answer {"id":N} to an unknown type with an `id`, and ignore one without.'
        with self._checking("an unknown message type", advice):
            bot.tell({"type": "later"})
            bot.ask({"type": "later", "id": wire.MAX_ID}, wire.MAX_ID)
        bot.stop()
        bot.encode = _with_unknown_keys
        with self._checking("unknown keys", "Ignore the keys that you do not know."):
            self._play(_SEEDS[0])

    @contextmanager
    def _checking(self, name: str, advice: str = "") -> Iterator[None]:
        try:
            yield
        except BotFault as fault:
            if self.bot.process:
                fault.stderr = self.bot.process.stderr_tail()
            detail = f"{fault.kind}: {fault.detail}"
            advice = _TO_START if isinstance(fault, CannotStart) else advice or _ADVICE[fault.kind]
            self.report.checks.append(
                Check(name, False, detail, fault.advice or advice, fault.stderr)
            )
            raise _Failed from None
        self.report.checks.append(Check(name))

    def _table(self, builtin: str) -> list[Player]:
        evaluators = Evaluators(self.setup, self.players)
        return [make_builtin(builtin, evaluators) for _ in range(self.players)]

    def _play(self, seed: str) -> Record:
        players = self._table(usual_opponent(self.setup))
        players[_SEEDS.index(seed) % self.players] = self.bot
        record = play_game(self.setup, players, ("",) * self.players, seed)
        if record.faults:
            fault = record.faults[0]
            raise BotFault(fault.kind, fault.detail, fault.stderr)
        return record

    def _samples(self) -> Iterator[Position]:
        """A decision of each kind from others' games, since the bot's own may not reach it."""
        missing = set(self.setup.move_types)
        for number in range(20):
            players = self._table(usual_opponent(self.setup) if number % 2 else "random")
            record = play_game(self.setup, players, ("",) * self.players, f"sample-{number}")
            for step in record.steps():
                if step.position.choices and step.position.kind in missing:
                    missing.remove(step.position.kind)
                    yield step.position
            if not missing:
                return

    def _hang_up(self) -> None:
        process = self.bot.process
        assert process
        self.bot.hang_up()
        if not self.bot.stop():
            raise BotFault("timeout", "it was still running a second after its input ended")
        if process.unread:
            raise BotFault("malformed", "it wrote to stdout after the last message with an `id`")
