"""From a fault to the debugger: a bot fed what its seat was sent in a recorded game."""

from collections.abc import Iterator, Sequence
from itertools import count
from pathlib import Path
from typing import NamedTuple

from msgspec import structs

from raceway_cli.bots.bot import Bot
from raceway_cli.bots.finding import as_typed
from raceway_cli.bots.home import Home
from raceway_cli.engine.dice import bot_seed
from raceway_cli.engine.record import Fault, Record
from raceway_cli.players import replies, wire
from raceway_cli.players.clock import Clock
from raceway_cli.players.external import ExternalBot, hello
from raceway_cli.players.player import BotFault
from raceway_cli.system.shell import join_command
from raceway_cli.text import listed

_LAST_SHOWN = 3


class SeatInGame(NamedTuple):
    """A bot's part in a recorded game."""

    record: Record
    seat: int

    @property
    def fault(self) -> Fault | None:
        return next((fault for fault in self.record.faults if fault.seat == self.seat), None)

    def times_told(self, limits: wire.Limits) -> tuple[int, ...]:
        """The `time_ms` of each turn, if the record has them and they fit these limits."""
        told, full = self.fault.time_ms if self.fault else (), Clock(limits).time_ms
        fits = told and told[0] == max(told) == full and min(told) >= (limits.move_ms or 0)
        return told if fits else ()

    @property
    def turns(self) -> int:
        """How often the bot was asked for a move."""
        steps = self.record.follow(self.record.opening())
        return sum(bool(at.choices) and at.seat == self.seat for at, _, _ in steps)


def transcript(
    games: Sequence[SeatInGame], limits: wire.Limits
) -> Iterator[tuple[wire.Message, int | None]]:
    """Each message, with the recorded move for a `turn`. Use one before asking for the next.

    A `turn` has the `time_ms` that the record has, or else that of a full bank."""
    first = games[0].record
    yield hello(first.setup, len(first.bots), limits), None
    ids, full = count(2), Clock(limits).time_ms
    for game in games:
        (record, seat), times = game, iter(game.times_told(limits))
        yield wire.Start(seat, bot_seed(record.seed, seat)), None
        position = record.opening()
        for _, _, move in record.follow(position):
            if position.choices and position.seat == seat:
                kind, state, legal = position.kind, position.state, position.legal
                yield wire.Turn(next(ids), seat, kind, next(times, full), state, legal), move
        if not position.is_out(seat):
            outcome = record.outcome
            yield wire.End(outcome.ranks, outcome.ending, outcome.rounds, position.state), None


def surroundings_flags(sandboxed: bool, limits: wire.Limits, home: Home) -> list[str]:
    """The flags that give a bot the surroundings that it had in a game."""
    flags = ["--sandbox"] if sandboxed else []
    return flags + limit_flags(limits, wire.Limits()) + home.flags


def limit_flags(limits: wire.Limits, usual: wire.Limits) -> list[str]:
    """The flags that make these limits out of the `usual` ones."""
    flags = []
    for key, value in structs.asdict(limits).items():
        if value not in (None, getattr(usual, key)):
            flags.append(f"--{key.replace('_', '-')}={value}")
    if limits == limits.without_clock() and usual != usual.without_clock():
        flags.append("--no-time-limit")
    return flags


def debug_command(bot: Bot, record: Path, seat: int, game: str | None, flags: Sequence[str]) -> str:
    """The shell command that reproduces a bot's part in a game."""
    elsewhere = bot.kind == "command" and Path(bot.folder) != Path.cwd()
    source = as_typed(Path(bot.source)) if bot.kind in ("folder", "file") else bot.source
    words: list[str | Path] = ["raceway", "bot", "debug", source]
    words.append(record.resolve() if elsewhere else record)
    words += [] if game is None else ["--game", game]
    words += ["--seat", str(seat), *flags]
    words += [f"--arg={arg}" for arg in bot.args]
    words += [f"--env={key}={value}" for key, value in bot.env.items()]
    if bot.shared_requirements:
        words.append(f"--requirements={bot.shared_requirements}")
    return join_command(words, bot.folder if elsewhere else None)


def bot_input(games: Sequence[SeatInGame], limits: wire.Limits) -> bytes:
    return b"".join(wire.encode(message) + b"\n" for message, _ in transcript(games, limits))


class Answer(NamedTuple):
    """One answer of a bot that is fed a game."""

    game: int
    """Counted from 1."""
    told: str
    stands_out: bool
    """Whether it drew on the bank or was late, or is among the last before the input ends."""
    differs: bool = False
    """Whether the recorded move was another."""


def feed(bot: ExternalBot, games: Sequence[SeatInGame]) -> Iterator[Answer]:
    """Put the games to a bot under its limits, as the referee would. Raises BotFault."""
    begun, turns_left = 0, 0
    for message, recorded in transcript(games, bot.limits):
        if isinstance(message, wire.Hello):
            yield _greet(bot)
        elif isinstance(message, wire.Start):
            bot.start(message.seat, message.seed)
            begun, turns_left = begun + 1, games[begun].turns
        elif isinstance(message, wire.Turn):
            turns_left -= 1
            if message.time_ms and games[begun - 1].times_told(bot.limits):
                bot.clock.set(message.time_ms)
            is_near_end = begun == len(games) and turns_left < _LAST_SHOWN
            yield _ask(bot, message, recorded, games[begun - 1].record, begun, is_near_end)
        else:
            bot.tell(message)


def _greet(bot: ExternalBot) -> Answer:
    if fault := bot.greet():
        raise fault
    assert bot.process
    _check_memory(bot)
    elapsed, allowed_ms = bot.process.elapsed, bot.limits.start_ms
    return Answer(0, f"Started {_timing(elapsed, allowed_ms)}", stands_out=True)


def _ask(
    bot: ExternalBot,
    turn: wire.Turn,
    recorded: int | None,
    record: Record,
    game: int,
    is_near_end: bool,
) -> Answer:
    def in_words(move: int) -> str:
        return record.setup.describe(turn.legal[move], record.bots)

    where = f"Round {turn.state.round} (id {turn.id})"
    turn = structs.replace(turn, time_ms=bot.clock.time_ms)
    try:
        move = replies.read_move(bot.ask(turn, turn.id).move, turn.legal)
        _check_memory(bot)
    except BotFault as fault:
        fault.detail = f"{where}: {fault.detail}"
        raise
    assert bot.process
    elapsed, differs = bot.process.elapsed, recorded not in (None, move)
    told = f"{where}: {in_words(move)} {_timing(elapsed, turn.time_ms)}"
    if recorded is not None and differs:
        told += f"; the record goes on with: {in_words(recorded)}"
    return Answer(game, told, is_near_end or elapsed > bot.clock.free, differs)


def _check_memory(bot: ExternalBot) -> None:
    """The referee measures only now and then, and so short an input may be over by then."""
    assert bot.process
    group = bot.process.group
    if bot.limits.memory_mb is not None:
        group.family.kill_if_over(bot.limits.memory_mb)
    if group.family.exceeded_mb:
        raise BotFault("crash", f"it {group.tell_exit(0)}")


def _timing(elapsed: float, allowed_ms: int | None) -> str:
    took_ms = elapsed * 1000
    if allowed_ms is None:
        return f"[{took_ms:,.1f} ms]"
    verdict = ": too slow" if took_ms > allowed_ms else ""
    return f"[{took_ms:,.1f} of {allowed_ms:,} ms{verdict}]"


def limits_in_words(limits: wire.Limits) -> str:
    parts = [] if limits.start_ms is None else [f"{limits.start_ms:,} ms to start"]
    if limits.move_ms is not None:
        parts.append(f"{limits.move_ms:,} ms a move")
        parts += [f"{limits.bank_ms:,} ms to spare in each game"] if limits.bank_ms else []
    parts += [f"{limits.memory_mb:,} MB of memory"] if limits.memory_mb else []
    return listed(parts) if parts else "none"
