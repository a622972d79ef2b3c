"""The JSON inside results files and replay files.

These types are the format: their fields' names are the keys in users' files. Each is converted
field by field from its live class and back, so that changing that class cannot change a file.
"""

from typing import Annotated, Any, Literal, Self

import msgspec
from msgspec import UNSET, Meta, Struct, UnsetType

from raceway_cli.bots.bot import Bot
from raceway_cli.bots.version import Fingerprint, Version
from raceway_cli.engine.record import Fault
from raceway_cli.players.player import Usage
from raceway_cli.players.wire import LimitName, Limits
from raceway_cli.results.deals import ScheduleName, commitment, seatings
from raceway_cli.results.entrants import BotCounters, Entrant, LeftOut, Person
from raceway_cli.results.marking import Marking, Rating

Count = Annotated[int, Meta(ge=0)]


def as_json(value: object) -> str:
    return msgspec.json.encode(value).decode()


class StoredFault(Struct, frozen=True):
    """Why a seat forfeited, at the index of which decision (null: before the game).

    A negative `exit_status` is a signal."""

    seat: int
    kind: Literal["start", "timeout", "crash", "malformed", "illegal", "retired"]
    detail: str
    decision: int | None = None
    stderr: str = ""
    exit_status: int | None = None
    timing: str | UnsetType = UNSET
    """For a timeout, how long the bot took and how much CPU it got."""
    time_ms: tuple[int, ...] | UnsetType = UNSET
    """That of each of the seat's turns in the game, if it drew on its bank before the last."""

    @classmethod
    def of(cls, fault: Fault) -> Self:
        return cls(
            fault.seat,
            fault.kind,
            fault.detail,
            fault.decision,
            fault.stderr,
            fault.exit_status,
            fault.timing or UNSET,
            fault.time_ms or UNSET,
        )

    def live(self) -> Fault:
        return Fault(
            self.seat,
            self.kind,
            self.detail,
            self.decision,
            self.stderr,
            self.exit_status,
            self.timing or "",
            self.time_ms or (),
        )


class StoredLimits(Struct, frozen=True):
    start_ms: int | None
    move_ms: int | None
    bank_ms: int | None
    memory_mb: int | None

    @classmethod
    def of(cls, limits: Limits) -> Self:
        return cls(limits.start_ms, limits.move_ms, limits.bank_ms, limits.memory_mb)

    def live(self) -> Limits:
        return Limits(self.start_ms, self.move_ms, self.bank_ms, self.memory_mb)


class Seeding(Struct, frozen=True):
    """A knockout's bots from the highest seed down, and how long a level tie may go on."""

    bots: tuple[str, ...]
    extra_deals: Count


class Header(Struct):
    """The one row of the table `tournament`."""

    name: str
    rules: dict[str, Any]
    board: dict[str, Any]
    setup: str
    players: Annotated[int, Meta(ge=1)]
    schedule: ScheduleName
    deals: Count
    seed: str
    limits: StoredLimits
    sandbox: bool
    version: str
    """The release of raceway that began the file."""
    luck_version: int = 0
    luck_weights: str | None = None
    """The hash of the learned weights that luck was measured with, if it was."""
    places: dict[str, str] = {}
    """By bot, the file or folder that a glob or a roster found it in."""
    outside_sandbox: list[str] = []
    """The bots to which `sandbox` does not apply."""
    contest: bool = False
    """Whether entries of a roster or a glob play, perhaps as finalists."""
    sandbox_was_default: bool = True
    """Whether such entries played in the sandbox unless the organiser chose otherwise."""
    latest_deals: Count = 0
    """The deals that the latest run was to play. `deals` is the most that any run was."""

    # The keys of format 2. The mappings are by the names that bots have in the games.
    people: dict[str, Person] = {}
    """Each roster entrant's private id and public name."""
    left_out: dict[str, LeftOut] = {}
    """Why each entry that cannot play is left out."""
    generations: dict[str, Annotated[int, Meta(ge=1)]] = {}
    """How often each version's bot had been given fresh dice, if it ever was."""
    dice_names: dict[str, str] = {}
    """What stands for a bot in its deals' seeds, where bots are compared on the same dice."""
    seatings: Annotated[tuple[Count, ...], Meta(min_length=1)] | None = None
    """The seatings that make a deal complete, by their indexes, if not all do."""
    race: str | None = None
    """Its name in the season from whose seed its own is derived."""
    season_commitment: str | None = None
    season_is_guessable: bool = False
    secret: bool = False
    """Whether the race was secret when its season last listed it."""
    withdrawn: list[str] = []
    """Those of the `people` who are no longer on the roster."""

    # The keys of format 3. The `generations` of later versions are by their labels.
    current: dict[str, Annotated[int, Meta(ge=1)]] = {}
    """The number of the version that counts, for each bot that has several."""
    rating: Rating = Rating()
    marking: Marking | None = None
    """Only in the results of `raceway grade`."""
    seeding: Seeding | None = None
    """Only in a knockout that bots have entered."""

    @property
    def format(self) -> int:
        """The oldest format that can hold this header."""
        by_bot = self.people, self.left_out, self.generations, self.dice_names
        if self.current or self.marking or self.rating != Rating() or self.schedule == "knockout":
            return 3
        return 2 if any((*by_bot, self.seatings, self.race)) else 1

    def is_sandboxed(self, bot: str) -> bool:
        return self.sandbox and bot not in self.outside_sandbox

    @property
    def most_deals(self) -> int:
        """The highest number that a stored deal can have."""
        return self.deals + (self.seeding.extra_deals if self.seeding else 0)

    @property
    def games_a_deal(self) -> int:
        return len(self.seatings or seatings(self.players))

    @property
    def commitment(self) -> str:
        return self.season_commitment or commitment(self.seed)


def upgrade(header: dict[str, Any], in_season: bool) -> dict[str, Any]:
    """A header of any release, with the keys that it lacks and whose defaults would not do."""
    return {
        "contest": bool(header.get("places") or header.get("people")),
        "sandbox_was_default": "contest" in header,
        "latest_deals": header.get("deals"),
        "secret": in_season and header.get("race") is not None,  # nothing says that it was not
    } | header


class StoredBot(Struct, frozen=True, omit_defaults=True):
    name: str
    kind: Literal["builtin", "submitted", "folder", "file", "command"]
    source: str
    folder: str
    run: tuple[str, ...]
    build: tuple[str, ...]
    author: str | None
    args: tuple[str, ...]
    env: dict[str, str]
    requirements: str | None = None
    shared_requirements: str | None = None
    limits: dict[LimitName, int | None] = {}
    handin: str | None = None
    note: str | None = None

    @classmethod
    def of(cls, bot: Bot) -> Self:
        return cls(
            name=bot.name,
            kind=bot.kind,
            source=bot.source,
            folder=bot.folder,
            run=bot.run,
            build=bot.build,
            author=bot.author,
            args=bot.args,
            env=bot.env,
            requirements=bot.requirements,
            shared_requirements=bot.shared_requirements,
            limits=bot.limits,
            handin=bot.handin,
            note=bot.note,
        )

    def live(self) -> Bot:
        return Bot(
            name=self.name,
            kind=self.kind,
            source=self.source,
            folder=self.folder,
            run=self.run,
            build=self.build,
            author=self.author,
            args=self.args,
            env=self.env,
            requirements=self.requirements,
            shared_requirements=self.shared_requirements,
            limits=self.limits,
            handin=self.handin,
            note=self.note,
        )


class StoredEntrant(Struct, frozen=True):
    """The column `entry` of the table `bots`."""

    bot: StoredBot
    content: Fingerprint
    away: list[tuple[int, int | None]]
    """The spans of deals for which the bot was not in the field."""
    seen: str | None = None
    """When this version was first seen."""

    @classmethod
    def of(cls, entrant: Entrant) -> Self:
        bot, content = StoredBot.of(entrant.bot), entrant.version.fingerprint
        return cls(bot, content, entrant.away, entrant.seen)

    def live(self) -> Entrant:
        return Entrant(self.bot.live(), Version.of(self.content), self.away, self.seen)


class StoredUsage(Struct, frozen=True):
    answers: Count
    thinking: float
    slowest: float
    cpu: float

    @classmethod
    def of(cls, usage: Usage) -> Self:
        return cls(usage.answers, usage.thinking, usage.slowest, usage.cpu)

    def live(self) -> Usage:
        return Usage(
            answers=self.answers, thinking=self.thinking, slowest=self.slowest, cpu=self.cpu
        )


class StoredCounters(Struct, frozen=True):
    """The column `conduct` of the table `bots`."""

    usage: StoredUsage
    stalls: Count

    @classmethod
    def of(cls, counters: BotCounters) -> Self:
        return cls(StoredUsage.of(counters.usage), counters.stalls)

    def live(self) -> BotCounters:
        return BotCounters(self.usage.live(), self.stalls)
