"""From a fault to the debugger: a bot fed what its seat was sent in a recorded game."""

from collections.abc import Iterator, Sequence
from itertools import count
from pathlib import Path
from typing import NamedTuple

from raceway_cli.bots.bot import Bot
from raceway_cli.bots.finding import as_typed
from raceway_cli.bots.home import Home
from raceway_cli.engine.dice import bot_seed
from raceway_cli.engine.record import Record
from raceway_cli.players import replies, wire
from raceway_cli.players.clock import Clock
from raceway_cli.players.external import ExternalBot, hello
from raceway_cli.players.player import BotFault
from raceway_cli.system.shell import join_command


class SeatInGame(NamedTuple):
    """A bot's part in a recorded game."""

    record: Record
    seat: int


def transcript(
    games: Sequence[SeatInGame], limits: wire.Limits
) -> Iterator[tuple[wire.Message, int | None]]:
    """Each message, with the recorded move for a `turn`. Use one before asking for the next."""
    first = games[0].record
    yield hello(first.setup, len(first.bots), limits.without_clock()), None
    ids = count(2)
    for record, seat in games:
        yield wire.Start(seat, bot_seed(record.seed, seat)), None
        position = record.opening()
        for _, _, move in record.follow(position):
            if position.choices and position.seat == seat:
                kind, state, legal = position.kind, position.state, position.legal
                yield wire.Turn(next(ids), seat, kind, None, state, legal), move
        if not position.is_out(seat):
            outcome = record.outcome
            yield wire.End(outcome.ranks, outcome.ending, outcome.rounds, position.state), None


def debug_flags(sandboxed: bool, limits: wire.Limits, home: Home) -> list[str]:
    """The flags that give a bot the surroundings that it had in a game."""
    flags = ["--sandbox"] if sandboxed else []
    flags += [f"--memory-mb={limits.memory_mb}"] if limits.memory_mb else []
    return flags + home.flags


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


def feed(bot: ExternalBot, games: Sequence[SeatInGame], limits: wire.Limits) -> Iterator[str]:
    """Tell each answer beside the recorded move, and its time against `limits`. Raises BotFault."""
    clock, begun = Clock(limits), 0
    for message, recorded in transcript(games, bot.limits):
        if isinstance(message, wire.Hello):
            if fault := bot.greet():
                raise fault
            assert bot.process
            yield f"`hello` {_timing(bot.process.elapsed, limits.start_ms)}"
        elif isinstance(message, wire.Turn):
            yield from _ask(bot, message, recorded, games[begun - 1].record, clock)
        else:
            bot.tell(message)
            if isinstance(message, wire.Start):
                clock.refill()
                begun += 1
                if len(games) > 1:
                    yield f"Game {begun} of {len(games)}:"


def _ask(
    bot: ExternalBot, turn: wire.Turn, recorded: int | None, record: Record, clock: Clock
) -> Iterator[str]:
    def in_words(move: int) -> str:
        return record.setup.describe(turn.legal[move], record.bots)

    where = f"Round {turn.state.round}, `{turn.decision}` (id {turn.id})"
    if recorded is None:
        yield f"{where}: in the record it faulted here. Waiting, with the clock off..."
    try:
        move = replies.read_move(bot.ask(turn, turn.id).move, turn.legal)
    except BotFault as fault:
        fault.detail = f"{where}: {fault.detail}"
        raise
    assert bot.process
    elapsed = bot.process.elapsed
    line = f"{where}: {in_words(move)} {_timing(elapsed, clock.time_ms)}"
    if elapsed > clock.free:
        clock.charge(elapsed)
    if recorded is not None and recorded != move:
        line += f"; the record goes on with: {in_words(recorded)}"
    yield line


def _timing(elapsed: float, allowed_ms: int | None) -> str:
    took_ms = elapsed * 1000
    if allowed_ms is None:
        return f"[{took_ms:,.1f} ms]"
    verdict = ": too slow" if took_ms > allowed_ms else ""
    return f"[{took_ms:,.1f} of {allowed_ms:,} ms{verdict}]"
