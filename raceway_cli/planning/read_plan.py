"""Reading a plan from a tournament file and the flags that override it.

What a race leaves out is as at the top of the file. What a final leaves out there is as in the
contest that it draws on.
"""

import os
from collections.abc import Collection, Sequence
from pathlib import Path

from msgspec import structs

from raceway_cli.bots.bot import split
from raceway_cli.bots.home import Home
from raceway_cli.bots.requirements import read_requirements
from raceway_cli.config.convert import convert
from raceway_cli.config.nodes import Node, Origin, Problem
from raceway_cli.config.parse import read_yaml
from raceway_cli.engine.loading import Override
from raceway_cli.engine.setup import Setup
from raceway_cli.errors import BadInput
from raceway_cli.planning.deadline import read_time
from raceway_cli.planning.field import FieldFinder
from raceway_cli.planning.setups import Setups
from raceway_cli.planning.tournament_file import TournamentFile
from raceway_cli.players.wire import Limits
from raceway_cli.reports.standings import Provenance
from raceway_cli.running.plan import Plan


def read_plan(
    path: Path | None,
    home: Home,
    rules: Node | None = None,
    board: Node | None = None,
    overrides: Sequence[Override] = (),
    bots: Sequence[str | Node] = (),
    exclude_broken: bool | None = None,
    out: Path | None = None,
    setup: Setup | None = None,
    reserved: Collection[str] = (),
) -> Plan:
    """The plan in a tournament file, or in none. The other arguments override the file's.

    Entrants keep the names that they have in the results `out`, and get none that is `reserved`."""
    node = read_yaml(path) if path else Node({}, Origin("the command line"))
    file = checked_file(node)
    if file.races and (rules or board):
        raise BadInput(f"{path} has `races`, so --rules and --board cannot say what is played")
    if file.races and setup:
        raise BadInput(f"{path} has `races`, so `setup` cannot say what is played")
    if exclude_broken is None:
        exclude_broken = file.excludes_broken

    finder = FieldFinder(file, home, exclude_broken, out)
    for entry in bots or items_of_bots(node):
        finder.add(Node(entry, Origin("--bot")) if isinstance(entry, str) else entry)
    if not bots and file.roster:
        finder.add_roster(node.origin.folder)
    setups = Setups(node, file, overrides, finder.drawn_on)
    plan = _without_bots(path, file, setups, setup or setups.first(rules, board))
    plan = structs.replace(
        plan,
        limits=_limits_of(node, file, finder.drawn_on),
        exclude_broken=exclude_broken,
        **structs.asdict(finder.field(reserved)),
    )
    if file.requirements:
        return with_requirements(plan, node.origin.folder / os.path.expanduser(file.requirements))
    # Finalists bring those of their contest, and the final's other bots get the same.
    brought = {bot.shared_requirements for bot in plan.bots if bot.shared_requirements}
    return with_requirements(plan, Path(*brought)) if len(brought) == 1 else plan


def checked_file(node: Node) -> TournamentFile:
    file = convert(node, TournamentFile)
    _check_defaults(node, file)
    _check_course(node, file)
    return file


def items_of_bots(file: Node) -> list[Node]:
    listed = file.get("bots")
    return listed.value if listed and isinstance(listed.value, list) else []


def with_requirements(plan: Plan, path: Path) -> Plan:
    """The plan with a requirements file for all its external bots."""
    read_requirements(path)  # so that a mistake in it is not blamed on them
    shared = os.path.abspath(path)
    bots = [
        bot if bot.kind == "builtin" else structs.replace(bot, shared_requirements=shared)
        for bot in plan.bots
    ]
    return structs.replace(plan, bots=bots)


def read_plan_without_bots(path: Path) -> Plan:
    """The plan in a tournament file whose entries need not exist yet."""
    node = read_yaml(path)
    file = convert(node, TournamentFile)
    setups = Setups(node, file)
    return _without_bots(path, file, setups, setups.first(None, None))


def _without_bots(path: Path | None, file: TournamentFile, setups: Setups, setup: Setup) -> Plan:
    return Plan(
        setup=setup,
        bots=[],
        players=file.players or setup.usual_players,
        schedule=file.schedule,
        deals=file.deals,
        seed=file.seed,
        limits=file.limits,
        sandbox=file.sandbox,
        name=file.name,
        file=path,
        races=setups.races,
        rating=file.rating,
    )


def _check_defaults(node: Node, file: TournamentFile) -> None:
    """A mistake here is the organiser's, and must not be blamed on every entry."""
    if file.defaults:
        with (node.get("defaults") or node).locating():
            split(file.defaults.run, "run")
            if file.defaults.build:
                split(file.defaults.build, "build")
            if file.defaults.name:
                raise Problem("entries cannot all have one name", "name")
            if file.defaults.rules:
                raise Problem("state the rules at the top of the file", "rules")


def _check_course(node: Node, file: TournamentFile) -> None:
    with node.locating():
        for key in ("entries", "groups"):
            if getattr(file, key) and not file.roster:
                raise Problem("this needs a `roster`, such as the platform's class list", key)
        try:
            if file.deadline:
                read_time(file.deadline)
        except BadInput as error:
            raise Problem(str(error), "deadline") from None


def _limits_of(node: Node, file: TournamentFile, drawn_on: Sequence[Provenance]) -> Limits:
    """A final has each limit of the contest that it draws on, unless it states its own."""
    limits, stated = structs.asdict(file.limits), node.get("limits")
    for key in limits if drawn_on else ():
        if not (stated and stated.get(key)):
            limits[key], *others = {source.limits[key] for source in drawn_on}
            if others:
                raise node.error(f"the finalists had different `{key}`, so state it under `limits`")
    return Limits(**limits)
