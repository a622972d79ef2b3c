from pathlib import Path
from typing import Annotated

from typer import Argument, Exit

from raceway_cli.cli import options
from raceway_cli.cli.output import note
from raceway_cli.errors import BadInput, BrokenBot
from raceway_cli.files.nodes import Node, Origin
from raceway_cli.files.parse import read_yaml
from raceway_cli.files.words import printable
from raceway_cli.games.events import counted
from raceway_cli.games.loading import load
from raceway_cli.games.lone_board import load_board
from raceway_cli.league.bot import read_bot_file
from raceway_cli.league.finding import bot_at
from raceway_cli.league.home import Home
from raceway_cli.league.prepare import BOT_FILES
from raceway_cli.tournament.plan import read_plan


def validate(
    files: Annotated[list[Path], Argument(metavar="FILE...", help="YAML files, or bots' folders.")],
    rules: options.Rules = None,
    home_dir: options.HomeDir = None,
) -> None:
    """Check rules, board, bot and tournament files without playing.

    A board is checked against --rules, its game's basic rules, or a rules file beside it that
    names it.

    \b
    Example:
      raceway validate my-track.yaml cup.yaml mybot/bot.yaml
    """
    failed = False
    for path in files:
        try:
            print(printable(f"{path}: ok, {_check(path, rules, Home(home_dir))}"))
        except (BadInput, BrokenBot) as error:
            note(f"raceway: {error}")
            failed = True
    raise Exit(BadInput.exit_code if failed else 0)


def _check(path: Path, rules: str | None, home: Home) -> str:
    """Read the file as the kind that its keys suggest, and say what it is."""
    if path.is_dir():
        return f"the bot {bot_at(path, home).name}"
    file, named = read_yaml(path), Node(str(path), Origin(str(path)))

    def has(*keys: str) -> bool:
        return any(file.get(key) for key in keys)

    if path.name in BOT_FILES or has("run", "build"):
        return f"the bot {read_bot_file(path).name}"
    if has("bots", "deals", "rules", "schedule", "seed", "limits") and not has("game", "extends"):
        plan = read_plan(path, home)
        for entry, why in plan.left_out.items():
            note(f"{path}: would leave out {entry}: {why}")
        if plan.bots:  # they may be left to --bot
            plan.check()
        for warning in plan.warnings:
            note(f"{path}: {warning}")
        names = ", ".join(bot.name for bot in plan.bots)
        return f"a tournament of {counted(len(plan.bots), 'bot')}, not yet built or tried: {names}"
    squares = file.get("squares")
    is_board = has("lanes") or (squares and isinstance(squares.value, list))
    if is_board or (has("name") and not has("board", "extends")):
        given = options.flag("--rules", rules)
        setup = load(given, named) if given else load_board(named)
        return f"a board for {setup.game} ({setup.digest})"
    setup = load(named)
    return f"rules for {setup.game} on {setup.board.name} ({setup.digest})"
