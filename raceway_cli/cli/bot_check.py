from typer import Exit

from raceway_cli.bots.check import check_bot, usual_setups
from raceway_cli.bots.finding import find_bot
from raceway_cli.bots.home import Home
from raceway_cli.bots.seating import program_of
from raceway_cli.cli import options
from raceway_cli.cli.output import print_json
from raceway_cli.engine.setup import Setup
from raceway_cli.views.checks import check_text


def check(
    bot: options.BotArgument,
    rules: options.Rules = None,
    board: options.Board = None,
    changes: options.Set = None,
    players: options.Players = None,
    as_json: options.Json = False,
    start_ms: options.StartMs = None,
    move_ms: options.MoveMs = None,
    bank_ms: options.BankMs = None,
    no_time_limit: options.NoTimeLimit = False,
    memory_mb: options.MemoryMb = None,
    sandbox: options.Sandbox = False,
    home_dir: options.HomeDir = None,
) -> None:
    """Check that a bot speaks the protocol.

    It is checked in both games, or under --rules alone. Exits with 1 if it fails.

    \b
    Example:
      raceway bot check ./mybot --rules monza
    """
    home, setups = Home(home_dir), setups_to_check(rules, board, changes, players)
    limits = options.limits_from(start_ms, move_ms, bank_ms, memory_mb, no_time_limit)
    found = find_bot(bot, home)
    report = check_bot(program_of(found, limits, home, sandbox), setups, limits)
    if as_json:
        print_json(report)
    else:
        print(check_text(found.name, report))
    raise Exit(0 if report.passed else 1)


def setups_to_check(
    rules: str | None, board: str | None, changes: list[str] | None, players: int | None
) -> list[tuple[str, Setup, int]]:
    if not (rules or board or changes):
        setups = [(label, setup, players or seats) for label, setup, seats in usual_setups()]
    else:
        setup = options.setup_from(rules, board, changes)
        setups = [(rules or setup.game, setup, players or setup.usual_players)]
    for _, setup, seats in setups:
        setup.check_players(seats)
    return setups
