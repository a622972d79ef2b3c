"""A tournament file, as its author writes it."""

from typing import Annotated, Any, Literal

from msgspec import Meta, Struct

from raceway_cli.bots.bot import BotFile
from raceway_cli.engine.registry import DEFAULT_RULES
from raceway_cli.players.wire import Limits
from raceway_cli.results.deals import ScheduleName
from raceway_cli.results.marking import Rating
from raceway_cli.running.plan import MAX_BOTS, MAX_DEALS

MAX_RACES = 100
MAX_MARKING_DEALS = 1_000_000

_Players = Annotated[int, Meta(ge=1)]
_Deals = Annotated[int, Meta(ge=0, le=MAX_DEALS)]


class Entry(Struct, frozen=True, forbid_unknown_fields=True):
    """A `bot`, with a name of its own, more arguments, environment variables or limits.

    `name_pattern` picks each name out of the names of a glob's files, as in `{name}_*`. In place
    of `bot`, `top` and `of` seat the best of earlier results."""

    bot: str | None = None
    name: str | None = None
    args: tuple[str, ...] | str = ()
    env: dict[str, str] = {}
    limits: Limits | None = None
    name_pattern: Annotated[str, Meta(max_length=200)] | None = None
    top: Annotated[int, Meta(ge=1, le=MAX_BOTS)] | None = None
    of: str | None = None
    adjust_luck: bool = False


class RaceFile(Struct, frozen=True, forbid_unknown_fields=True):
    """One race of a season. What it leaves out is as at the top of the file."""

    name: Annotated[str, Meta(min_length=1, max_length=60)]
    rules: str | None = None
    board: str | None = None
    set: dict[str, Any] = {}
    players: _Players | None = None
    schedule: ScheduleName | None = None
    deals: _Deals | None = None
    weight: Annotated[float, Meta(ge=0.001, le=1000)] = 1.0
    secret: bool = False


class CriterionFile(Struct, frozen=True, forbid_unknown_fields=True):
    """A part of a mark, with one of these keys:

    - `plays`: points in proportion to the games without a forfeit.
    - `beats`: all the points if the 95% interval lies above that bot, and otherwise none.
    - `between`: points in proportion to the Elo between a weaker bot and a stronger one.
    """

    points: Annotated[float, Meta(ge=0.01, le=100_000)]
    plays: bool = False
    beats: str | None = None
    between: Annotated[tuple[str, ...], Meta(min_length=2, max_length=2)] | None = None


class MarkingFile(Struct, frozen=True, forbid_unknown_fields=True):
    """How `raceway grade` marks. Rules, seats and limits are otherwise as at the top of the file.

    `deals` is for each entrant and yardstick. If it is `secret`, a handout leaves its rules out."""

    criteria: Annotated[tuple[CriterionFile, ...], Meta(min_length=1, max_length=20)]
    deals: Annotated[int, Meta(ge=2, le=MAX_MARKING_DEALS)] = 200
    rules: str | None = None
    board: str | None = None
    set: dict[str, Any] = {}
    players: _Players | None = None
    limits: Limits | None = None
    secret: bool = False


class TournamentFile(Struct, frozen=True, forbid_unknown_fields=True):
    """Paths are relative to this file. By default, a roster's or a glob's entries are sandboxed."""

    name: Annotated[str, Meta(max_length=200)] = ""
    rules: str = DEFAULT_RULES
    board: str | None = None
    set: dict[str, Any] = {}
    players: _Players | None = None
    bots: Annotated[tuple[str | Entry, ...], Meta(max_length=MAX_BOTS)] = ()
    roster: str | None = None
    entries: str | Annotated[tuple[str, ...], Meta(max_length=100)] | None = None
    groups: str | None = None
    deadline: str | None = None
    defaults: BotFile | None = None
    requirements: str | None = None
    races: Annotated[tuple[RaceFile, ...], Meta(max_length=MAX_RACES)] = ()
    schedule: ScheduleName = "round-robin"
    deals: _Deals = 100
    broken_bots: Literal["stop", "exclude"] | None = None
    seed: Annotated[str, Meta(min_length=1)] | None = None
    limits: Limits = Limits()
    sandbox: bool | None = None
    adjust_luck: bool = False
    anchor: str | None = None
    exclude: str | Annotated[tuple[str, ...], Meta(max_length=MAX_BOTS)] = ()
    marking: MarkingFile | None = None
    starter: str | None = None

    @property
    def downloads(self) -> tuple[str, ...]:
        return (self.entries,) if isinstance(self.entries, str) else self.entries or ()

    @property
    def rating(self) -> Rating:
        exclude = (self.exclude,) if isinstance(self.exclude, str) else self.exclude
        return Rating(self.adjust_luck, self.anchor or None, exclude)

    @property
    def excludes_broken(self) -> bool:
        return self.broken_bots == "exclude" if self.broken_bots else bool(self.roster)
