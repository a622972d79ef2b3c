from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from raceway_cli.cli import options
from raceway_cli.cli.bot_check import setups_to_check
from raceway_cli.errors import BrokenBot
from raceway_cli.league.home import Home
from raceway_cli.league.submit import submit as submit_bot
from raceway_cli.players.sandbox import require_sandbox
from raceway_cli.views.checks import check_text


def submit(
    path: Annotated[Path, Argument(metavar="PATH", help="A bot's folder, file or zip archive.")],
    name: Annotated[
        str | None,
        Option("--name", metavar="NAME", help="Default: the name it has, or its file's."),
    ] = None,
    rules: options.Rules = None,
    board: options.Board = None,
    changes: options.Set = None,
    players: options.Players = None,
    start_ms: options.StartMs = None,
    move_ms: options.MoveMs = None,
    bank_ms: options.BankMs = None,
    no_time_limit: options.NoTimeLimit = False,
    memory_mb: options.MemoryMb = None,
    sandbox: options.Sandbox = False,
    home_dir: options.HomeDir = None,
) -> None:
    """Copy a bot into the home, build it, check it, and keep it only if it passes.

    It is checked in both games, or under --rules alone. New content gets a new version.

    \b
    Examples:
      raceway submit mybot
      raceway submit entry.zip --name team7 --sandbox
    """
    setups = setups_to_check(rules, board, changes, players)
    limits = options.limits_from(start_ms, move_ms, bank_ms, memory_mb, no_time_limit)
    if sandbox:
        require_sandbox()
    result = submit_bot(path, name, Home(home_dir), setups, limits, sandbox)
    print(check_text(result.name, result.report))
    if result.version is None:
        raise BrokenBot(f"{result.name} was not submitted; any earlier version stays as it was")
    version = f"{result.name}@{result.version.number}"
    print(f"Submitted {version}." if result.is_new else f"Unchanged: this is {version}.")
    print(f"Next: raceway tournament --bot {result.name} --bot greedy --bot expert")
