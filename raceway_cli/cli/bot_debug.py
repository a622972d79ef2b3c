from pathlib import Path
from typing import Annotated

from msgspec import structs
from typer import Option

from raceway_cli.cli import options
from raceway_cli.cli.output import note
from raceway_cli.cli.records import read_record
from raceway_cli.cli.telling import tap
from raceway_cli.errors import BadInput, RacewayError, quoted
from raceway_cli.files.text import write_whole
from raceway_cli.files.words import printable
from raceway_cli.games.record import Record
from raceway_cli.league.debug import bot_input, feed
from raceway_cli.league.finding import find_bot
from raceway_cli.league.home import Home
from raceway_cli.league.seating import program_of
from raceway_cli.players.external import ExternalBot, running
from raceway_cli.players.player import BotFault
from raceway_cli.players.wire import Limits


def debug(
    bot: options.BotArgument,
    path: options.RecordFile,
    game: options.GameId = None,
    seat: Annotated[
        int | None, Option("--seat", metavar="N", min=0, help="Default: the one with BOT's name.")
    ] = None,
    input_file: Annotated[
        Path | None, Option("--input", metavar="OUT", help="Only write the input to this file.")
    ] = None,
    wire: Annotated[bool, Option("--wire", help="Show the messages too.")] = False,
    args: Annotated[list[str] | None, Option("--arg", help="One more argument for BOT.")] = None,
    env: Annotated[list[str] | None, Option("--env", metavar="KEY=VALUE", help="For BOT.")] = None,
    memory_mb: options.MemoryMb = None,
    sandbox: options.Sandbox = False,
    home_dir: options.HomeDir = None,
) -> None:
    """Feed a bot the input of a recorded game.

    The clock is off, and the bot's stderr is shown. Exits with 1 if the bot faults.

    \b
    Examples:
      raceway bot debug ./mybot cup.db --game 17:greedy,mybot
      raceway bot debug ./mybot game.json --input in.jsonl
    """
    home, record = Home(home_dir), read_record(path, game)
    found = structs.replace(find_bot(bot, home), args=tuple(args or ()), env=_variables(env or []))
    seat = _seat(record, found.name, seat)
    limits = Limits(None, None, None, memory_mb)
    if input_file:
        write_whole(input_file, bot_input(record, seat, limits))
        note(f"Wrote {input_file}. Give it to the bot as its standard input, under a debugger.")
        return

    program, shown = program_of(found, limits, home, sandbox), tap(found.name, wire, stderr=True)
    player = ExternalBot(program, record.setup, len(record.bots), limits, shown)
    try:
        with running([player]):
            for line in feed(player, record, seat):
                print(printable(line), flush=True)
    except BotFault as fault:
        raise RacewayError(f"`{fault.kind}` fault of {found.name}: {fault.detail}") from None
    print(f"{found.name} answered every message.")


def _variables(settings: list[str]) -> dict[str, str]:
    for setting in settings:
        if "=" not in setting or setting.startswith("="):
            raise BadInput(f"--env {quoted(setting)}: expected KEY=VALUE")
    return dict(setting.split("=", 1) for setting in settings)


def _seat(record: Record, name: str, seat: int | None) -> int:
    if seat is None and name in record.bots:
        return record.bots.index(name)
    if seat is None and len(record.faults) == 1:
        return record.faults[0].seat
    if seat is None or seat >= len(record.bots):
        seats = ", ".join(f"{seat} ({bot})" for seat, bot in enumerate(record.bots))
        raise BadInput(f"--seat: choose from {seats}")
    return seat
