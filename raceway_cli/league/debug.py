"""From a fault to the debugger: a bot fed what its seat was sent in a recorded game."""

import os
import shlex
from collections.abc import Iterator, Sequence
from pathlib import Path

from raceway_cli.games.record import Record
from raceway_cli.league.bot import Bot
from raceway_cli.league.home import USUAL_HOME, Home
from raceway_cli.players import wire
from raceway_cli.players.external import ExternalBot
from raceway_cli.players.player import BotFault
from raceway_cli.referee.transcript import transcript


def debug_flags(sandboxed: bool, limits: wire.Limits, home: Home) -> list[str]:
    """The flags that give a bot the surroundings that it had in a game."""
    flags = ["--sandbox"] if sandboxed else []
    flags += [f"--memory-mb={limits.memory_mb}"] if limits.memory_mb else []
    return flags + ([] if home.path == USUAL_HOME else [f"--home={home.path.resolve()}"])


def debug_command(bot: Bot, record: Path, seat: int, game: str | None, flags: Sequence[str]) -> str:
    """The shell command that reproduces a bot's part in a game."""
    elsewhere = bot.kind == "command" and Path(bot.folder) != Path.cwd()
    source = bot.source
    if bot.kind in ("folder", "file") and Path(source).is_relative_to(Path.cwd()):
        source = os.path.join(".", os.path.relpath(source))
    words = ["raceway", "bot", "debug", source, str(record.resolve() if elsewhere else record)]
    words += [] if game is None else ["--game", game]
    words += ["--seat", str(seat), *flags]
    words += [f"--arg={arg}" for arg in bot.args]
    words += [f"--env={key}={value}" for key, value in bot.env.items()]
    return f"cd {shlex.quote(bot.folder)} && " * elsewhere + shlex.join(words)


def bot_input(record: Record, seat: int, limits: wire.Limits) -> bytes:
    return b"".join(wire.encode(message) + b"\n" for message, _ in transcript(record, seat, limits))


def feed(bot: ExternalBot, record: Record, seat: int) -> Iterator[str]:
    """Tell each answer of the bot beside the recorded move. Raises BotFault."""
    setup, names = record.setup, record.bots
    for message, recorded in transcript(record, seat, bot.limits):
        if isinstance(message, wire.Hello):
            if fault := bot.greet():
                raise fault
        elif isinstance(message, wire.Turn):
            where = f"Round {message.state.round}, `{message.decision}` (id {message.id})"
            if recorded is None:
                yield f"{where}: in the record it faulted here. Waiting, with the clock off..."
            try:
                move = wire.read_move(bot.ask(message, message.id).move, message.legal)
            except BotFault as fault:
                fault.detail = f"{where}: {fault.detail}"
                raise
            line = f"{where}: {setup.describe(message.legal[move], names)}"
            if recorded is not None and recorded != move:
                line += (
                    f"; the record goes on with: {setup.describe(message.legal[recorded], names)}"
                )
            yield line
        else:
            bot.tell(message)
