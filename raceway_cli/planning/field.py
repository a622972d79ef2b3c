"""The field of a tournament: its bots, from lists, globs, earlier results and a roster."""

import glob
import os
from collections import defaultdict
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import cast

import msgspec
from msgspec import Struct, structs

from raceway_cli.bots.bot import Bot, split
from raceway_cli.bots.finding import (
    entry_at,
    find_bot,
    named,
    path_stem,
    split_label,
    variant_names,
)
from raceway_cli.bots.home import Home
from raceway_cli.bots.names import distinct, name_from
from raceway_cli.config.convert import convert
from raceway_cli.config.nodes import Node, Problem
from raceway_cli.errors import BadInput, BrokenBot, DamagedFile
from raceway_cli.planning import naming
from raceway_cli.planning.handins import HandIns
from raceway_cli.planning.intake import Found, Intake
from raceway_cli.planning.tournament_file import Entry, TournamentFile
from raceway_cli.planning.uploads import NamePattern, Upload, matching
from raceway_cli.players.wire import Limits, OwnLimits
from raceway_cli.reporter import note, warn
from raceway_cli.reports.standings import Provenance
from raceway_cli.results.entrants import LeftOut, Person, Stray
from raceway_cli.text import listed, quoted


class Field(Struct, frozen=True):
    """Everyone who entered. The mappings are by the names that they play under."""

    bots: list[Bot]
    left_out: dict[str, LeftOut]
    people: dict[str, Person]
    places: dict[str, str]
    handins: dict[str, HandIns]
    strangers: frozenset[str]
    withdrawn: frozenset[str]
    is_contest: bool
    strays: list[Stray]
    inputs: list[Path]


class FieldFinder:
    """Gathers entries, and then names them all together."""

    def __init__(
        self, file: TournamentFile, home: Home, exclude_broken: bool, out: Path | None
    ) -> None:
        self._home, self._exclude_broken, self._defaults = home, exclude_broken, file.defaults
        self._out, self._intake = out, Intake(file, home, exclude_broken, out)
        self.drawn_on: list[Provenance] = []
        """The set-up of each race that finalists come from."""
        self._has_entries_as_finalists = False
        self._found: list[Found] = []
        self._people = self._intake.people

    @property
    def _earlier(self) -> naming.Earlier:
        return self._intake.earlier

    def field(self, reserved: Collection[str] = ()) -> Field:
        """All who were added. What was handed in gets none of the `reserved` names."""
        self._name_matches()
        self._name_variants()
        self._drop_repeated_versions()
        self._warn_of_namesakes()
        # Of namesakes, the first in this order keeps the name.
        by_right = sorted(self._found, key=self._precedence)
        kept = {*reserved} - {found.name for found in by_right if not found.path}
        names = distinct([*kept, *(found.name for found in by_right)])[len(kept) :]
        for found, name in zip(by_right, names, strict=True):
            found.name = name
        others = [found.name for found in self._found if found.name not in self._people]
        people = self._earlier.people | self._people if self._people else {}
        return Field(
            [structs.replace(f.bot, name=f.name) for f in self._found if isinstance(f.bot, Bot)],
            {found.name: found.bot for found in self._found if isinstance(found.bot, LeftOut)},
            naming.with_distinct_public_names(people, others),
            {found.name: found.place for found in self._found if found.path},
            {found.name: found.handins for found in self._found if found.handins},
            frozenset(found.name for found in self._found if found.path or found.was_sandboxed),
            frozenset(people.keys() - self._people.keys()),
            self._has_entries_as_finalists or any(found.path for found in self._found),
            self._intake.strays,
            self._intake.inputs,
        )

    def add(self, node: Node) -> None:
        """Add one item of `bots`: a bot, all that a glob matches, or a final's seats."""
        entry = Entry(node.value) if isinstance(node.value, str) else convert(node, Entry)
        origin, stated = node.origin, node.get("limits")
        every = structs.asdict(entry.limits or Limits()).items()
        limits = cast(OwnLimits, {key: value for key, value in every if stated and stated.get(key)})
        try:
            for found in self._expand(entry, origin.folder):
                if isinstance(found.bot, Bot):
                    found.bot = _apply_entry(found.bot, entry, limits)
                if entry.name is not None:
                    found.name, found.names_itself, found.is_labelled = entry.name, False, True
                self._found.append(found)
        except (BadInput, BrokenBot) as error:
            raise type(error)(f"{origin}: {error}") from None

    def add_roster(self, folder: Path) -> None:
        """Add the entrants of the file's roster. Paths start from `folder`."""
        self._found += self._intake.of_roster(folder, self._found)

    def _expand(self, entry: Entry, folder: Path) -> Iterator[Found]:
        if entry.bot is None or entry.top or entry.of or entry.adjust_luck:
            yield from self._finalists(entry, folder)
            return
        text = entry.bot
        is_glob = glob.has_magic(text) and not os.path.exists(folder / text)
        # What a glob matches is a path, even if it has a built-in's name or an `=` in it.
        paths = matching(text, folder) if is_glob else []
        if is_glob and not paths and " " not in text:
            raise BadInput(f"the pattern {quoted(text)} matches nothing in {folder.resolve()}")
        uploads = [Upload.of(path, text, folder) for path in paths]
        if entry.name_pattern is not None:
            if not paths or entry.name is not None:
                raise BadInput("`name_pattern` goes with a glob under `bot`, and with no `name`")
            yield from self._intake.by_pattern(uploads, NamePattern(entry.name_pattern))
        elif paths:
            yield from map(self._intake.self_named, uploads)
        else:
            yield self._listed(text, folder)

    def _finalists(self, entry: Entry, folder: Path) -> Iterator[Found]:
        from raceway_cli.planning.finalists import find_finalists

        if not entry.top or not entry.of or entry.bot or entry.name or entry.name_pattern:
            raise BadInput("an entry needs either `bot`, or else `top` and `of`")
        path = folder / os.path.expanduser(entry.of)
        if self._out and path.resolve() == self._out.resolve():
            raise BadInput(f"the finalists are those of {path}, so the final needs another --out")
        finalists = find_finalists(entry.top, path, entry.adjust_luck, self._home)
        if clash := [found.name for found in self._found if found.name in finalists.people]:
            raise BadInput(f"two finalists play as {clash[0]}; seat a roster's from one `of`")
        self._people |= finalists.people
        self._has_entries_as_finalists |= finalists.are_entries
        self.drawn_on += finalists.sources
        return (
            Found(bot.name, bot, was_sandboxed=bot.name in finalists.sandboxed)
            for bot in finalists.bots
        )

    def _listed(self, text: str, folder: Path) -> Found:
        try:
            bot = find_bot(text, self._home, folder)
        except (BadInput, BrokenBot) as error:
            label, source = split_label(text, folder)
            if not isinstance(error, BrokenBot) and not os.path.exists(folder / source):
                raise
            name = name_from(label or path_stem(folder / source))
            if self._defaults and os.path.exists(folder / source):
                return Found(name, self._bot_at(folder / source))
            return Found(name, self._unreadable(error))
        return Found(bot.name, bot, is_labelled=split_label(text, folder)[0] is not None)

    def _bot_at(self, path: Path) -> Bot | LeftOut:
        try:
            return entry_at(path, self._home, self._defaults)
        except (BadInput, BrokenBot) as error:
            return self._unreadable(error)

    def _unreadable(self, error: BadInput | BrokenBot) -> LeftOut:
        if isinstance(error, DamagedFile) or not self._exclude_broken:
            raise error
        return LeftOut.of("unreadable", error)

    def _name_matches(self) -> None:
        if matches := [found for found in self._found if found.names_itself]:
            wishes = [(f.place, f.name, name_from(path_stem(f.path or Path()))) for f in matches]
            taken = {found.name for found in self._found if not found.names_itself}
            names = naming.name_matches(wishes, taken, self._earlier)
            for found, name in zip(matches, names, strict=True):
                found.name = name

    def _name_variants(self) -> None:
        """Name a bot for its arguments or limits, if it would otherwise take another's name."""
        entries = [(f, f.bot) for f in self._found if isinstance(f.bot, Bot) and not f.path]
        names = variant_names([structs.replace(bot, name=found.name) for found, bot in entries])
        for (found, bot), name in zip(entries, names, strict=True):
            if not found.is_labelled and not self._earlier.has_played_as(found.name, bot):
                found.name = name

    def _drop_repeated_versions(self) -> None:
        """Enter a submitted version once, if it is listed both by its number and as the latest."""
        names: dict[bytes, str] = {}
        for found in list(self._found):
            if (
                isinstance(found.bot, Bot)
                and found.bot.kind == "submitted"
                and not found.is_labelled
            ):
                same = msgspec.json.encode(structs.replace(found.bot, name=""))
                name = names.setdefault(same, found.name)
                if name != found.name and found.name not in self._earlier.bots:
                    note(f"{name} and {found.name} are both {found.bot.source}, which plays once.")
                    self._found = [each for each in self._found if each is not found]

    def _precedence(self, found: Found) -> tuple[bool, bool]:
        is_new = not found.path or self._earlier.names.get(found.place) != found.name
        return is_new, found.path is not None

    def _warn_of_namesakes(self) -> None:
        sources: dict[str, dict[str, None]] = defaultdict(dict)
        for found in self._found:
            if isinstance(found.bot, Bot):
                sources[found.name][found.place or found.bot.source] = None
        for name, places in sources.items():
            if len(places) > 1:
                whole = "both" if len(places) == 2 else "all"
                warn(f"{listed([*places])} share the name {name}; {whole} will play.")


def _apply_entry(bot: Bot, entry: Entry, limits: OwnLimits) -> Bot:
    if bot.kind == "builtin" and (entry.args or entry.env or limits):
        raise BadInput(f"the built-in {bot.source} takes no `args`, `env` or `limits`")
    for variable in entry.env:
        if not variable or "=" in variable:
            raise BadInput(f"env: {quoted(variable)} is no name for a variable")
    try:
        args = split(entry.args, "args")
    except Problem as problem:
        raise BadInput(f"args: {problem.cause}") from None
    bot = structs.replace(bot, args=bot.args + args, env=bot.env | entry.env)
    bot = structs.replace(bot, limits=bot.limits | limits)
    return bot if entry.name is None else named(bot, entry.name)
