"""What a tournament is to be, from its file and the flags that override it."""

import glob
import os
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Annotated, Any, Literal

from msgspec import Meta, Struct, structs

from raceway_cli.errors import BadInput, BrokenBot, quoted
from raceway_cli.files.convert import convert
from raceway_cli.files.nodes import Node, Origin, Problem
from raceway_cli.files.parse import read_yaml
from raceway_cli.games.loading import Override, load
from raceway_cli.games.lone_board import usual_rules
from raceway_cli.games.setup import Setup
from raceway_cli.league.bot import Bot, split
from raceway_cli.league.finding import bot_at, find_bot, named, refuse_human, with_distinct_names
from raceway_cli.league.home import Home
from raceway_cli.league.names import name_from
from raceway_cli.players.wire import Limits
from raceway_cli.tournament.schedule import ScheduleName

MAX_BOTS = 1000
MAX_DEALS = 10**12


class Entry(Struct, frozen=True, forbid_unknown_fields=True):
    """A bot, with a name of its own, more arguments, or environment variables."""

    bot: str
    name: str | None = None
    args: tuple[str, ...] | str = ()
    env: dict[str, str] = {}


class TournamentFile(Struct, frozen=True, forbid_unknown_fields=True):
    """Paths are relative to this file."""

    name: Annotated[str, Meta(max_length=200)] = ""
    rules: str = "monza"
    board: str | None = None
    set: dict[str, Any] = {}
    players: Annotated[int, Meta(ge=1)] | None = None
    bots: Annotated[tuple[str | Entry, ...], Meta(max_length=MAX_BOTS)] = ()
    schedule: ScheduleName = "round-robin"
    deals: Annotated[int, Meta(ge=0, le=MAX_DEALS)] = 100
    broken_bots: Literal["stop", "exclude"] = "stop"
    seed: Annotated[str, Meta(min_length=1)] | None = None
    limits: Limits = Limits()
    sandbox: bool = False


class Plan(Struct, frozen=True):
    setup: Setup
    bots: list[Bot]
    players: int = 2
    schedule: ScheduleName = "round-robin"
    deals: int = 100
    seed: str | None = None
    """None takes the seed in the results file, or draws one."""
    limits: Limits = Limits()
    sandbox: bool = False
    name: str = ""
    exclude_broken: bool = False
    left_out: dict[str, str] = {}
    """Entries that are too broken even to be found, and why."""
    warnings: list[str] = []
    file: Path | None = None

    def overridden(self, **changes: Any) -> "Plan":
        """The plan with those of the `changes` that are not None."""
        return structs.replace(self, **{k: v for k, v in changes.items() if v is not None})

    def check(self) -> None:
        try:
            self._check()
        except BadInput as error:
            raise BadInput(f"{self.file}: {error}" if self.file else str(error)) from None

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
    bots: Sequence[str] = (),
    exclude_broken: bool | None = None,
) -> Plan:
    """The plan in a tournament file, or in none. The other arguments override the file's."""
    node = read_yaml(path) if path else Node({}, Origin("the command line"))
    file = convert(node, TournamentFile)
    board = board or (node.get("board") if file.board else None)
    rules = rules or node.get("rules") or usual_rules(board)
    setup = load(rules, board, [*file.set.items(), *overrides])

    if exclude_broken is None:
        exclude_broken = file.broken_bots == "exclude"
    finder = _Finder(home, exclude_broken)
    found = [bot for text in bots for bot in finder.find(Entry(text), Origin("--bot"))]
    if not bots and (listed := node.get("bots")):
        for index, entry in enumerate(file.bots):
            origin = (listed.get(index) or listed).origin
            found += finder.find(Entry(entry) if isinstance(entry, str) else entry, origin)
    found = list(finder.without_borrowed_names(found))
    return Plan(
        setup=setup,
        bots=with_distinct_names(found),
        players=file.players or setup.usual_players,
        schedule=file.schedule,
        deals=file.deals,
        seed=file.seed,
        limits=file.limits,
        sandbox=file.sandbox,
        name=file.name,
        exclude_broken=exclude_broken,
        left_out=finder.left_out,
        warnings=list(_namesakes(found)),
        file=path,
    )


def _namesakes(bots: list[Bot]) -> Iterator[str]:
    first: dict[str, Bot] = {}
    for bot in bots:
        if (other := first.setdefault(bot.name, bot)).source != bot.source:
            yield f"{other.source} and {bot.source} share the name {bot.name}; both will play."


class _Finder:
    def __init__(self, home: Home, exclude_broken: bool) -> None:
        self._home = home
        self._exclude_broken = exclude_broken
        self.left_out: dict[str, str] = {}
        self._path_names: dict[str, str] = {}

    def without_borrowed_names(self, bots: list[Bot]) -> Iterator[Bot]:
        """An entry that calls itself what another bot is called goes by its file's name."""
        sources = {bot.name: {b.source for b in bots if b.name == bot.name} for bot in bots}
        for bot in bots:
            shared = len(sources[bot.name]) > 1 and bot.source in self._path_names
            yield named(bot, self._path_names[bot.source]) if shared else bot

    def find(self, entry: Entry, origin: Origin) -> Iterator[Bot]:
        """The bots of one entry: one, or as many as its glob matches."""
        try:
            for source in self._matches(entry.bot, origin.folder):
                if bot := self._find(source, origin.folder):
                    if isinstance(source, Path) and entry.name is None:
                        name = source.name if source.is_dir() else source.stem
                        self._path_names[bot.source] = name_from(name)
                    yield _dressed(bot, entry)
        except (BadInput, BrokenBot) as error:
            raise type(error)(f"{origin}: {error}") from None

    def _matches(self, text: str, folder: Path) -> Sequence[Path | str]:
        if not glob.has_magic(text) or os.path.exists(folder / text):
            return [text]
        matches = sorted(glob.glob(os.path.expanduser(text), root_dir=folder))
        if not matches and " " not in text:
            raise BadInput(f"the pattern {quoted(text)} matches nothing in {folder.resolve()}")
        # What a glob matches is a path, even if it has a built-in's name or an `=` in it.
        return [folder / match for match in matches] or [text]

    def _find(self, source: Path | str, folder: Path) -> Bot | None:
        try:
            if isinstance(source, Path):
                return bot_at(source, self._home)
            return find_bot(source, self._home, folder)
        except (BadInput, BrokenBot) as error:
            is_entry = isinstance(error, BrokenBot) or os.path.exists(folder / source)
            if not self._exclude_broken or not (is_entry or isinstance(source, Path)):
                raise
            self.left_out[str(source)] = str(error)
            return None


def _dressed(bot: Bot, entry: Entry) -> Bot:
    if bot.kind == "builtin" and (entry.args or entry.env):
        raise BadInput(f"the built-in {bot.source} takes no `args` or `env`")
    for variable in entry.env:
        if not variable or "=" in variable:
            raise BadInput(f"env: {quoted(variable)} is no name for a variable")
    try:
        args = split(entry.args, "args")
    except Problem as problem:
        raise BadInput(f"args: {problem.cause}") from None
    bot = structs.replace(bot, args=args, env=entry.env)
    return bot if entry.name is None else named(bot, entry.name)
