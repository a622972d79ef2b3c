"""A bot in another process: the protocol's conversation, and the clock.

A process is started when a game needs it. After a fault it is killed, and the next game gets a
new one. `start` and `end` need no answer, so they travel with the next `turn`, in one write.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from math import inf
from time import monotonic
from typing import Any, Final

from msgspec import Raw
from mypy_extensions import mypyc_attr

from raceway_cli.engine.position import Position
from raceway_cli.engine.setup import Setup
from raceway_cli.errors import BrokenBot
from raceway_cli.players import wire
from raceway_cli.players.clock import Clock
from raceway_cli.players.player import BotFault, CannotStart, Player, Usage
from raceway_cli.players.process import BotProcess, Tap
from raceway_cli.players.replies import read_info, read_move, read_reply
from raceway_cli.system.sandbox import Program

_MAX_QUEUED: Final = 1 << 14


def hello(setup: Setup, players: int, limits: wire.Limits) -> wire.Hello:
    return wire.Hello(1, wire.PROTOCOL, setup.game, players, setup.rules, setup.board, limits)


class _EncodedMoves:
    """Legal moves as JSON. The games table them as tuples, so each of those is encoded once."""

    _MAX_BYTES: Final = 32 << 20  # which holds all the tabled moves of `monza-pro`

    def __init__(self) -> None:
        # Holding the tuple keeps its id from being used again.
        self._known: dict[int, tuple[Raw, Sequence[Any]]] = {}
        self._size = 0

    def get(self, legal: Sequence[Any]) -> Raw | Sequence[Any]:
        if known := self._known.get(id(legal)):
            return known[0]
        if type(legal) is not tuple:
            return legal
        if self._size > self._MAX_BYTES:
            self._known, self._size = {}, 0
        encoded = Raw(wire.encode(legal))
        self._known[id(legal)] = encoded, legal
        self._size += len(encoded) + 200
        return encoded


_encoded_moves: Final = _EncodedMoves()


@mypyc_attr(allow_interpreted_subclasses=True)
class ExternalBot(Player):
    """A player that asks a program. Use it within `running`, which ends its process."""

    def __init__(
        self,
        program: Program,
        setup: Setup,
        players: int,
        limits: wire.Limits,
        tap: Tap | None = None,
    ) -> None:
        self.program = program
        self.limits = limits
        self.usage = Usage()
        self.waited_for_cores = 0.0
        """The seconds for which its stopped processes wanted a core and had none."""
        self.watched = True
        """Whether its processes are paused if they work between their turns."""
        self.waits = False
        """Whether to wait for a late answer, as for a bot under a debugger."""
        self.takes_others_time = False
        """Whether one of them was caught at that twice."""
        self.took_to_start = 0.0
        """The seconds from launching its latest process to the answer to `hello`."""
        self.process: BotProcess | None = None
        self._launched = 0.0
        self._cpu_counted = 0.0  # of the process that runs
        self._hello = hello(setup, players, limits)
        self._tap = tap
        self.encode: Callable[[Any], bytes] = wire.encode
        self._id = 0
        self._queued = b""
        self.clock = Clock(limits)
        self._times_told: list[int] = []  # in this game
        self._greeted = False
        self._failure: BotFault | None = None

    def launch(self) -> None:
        """Start the process, if none runs. Several bots can so get ready side by side."""
        if self.process is None and self._failure is None:
            self._launched, self._cpu_counted = monotonic(), 0.0
            try:
                self.process = BotProcess(
                    self.program, self.limits.memory_mb, self._tap, self.watched
                )
            except BrokenBot as error:
                self._failure = CannotStart("start", str(error))
            self._id, self._queued, self._greeted = 1, b"", False

    def greet(self) -> BotFault | None:
        """Say `hello`, if that is still to do. A failure is also kept for the next `start`."""
        self.launch()
        if self.process is not None and not self._greeted:
            start_ms = self.limits.start_ms
            allowed = inf if start_ms is None or self.waits else start_ms / 1000
            try:
                read_reply(self.process.exchange(self.encode(self._hello) + b"\n", allowed), 1)
                self._greeted, self.took_to_start = True, monotonic() - self._launched
                # Bots start side by side, so a wait for a core until now was no overload.
                self.process.waited_for_cores = 0.0
            except BotFault as fault:
                kind = BotFault if fault.exit_status is None else CannotStart
                detail = f"`hello` got no valid answer: {fault.detail}"
                self._failure = self._fail(
                    kind("start", detail, "", fault.exit_status, fault.timing)
                )
        return self._failure

    def start(self, seat: int, seed: int) -> None:
        if not self._greeted and (failure := self.greet()):
            self._failure = None
            raise failure
        self.clock.refill()
        self._times_told.clear()
        self.tell(wire.Start(seat, seed))
        if len(self._queued) > _MAX_QUEUED:  # a bot may go many games without a decision
            assert self.process
            try:
                self.process.send(self._queued, inf if self.waits else self.clock.allowed)
            except BotFault as fault:
                raise self._fail(fault) from None
            self._queued = b""

    def choose(self, position: Position) -> int:
        self._id = id = self._id % wire.MAX_ID + 1
        seat, kind, state, legal = position.seat, position.kind, position.state, position.legal
        time_ms, told = self.clock.time_ms, self._times_told
        turn = wire.Turn(id, seat, kind, time_ms, state, _encoded_moves.get(legal))
        if time_ms is not None:
            told.append(time_ms)
        try:
            reply = self.ask(turn, id)
            self.info = None if reply.info is None else read_info(reply.info)
            return read_move(reply.move, legal)
        except BotFault as fault:
            if told and told[-1] != told[0]:
                fault.time_ms = tuple(told)
            raise self._fail(fault) from None

    def ask(self, message: Any, id: int) -> wire.Reply:
        """Send a message with what is queued before it, and time the reply."""
        process, clock = self.process, self.clock
        assert process
        data, self._queued = self._queued + self.encode(message) + b"\n", b""
        try:
            line = process.exchange(data, inf if self.waits else clock.allowed)
        except BotFault as fault:
            if fault.timing:  # or the slowest bots would seem the quickest
                self._count_answer(process.elapsed)
            raise
        elapsed = process.elapsed
        self._count_answer(elapsed)
        if elapsed > clock.free:
            clock.charge(elapsed)
        return read_reply(line, id)

    def _count_answer(self, elapsed: float) -> None:
        usage = self.usage
        usage.answers += 1
        usage.thinking += elapsed
        if elapsed > usage.slowest:
            usage.slowest = elapsed

    def end(self, position: Position) -> None:
        outcome = position.outcome
        assert outcome
        self.tell(wire.End(outcome.ranks, outcome.ending, outcome.rounds, position.state))

    def tell(self, message: Any) -> None:
        """Queue a message that needs no answer."""
        self._queued += self.encode(message) + b"\n"

    def _fail(self, fault: BotFault) -> BotFault:
        assert self.process
        fault.stderr = self.process.stderr_tail()
        self.stop()
        return fault

    def hang_up(self) -> None:
        """End the bot's input, so that it can save its files and exit before `stop`."""
        if self.process:
            self.process.hang_up(self._queued)

    def stop(self) -> bool:
        """Kill the process, and say whether it had already exited after `hang_up`."""
        process, self.process, self._greeted = self.process, None, False
        if process is None:
            return True
        exited = process.stop()
        self._count(process)
        return exited

    def take_account(self) -> tuple[Usage, float]:
        """Its `usage` and `waited_for_cores` until now, which then start again from nothing."""
        if self.process is not None:
            self.process.group.family.measure()
            self._count(self.process)
        account = self.usage, self.waited_for_cores
        self.usage, self.waited_for_cores = Usage(), 0.0
        return account

    def _count(self, process: BotProcess) -> None:
        self.usage.cpu += process.group.family.cpu - self._cpu_counted
        self._cpu_counted = process.group.family.cpu
        self.waited_for_cores += process.waited_for_cores
        process.waited_for_cores = 0.0
        self.takes_others_time |= process.pauser.times_caught > 1


@contextmanager
def running(players: Iterable[Player]) -> Iterator[None]:
    """Ends the bots among `players` after the block: politely, or at once on an exception."""

    def bots() -> list[ExternalBot]:
        return [player for player in players if isinstance(player, ExternalBot)]

    try:
        yield
        for bot in bots():
            bot.hang_up()
        for bot in bots():
            bot.stop()
    finally:
        for bot in bots():
            if bot.process:
                bot.process.kill()
