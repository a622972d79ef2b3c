from pathlib import Path
from typing import Annotated

from msgspec import structs

from raceway_cli.bots.debug import SeatInGame, bot_input, feed, limit_flags, limits_in_words
from raceway_cli.bots.seating import program_of
from raceway_cli.cli import options
from raceway_cli.cli.as_entry import EntryOptions
from raceway_cli.cli.options import LIMITS, OUTPUT
from raceway_cli.cli.output import suggest_next
from raceway_cli.cli.parsing import number, option
from raceway_cli.cli.records import read_record
from raceway_cli.cli.saving import Target
from raceway_cli.cli.telling import tap
from raceway_cli.engine.record import Record
from raceway_cli.errors import BadInput, RacewayError
from raceway_cli.players.external import ExternalBot, running
from raceway_cli.players.player import BotFault, advice_for
from raceway_cli.reporter import note
from raceway_cli.reports.faults import earlier_games
from raceway_cli.results.reader import is_database, open_results
from raceway_cli.results.replay_file import read_whole_replay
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
    show_all: Annotated[bool, option("--all", "Show every answer.", OUTPUT)] = False,
    wait: Annotated[
        bool, option("--wait", "Never stop BOT for being late: for a debugger.", LIMITS)
    ] = False,
    limit_options: options.LimitOptions,
    entry: EntryOptions,
) -> None:
    """Repeat a bot's fault, by feeding it the input of a recorded game.

    The bot gets the same messages and the same limits as in that game, and its stderr is shown.
    Exits with 1 if it faults.

    \b
    Examples:
      raceway bot debug ./mybot cup.db --game 17:greedy,mybot --earlier 20
      raceway bot debug ./mybot game.json --wait --all
      raceway bot debug ./mybot game.json --input in.jsonl
    """
    if game is None and not is_database(path):
        record, _, replay_limits = read_whole_replay(path)  # only once, since it may be a pipe
    else:
        record, replay_limits = read_record(path, game), {}
    found = entry.find(bot, home)
    variables = found.env | _variables(env or [])
    found = structs.replace(found, args=(*found.args, *(args or ())), env=variables)
    if requirements:
        found = structs.replace(found, shared_requirements=str(requirements.absolute()))
    seat = _seat(record, found.name, seat)
    games = [SeatInGame(record, seat)]
    if game is not None:
        with open_results(path) as results:
            row = results.row(game)
            played_under = results.limits_of(row.labels[seat])
            games[:0] = earlier_games(results, row, row.labels[seat], earlier)
    elif earlier:
        raise BadInput(f"--earlier is for a results file, and {path} holds one game")
    else:
        played_under = replay_limits.get(seat) or entry.limits_in(record)
    if len(games) <= earlier:
        note(f"Feeding {counted(len(games) - 1, 'earlier game')}, as there are no more.")
    limits = limit_options.resolved(played_under)
    if input_file:
        Target(input_file, BOT_INPUT, path).write(bot_input(games, limits))
        note(f"Wrote {input_file}. Give it to the bot as its standard input, under a debugger.")
        return

    program = program_of(found, limits, home, entry.is_sandboxed)
    shown = tap(found.name, wire, stderr=True)
    player = ExternalBot(program, record.setup, len(record.bots), limits, shown)
    player.waits = wait
    print(f"Limits: {limits_in_words(limits)}.", flush=True)
    _show_answers(found.name, player, games, show_all or wire)
    if fault := games[-1].fault:
        print(f"The game's `{fault.kind}` fault did not happen this time.")
        if game and not earlier and not wait and _has_earlier(path, game, seat):
            words: list[str | Path] = ["bot", "debug", bot, path, f"--game={game}"]
            words += [f"--seat={seat}", "--earlier=1000", *entry.flags, *home.flags]
            words += limit_flags(limits, played_under)
            words += [f"--arg={arg}" for arg in args or ()]
            words += [f"--env={setting}" for setting in env or ()]
            words += [f"--requirements={requirements}"] if requirements else []
            suggest_next("see if it needs the games before it", *words)


def _show_answers(name: str, player: ExternalBot, games: list[SeatInGame], every: bool) -> None:
    """Feed the games to a bot, and print how it answers. Raises RacewayError if it faults."""
    game = hidden = other_moves = 0
    try:
        with running([player]):
            for answer in feed(player, games):
                other_moves += answer.differs
                if not every and not answer.stands_out:
                    hidden += 1
                    continue
                if hidden:
                    print(f"({counted(hidden, 'quick answer')}; --all shows each)")
                if answer.game != game and len(games) > 1:
                    print(f"Game {answer.game} of {len(games)}:")
                game, hidden = answer.game, 0
                print(printable(answer.told), flush=True)
    except BotFault as fault:
        lines = [f"`{fault.kind}` fault of {name}: {fault.detail}"]
        lines += [f"Timing: {fault.timing}. To let it finish, add --wait."] if fault.timing else []
        # A crash's detail quotes the last line of its stderr.
        lines += filter(None, [advice_for(fault.stderr or fault.detail)])
        raise RacewayError("\n".join(lines)) from None
    print(f"{name} answered every message.")
    if other_moves:
        print(f"It chose another move than in the game {counted(other_moves, 'time')}.")


def _has_earlier(path: Path, game: str, seat: int) -> bool:
    with open_results(path) as results:
        row = results.row(game)
        return bool(earlier_games(results, row, row.labels[seat], 1))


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
