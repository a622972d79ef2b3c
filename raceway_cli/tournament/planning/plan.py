"""What a tournament is to be, from its file and the flags that override it."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from msgspec import Struct, structs

from raceway_cli.bots.bot import Bot, split
from raceway_cli.bots.finding import refuse_human
from raceway_cli.bots.home import Home
from raceway_cli.bots.requirements import read_requirements
from raceway_cli.config.convert import convert
from raceway_cli.config.nodes import Node, Origin, Problem
from raceway_cli.config.parse import read_yaml
from raceway_cli.engine.loading import Override
from raceway_cli.engine.setup import Setup
from raceway_cli.errors import BadInput
from raceway_cli.players.wire import Limits
from raceway_cli.results.deals import ScheduleName
from raceway_cli.results.identity import LeftOut, Person
from raceway_cli.tournament.planning.field import FieldFinder
from raceway_cli.tournament.planning.file import MAX_BOTS, Entry, TournamentFile
from raceway_cli.tournament.planning.setups import RacePlan, Setups, limits_of


class Plan(Struct, frozen=True):
    setup: Setup
    bots: list[Bot]
    players: int = 2
    schedule: ScheduleName = "round-robin"
    deals: int = 100
    seed: str | None = None
    """None takes the seed in the results file, or draws one."""
    limits: Limits = Limits()
    sandbox: bool | None = None
    """Whether all external bots play in the sandbox, or none. By default the `strangers` do."""
    name: str = ""
    exclude_broken: bool = False
    left_out: dict[str, LeftOut] = {}
    """Entries that are missing or broken, by name."""
    people: dict[str, Person] = {}
    """A roster's entrants, by the names that they play under."""
    places: dict[str, str] = {}
    """Where each entry that was handed in lies."""
    strangers: frozenset[str] = frozenset()
    """The entries of a roster or a glob, and the finalists who qualified in the sandbox."""
    withdrawn: frozenset[str] = frozenset()
    """Those of the `people` who are no longer on the roster."""
    is_contest: bool = False
    """Whether entries of a roster or a glob play, perhaps as finalists."""
    warnings: list[str] = []
    file: Path | None = None
    dice_names: dict[str, str] = {}
    """What stands for some bots in their deals' seeds, so that they share dice."""
    seatings: tuple[int, ...] | None = None
    """The seatings of a deal, by their indexes, if not all are played."""
    races: list[RacePlan] = []
    """If there are any, this is a season, and they are played in place of `setup`."""
    race: str | None = None
    """If this is one race of a season, its name. `seed` is then the season's."""
    secret: bool = False

    @property
    def sandboxed(self) -> set[str]:
        """The names of the bots that play in the sandbox."""
        external = {bot.name for bot in self.bots if bot.kind != "builtin"}
        if self.sandbox is None:
            return external & self.strangers
        return external if self.sandbox else set()

    def overridden(self, **changes: Any) -> "Plan":
        """The plan with those of the `changes` that are not None, in every race."""
        given = {key: value for key, value in changes.items() if value is not None}
        own = {key: given[key] for key in given.keys() & set(RacePlan.__struct_fields__) - {"name"}}
        races = [structs.replace(race, **own) for race in self.races]
        return structs.replace(self, races=races, **given)

    def of_race(self, race: RacePlan) -> "Plan":
        return structs.replace(
            self,
            setup=race.setup,
            players=race.players,
            schedule=race.schedule,
            deals=race.deals,
            races=[],
            race=race.name,
            secret=race.secret,
        )

    def shown(self, bot: str) -> str:
        """A bot's name for a message: `Ann Lee (entrant-3)`, if it is on a roster."""
        name = self.people[bot].name if bot in self.people else bot
        return name if name.endswith((bot, f"({bot})")) else f"{name} ({bot})"

    def check(self) -> None:
        for plan in map(self.of_race, self.races) if self.races else [self]:
            try:
                plan._check()
            except BadInput as error:
                where = [self.file, plan.race and f"the race {plan.race}"]
                raise BadInput(": ".join(map(str, filter(None, [*where, error])))) from None

    def _check(self) -> None:
        self.setup.check_players(self.players)
        for bot in self.bots:
            refuse_human(bot)
        if len(self.bots) > MAX_BOTS:
            raise BadInput(f"{len(self.bots):,} bots are over the limit of {MAX_BOTS:,}")
        if len(self.bots) < self.players:
            raise BadInput(
                f"a table of {self.players} needs at least {self.players} bots, but there are "
                f"{len(self.bots)}; name more with --bot, or under `bots` in a tournament file"
            )


def read_plan(
    path: Path | None,
    home: Home,
    rules: Node | None = None,
    board: Node | None = None,
    overrides: Sequence[Override] = (),
    bots: Sequence[str | Entry] = (),
    exclude_broken: bool | None = None,
    out: Path | None = None,
    setup: Setup | None = None,
) -> Plan:
    """The plan in a tournament file, or in none. The other arguments override the file's.

    Entrants keep the names that they have in the results `out`."""
    node = read_yaml(path) if path else Node({}, Origin("the command line"))
    file = convert(node, TournamentFile)
    if file.races and (rules or board):
        raise BadInput(f"{path} has `races`, so --rules and --board cannot say what is played")
    if file.races and setup:
        raise BadInput(f"{path} has `races`, so `setup` cannot say what is played")
    _check_defaults(node, file)
    if exclude_broken is None:
        exclude_broken = (file.broken_bots or ("exclude" if file.roster else "stop")) == "exclude"

    finder = FieldFinder(home, exclude_broken, file.defaults, out)
    for entry in bots:
        finder.add(entry, Origin("--bot"))
    if not bots and (listed := node.get("bots")):
        for index, entry in enumerate(file.bots):
            finder.add(entry, (listed.get(index) or listed).origin)
    if not bots and file.roster:
        finder.add_roster(node.origin.folder / os.path.expanduser(file.roster))
    setups = Setups(node, file, overrides, finder.drawn_on)
    plan = _without_bots(path, file, setups, setup or setups.first(rules, board))
    plan = structs.replace(
        plan,
        limits=limits_of(node, file, finder.drawn_on),
        exclude_broken=exclude_broken,
        **structs.asdict(finder.field()),
    )
    if file.requirements:
        return _with_requirements(plan, node.origin.folder / os.path.expanduser(file.requirements))
    # Finalists bring those of their contest, and the final's other bots get the same.
    brought = {bot.shared_requirements for bot in plan.bots if bot.shared_requirements}
    return _with_requirements(plan, Path(*brought)) if len(brought) == 1 else plan


def _with_requirements(plan: Plan, path: Path) -> Plan:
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
    setups = Setups(node, file, (), ())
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
