from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from raceway_cli.bots.archive import archive_ending
from raceway_cli.bots.bot import is_bot_file, read_bot_file
from raceway_cli.bots.finding import bot_at
from raceway_cli.bots.home import Home
from raceway_cli.cli import options
from raceway_cli.cli.output import note
from raceway_cli.config.nodes import Node, Origin
from raceway_cli.config.parse import read_yaml
from raceway_cli.engine.loading import is_board, load
from raceway_cli.engine.lone_board import load_board
from raceway_cli.errors import BadInput, BrokenBot, MachineError
from raceway_cli.system.sandbox import require_sandbox
from raceway_cli.system.shell import expand_wildcards
from raceway_cli.text import counted, printable
from raceway_cli.tournament.planning.plan import read_plan


def validate(
    files: Annotated[
        list[Path],
        Argument(metavar="FILE...", callback=expand_wildcards, help="YAML files, or bots."),
    ],
    rules: options.Rules = None,
    strict: Annotated[bool, Option("--strict", help="Exit with 2 for a warning too.")] = False,
    home_dir: options.HomeDir = None,
) -> None:
    """Check rules, board, bot and tournament files without playing.

    A board is checked against --rules, its game's basic rules, or a rules file beside it that
    names it. It warns of spaces that cannot be reached, and of a race that may never finish.

    \b
    Example:
      raceway validate my-track.yaml cup.yaml mybot/bot.yaml
    """
    passed = [_passes(path, rules, strict, Home(home_dir)) for path in files]
    raise Exit(0 if all(passed) else BadInput.exit_code)


def _passes(path: Path, rules: str | None, strict: bool, home: Home) -> bool:
    warnings: list[str] = []
    try:
        what = _check(path, rules, home, warnings)
    except (BadInput, BrokenBot) as error:
        _warn(path, warnings)
        note(f"raceway: {error}")
        return False
    verdict = f"ok but for {counted(len(warnings), 'warning')}" if strict and warnings else "ok"
    print(printable(f"{path}: {verdict}, {what}"))
    _warn(path, warnings)
    return not (strict and warnings)


def _warn(path: Path, warnings: list[str]) -> None:
    for warning in warnings:
        note(f"{path}: warning: {warning}")


def _check(path: Path, rules: str | None, home: Home, warnings: list[str]) -> str:
    """Read the file as the kind that its keys suggest, say what it is, and add any warnings."""
    if path.is_dir() or archive_ending(path):
        return f"the bot {bot_at(path, home).name}"
    file, named = read_yaml(path), Node(str(path), Origin(str(path)))

    def has(*keys: str) -> bool:
        return any(file.get(key) for key in keys)

    if is_bot_file(path.name) or has("run", "build"):
        return f"the bot {read_bot_file(path).name}"
    tournament_keys = "bots", "roster", "races", "deals", "rules", "schedule", "seed", "limits"
    if has(*tournament_keys) and not has("game", "extends"):
        plan = read_plan(path, home)
        warnings += [f"would leave out {plan.shown(b)}: {why}" for b, why in plan.left_out.items()]
        if plan.bots:  # they may be left to --bot
            plan.check()
        if plan.sandboxed:
            try:
                require_sandbox()
            except MachineError as error:
                warnings.append(str(error))
        names = ", ".join(plan.shown(bot.name) for bot in plan.bots)
        flaws = [f"the race {r.name}: {flaw}" for r in plan.races for flaw in r.setup.flaws()]
        warnings += [*plan.warnings, *(flaws if plan.races else plan.setup.flaws())]
        return f"a tournament of {counted(len(plan.bots), 'bot')}, not yet built or tried: {names}"
    if is_board(file) or (has("name") and not has("board", "extends")):
        given = options.flag("--rules", rules)
        setup = load(given, named) if given else load_board(named)
        warnings += setup.flaws()
        return f"a board for {setup.game} ({setup.digest})"
    setup = load(named)
    warnings += setup.flaws()
    return f"rules for {setup.title} ({setup.digest})"
