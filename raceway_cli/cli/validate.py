from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, NamedTuple

from typer import Argument, Exit

from raceway_cli.analysis.evaluators import usual_opponent
from raceway_cli.bots.archive import archive_ending
from raceway_cli.bots.bot import Bot, is_bot_file, own_rules, read_bot_file
from raceway_cli.bots.finding import as_typed, bot_at
from raceway_cli.bots.home import Home
from raceway_cli.cli import options
from raceway_cli.cli.output import suggest_next
from raceway_cli.cli.parsing import option
from raceway_cli.config.nodes import Node, Origin
from raceway_cli.config.parse import read_yaml
from raceway_cli.engine.loading import is_board, load, load_board
from raceway_cli.errors import BadInput, BrokenBot, MachineError
from raceway_cli.planning.course import CourseFile
from raceway_cli.planning.marking import marking_plan
from raceway_cli.planning.naming import check_rating
from raceway_cli.planning.read_plan import read_plan
from raceway_cli.reporter import Collector, note, reporting, warn
from raceway_cli.system.sandbox import require_sandbox
from raceway_cli.system.shell import expand_wildcards
from raceway_cli.text import counted, printable


class _Valid(NamedTuple):
    """What a file was found to be. It may have an obvious use: a purpose, and a command."""

    what: str
    purpose: str = ""
    command: Sequence[str | Path] = ()


def validate(
    *,
    files: Annotated[
        list[Path],
        Argument(metavar="FILE...", callback=expand_wildcards, help="YAML files, or bots."),
    ],
    strict: Annotated[bool, option("--strict", "Exit with 2 for a warning too.")] = False,
    home: options.HomeOption,
    rules: options.RuleSet = None,
) -> None:
    """Check rules, board, bot and tournament files without playing.

    A board is checked against --rules, its game's basic rules, or a rules file beside it that
    names it. It warns of spaces that cannot be reached, and of a race that may never finish.

    \b
    Example:
      raceway validate my-track.yaml cup.yaml mybot/bot.yaml
    """
    passed = [_passes(path, rules, strict, home, len(files) == 1) for path in files]
    raise Exit(0 if all(passed) else BadInput.exit_code)


def _passes(path: Path, rules: str | None, strict: bool, home: Home, is_alone: bool) -> bool:
    collector = Collector()
    warnings = collector.alerts
    try:
        with reporting(collector):
            valid = _check(path, rules, home)
    except (BadInput, BrokenBot) as error:
        _warn(path, warnings)
        note(f"raceway: {error}")
        return False
    verdict = f"ok but for {counted(len(warnings), 'warning')}" if strict and warnings else "ok"
    print(printable(f"{path}: {verdict}, {valid.what}"))
    _warn(path, warnings)
    if is_alone and valid.command and not warnings:
        suggest_next(valid.purpose, *valid.command)
    return not (strict and warnings)


def _warn(path: Path, warnings: list[str]) -> None:
    for warning in warnings:
        note(f"{path}: warning: {warning}")


def _check_bot(bot: Bot, path: Path, home: Home) -> _Valid:
    if rules := own_rules([bot]):
        load(rules)
    is_runnable = path.is_dir() or archive_ending(path) or is_bot_file(path.name)
    command = ["bot", "check", as_typed(path), *home.flags] if is_runnable else []
    return _Valid(f"the bot {bot.name}", "check that it plays", command)


def _check(path: Path, rules: str | None, home: Home) -> _Valid:
    """Read the file as the kind that its keys suggest, warn of its flaws, and say what it is."""
    if path.is_dir() or archive_ending(path):
        return _check_bot(bot_at(path, home), path, home)
    file, named = read_yaml(path), Node(str(path), Origin(str(path)))

    def has(*keys: str) -> bool:
        return any(file.get(key) for key in keys)

    if is_bot_file(path.name) or has("run", "build"):
        return _check_bot(read_bot_file(path), path, home)
    tournament_keys = "bots", "roster", "races", "deals", "rules", "schedule", "seed", "limits"
    if has(*tournament_keys, "marking") and not has("game", "extends"):
        plan = read_plan(path, home)
        for bot, why in plan.left_out.items():
            warn(f"would leave out {plan.shown(bot)}: {why}")
        for text in plan.passed_over():
            warn(f"would pass over {text}")
        check_rating(plan, None)
        course = CourseFile(path)
        if course.scheme:  # for which one entry is enough
            marking_plan(plan, course, home).check()
        elif plan.bots:  # they may be left to --bot
            plan.check()
        if plan.sandboxed:
            try:
                require_sandbox()
            except MachineError as error:
                warn(str(error))
        names = ", ".join(plan.shown(bot.name) for bot in plan.bots)
        flaws = [f"the race {r.name}: {flaw}" for r in plan.races for flaw in r.setup.flaws()]
        for flaw in flaws if plan.races else plan.setup.flaws():
            warn(flaw)
        what = f"a tournament of {counted(len(plan.bots), 'bot')}, not yet built or tried: {names}"
        if plan.handins or plan.races or course.scheme or not plan.bots:  # it needs more flags
            return _Valid(what)
        return _Valid(what, "play it", ["tournament", path, *home.flags])
    if is_board(file) or (has("name") and not has("board", "extends")):
        setup = load(Node(rules, Origin("--rules")), named) if rules else load_board(named)
        show = ["board", "show", as_typed(path), *(["--rules", rules] if rules else [])]
        valid = _Valid(f"a board for {setup.game}", "see it", show)
    else:
        setup = load(named)
        table = [usual_opponent(setup)] * setup.usual_players
        play = ["play", *table, "--rules", as_typed(path)]
        valid = _Valid(f"rules for {setup.title}", "see a game by these rules", play)
    for flaw in setup.flaws():
        warn(flaw)
    return valid
