from pathlib import Path
from typing import Annotated

from msgspec import structs

from raceway_cli.bots.debug import SeatInGame, bot_input, feed
from raceway_cli.bots.seating import program_of
from raceway_cli.cli import options
from raceway_cli.cli.as_entry import EntryOptions
from raceway_cli.cli.options import OUTPUT
from raceway_cli.cli.parsing import number, option
from raceway_cli.cli.records import read_record
from raceway_cli.cli.saving import Target
from raceway_cli.cli.telling import tap
from raceway_cli.engine.record import Record
from raceway_cli.errors import BadInput, RacewayError
from raceway_cli.players.external import ExternalBot, running
from raceway_cli.players.player import BotFault, advice_for
from raceway_cli.players.wire import Limits
from raceway_cli.reporter import note
from raceway_cli.reports.faults import earlier_games
from raceway_cli.results.reader import open_results
from raceway_cli.system.outputs import BOT_INPUT
from raceway_cli.text import counted, printable, quoted


def debug(
    *,
    bot: options.BotArgument,
    path: options.RecordFile,
    game: options.GameId = None,
    seat: Annotated[int | None, number("--seat N", "Default: the one with BOT's name.", 0)] = None,
    earlier: Annotated[int, number("--earlier N", "First feed N games before it.", 0, 100_000)] = 0,
    args: Annotated[list[str] | None, option("--arg WORD", "One more argument for BOT.")] = None,
    env: Annotated[list[str] | None, option("--env KEY=VALUE", "For BOT.")] = None,
    requirements: Annotated[
        Path | None, option("--requirements FILE", "Those that the tournament gave to BOT.")
    ] = None,
    home: options.HomeOption,
    input_file: Annotated[
        Path | None, option("--input OUT", "Only write the input to this file.", OUTPUT)
    ] = None,
    wire: Annotated[bool, option("--wire", "Show the messages too.", OUTPUT)] = False,
    limit_options: options.LimitOptions,
    entry: EntryOptions,
) -> None:
    """Feed a bot the input of a recorded game.

    Each answer's time is shown against the clock, which does not stop the bot. Its stderr is
    shown too. Exits with 1 if the bot faults.

    \b
    Examples:
      raceway bot debug ./mybot cup.db --game 17:greedy,mybot --earlier 20
      raceway bot debug ./mybot game.json --input in.jsonl
    """
    record, found = read_record(path, game), entry.find(bot, home)
    found = structs.replace(found, args=(*found.args, *(args or ())), env=_variables(env or []))
    if requirements:
        found = structs.replace(found, shared_requirements=str(requirements.absolute()))
    seat = _seat(record, found.name, seat)
    games, played_under = [SeatInGame(record, seat)], entry.limits
    if game is not None:
        with open_results(path) as results:
            row = results.row(game)
            played_under = results.limits_of(row.labels[seat])
            games[:0] = earlier_games(results, row, row.labels[seat], earlier)
    elif earlier:
        raise BadInput(f"--earlier is for a results file, and {path} holds one game")
    if len(games) <= earlier:
        note(f"One process can have played only {counted(len(games) - 1, 'game')} before this.")
    clock = limit_options.resolved(played_under)
    limits = Limits(None, None, None, limit_options.memory_mb)
    if input_file:
        Target(input_file, BOT_INPUT, path).write(bot_input(games, limits))
        note(f"Wrote {input_file}. Give it to the bot as its standard input, under a debugger.")
        return

    program = program_of(found, limits, home, entry.is_sandboxed)
    shown = tap(found.name, wire, stderr=True)
    player = ExternalBot(program, record.setup, len(record.bots), limits, shown)
    try:
        with running([player]):
            for line in feed(player, games, clock):
                print(printable(line), flush=True)
    except BotFault as fault:
        told = f"`{fault.kind}` fault of {found.name}: {fault.detail}"
        advice = advice_for(fault.stderr or fault.detail)  # a crash's detail quotes its last line
        raise RacewayError(f"{told}\n{advice}" if advice else told) from None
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
