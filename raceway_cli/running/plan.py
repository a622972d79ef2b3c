"""What a run is to play: who, under which rules and limits, and how often."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any, Protocol

from msgspec import Struct, structs

from raceway_cli.bots.bot import Bot
from raceway_cli.bots.finding import refuse_human
from raceway_cli.bots.layout import is_document
from raceway_cli.engine.setup import Setup
from raceway_cli.errors import BadInput, BrokenBot
from raceway_cli.players.wire import Limits
from raceway_cli.results.deals import ScheduleName
from raceway_cli.results.entrants import HandIn, LeftOut, Person, Stray, later_than_playing
from raceway_cli.results.marking import Marking, Rating

MAX_BOTS = 1000
MAX_DEALS = 10**12


class RacePlan(Struct, frozen=True):
    """What one race of a season has of its own."""

    name: str
    setup: Setup
    players: int
    schedule: ScheduleName
    deals: int
    weight: float
    secret: bool


class Candidates(Protocol):
    """What one entrant has handed in, of which the latest that works is to play."""

    listed: list[HandIn]

    @property
    def failure(self) -> LeftOut | None:
        """Why none plays, if all have been passed over."""

    @property
    def first_failure(self) -> LeftOut | None:
        """Why the latest one that was meant as a bot does not play, if it does not."""

    def pass_over(self, why: BrokenBot) -> Bot | None:
        """Give up on the one that was to play, and return the one before it, if there is any."""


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
    handins: dict[str, Candidates] = {}
    strangers: frozenset[str] = frozenset()
    """The entries of a roster or a glob, and the finalists who qualified in the sandbox."""
    withdrawn: frozenset[str] = frozenset()
    """Those of the `people` who are no longer on the roster."""
    is_contest: bool = False
    """Whether entries of a roster or a glob play, perhaps as finalists."""
    strays: list[Stray] = []
    file: Path | None = None
    inputs: list[Path] = []
    """The other files that it was read from, such as the roster. No bot may see them."""
    dice_names: dict[str, str] = {}
    """What stands for some bots in their deals' seeds, so that they share dice."""
    seatings: tuple[int, ...] | None = None
    """The seatings of a deal, by their indexes, if not all are played."""
    races: list[RacePlan] = []
    """If there are any, this is a season, and they are played in place of `setup`."""
    race: str | None = None
    """If this is one race of a season, its name. `seed` is then the season's."""
    secret: bool = False
    rating: Rating = Rating()
    marking: Marking | None = None

    @property
    def sandboxed(self) -> set[str]:
        """The names of the bots that play in the sandbox."""
        external = {bot.name for bot in self.bots if bot.kind != "builtin"}
        if self.sandbox is None:
            return external & self.strangers
        return external if self.sandbox else set()

    @property
    def seeds(self) -> tuple[str, ...]:
        """The order of a knockout. A roster's entrants come last, by the numbers in their neutral
        names, since a class list's own order would tell who is who."""
        names = [bot.name for bot in self.bots]
        on_roster = self.people.keys() & self.places.keys()
        by_number = sorted(on_roster.intersection(names), key=lambda name: (len(name), name))
        return (*(name for name in names if name not in on_roster), *by_number)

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
        """A bot's name for a private message: `Ann Lee (entrant-3)`, if it is on a roster."""
        members = self.people[bot].everyone if bot in self.people else ()
        name = " & ".join(map(str, members)) or bot
        return name if name.endswith((bot, f"({bot})")) else f"{name} ({bot})"

    def passed_over(self) -> Iterator[str]:
        """Why entrants do not play by what they handed in last. A report needs no mention."""
        for bot, handins in self.handins.items():
            for each in later_than_playing(handins.listed):
                if each.fate != "removed" and not is_document(each.name):
                    yield f"{each.name} of {self.shown(bot)}: {each.detail or each.reason}"

    def check(self) -> None:
        for plan in map(self.of_race, self.races) if self.races else [self]:
            try:
                plan._check()
            except BadInput as error:
                where = [self.file, plan.race and f"the race {plan.race}"]
                raise BadInput(": ".join(map(str, filter(None, [*where, error])))) from None

    def _check(self) -> None:
        self.setup.check_players(self.players)
        if self.schedule == "knockout":
            self._check_knockout()
        for bot in self.bots:
            refuse_human(bot)
        if len(bots := self.marking.entrants if self.marking else self.bots) > MAX_BOTS:
            raise BadInput(f"{len(bots):,} bots are over the limit of {MAX_BOTS:,}")
        if len(self.bots) < self.players:
            raise BadInput(
                f"a table of {self.players} needs at least {self.players} bots, but there are "
                f"{len(self.bots)}; name more with --bot, or under `bots` in a tournament file"
            )

    def _check_knockout(self) -> None:
        if self.race is not None:
            raise BadInput("a season's race cannot be a knockout; give it a file of its own")
        if self.players != 2:
            raise BadInput(f"a knockout's ties are for 2 players, not {self.players}")
        if not self.deals:
            raise BadInput("a knockout needs at least 1 deal for each tie")
        if self.rating.exclude:
            raise BadInput("a knockout cannot `exclude` a bot; take it off the list of bots")
