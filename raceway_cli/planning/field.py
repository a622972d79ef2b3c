"""The field of a tournament: its bots, from lists, globs, earlier results and a roster."""

import glob
import os
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from functools import cached_property
from pathlib import Path
from typing import cast

import msgspec
from msgspec import Struct, structs

from raceway_cli.bots.bot import Bot, BotFile, split
from raceway_cli.bots.finding import (
    entry_at,
    find_bot,
    named,
    path_stem,
    split_label,
    variant_names,
)
from raceway_cli.bots.home import Home
from raceway_cli.bots.layout import is_document
from raceway_cli.bots.names import distinct, name_from, numbered
from raceway_cli.config.convert import convert
from raceway_cli.config.nodes import Node, Problem
from raceway_cli.errors import BadInput, BrokenBot, DamagedFile
from raceway_cli.planning import naming
from raceway_cli.planning.handins import HandIns, NamePattern, Upload, fits, matching
from raceway_cli.planning.roster import RosterRow, read_roster
from raceway_cli.planning.tournament_file import Entry
from raceway_cli.players.wire import Limits, OwnLimits
from raceway_cli.reporter import note, warn
from raceway_cli.reports.standings import Provenance
from raceway_cli.results.entrants import LeftOut, Person
from raceway_cli.text import abridged, listed, quoted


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


class _Found(Struct):
    """An entry, under a name that another may want too."""

    name: str
    bot: Bot | LeftOut
    path: Path | None = None
    """The file or folder that was handed in."""
    names_itself: bool = False
    was_sandboxed: bool = False
    """In the results that made it a finalist."""
    handins: HandIns | None = None
    is_labelled: bool = False
    """Whether the user chose its name."""

    @property
    def place(self) -> str:
        return _place(self.path) if self.path else ""


def _place(path: Path) -> str:
    return os.fsencode(os.path.realpath(path)).decode(errors="replace")


class FieldFinder:
    """Gathers entries, and then names them all together."""

    def __init__(
        self, home: Home, exclude_broken: bool, defaults: BotFile | None, out: Path | None
    ) -> None:
        self._home, self._exclude_broken, self._defaults = home, exclude_broken, defaults
        self._out = out
        self.drawn_on: list[Provenance] = []
        """The set-up of each race that finalists come from."""
        self._has_entries_as_finalists = False
        self._found: list[_Found] = []
        self._people: dict[str, Person] = {}

    @cached_property
    def _earlier(self) -> naming.Earlier:
        return naming.read_earlier(self._out)

    def field(self) -> Field:
        self._name_matches()
        self._name_variants()
        self._drop_repeated_versions()
        self._warn_of_namesakes()
        # Of namesakes, the first in this order keeps the name.
        by_right = sorted(self._found, key=self._precedence)
        for found, name in zip(by_right, distinct(each.name for each in by_right), strict=True):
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

    def add_roster(self, path: Path) -> None:
        rows = read_roster(path)
        taken = {found.name for found in self._found}
        entrants = naming.name_entrants(path, rows, taken, self._earlier.people)
        matches = {row.id: _matches_of(row, path) for row in rows}
        owners = Counter(_place(file) for files in matches.values() for file in files)
        self._warn_of_strays(path, rows, owners)
        self._warn_of_removed_rows(path, taken | entrants.keys())
        for name, row in entrants.items():
            self._people[name] = Person(row.id, row.name or name)
            if row.name.casefold() == row.id.casefold():
                warn(f"{path}:{row.line}: the name is public, and is the id.")
            uploads = [Upload.of(file, row.files, path.parent) for file in matches[row.id]]
            try:
                self._found.append(self._handed_in(name, row, uploads, owners, rows))
            except (BadInput, BrokenBot) as error:
                raise type(error)(f"{path}:{row.line}: {error}") from None

    def _expand(self, entry: Entry, folder: Path) -> Iterator[_Found]:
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
            yield from self._by_pattern(uploads, NamePattern(entry.name_pattern))
        elif paths:
            yield from map(self._self_named, uploads)
        else:
            yield self._listed(text, folder)

    def _finalists(self, entry: Entry, folder: Path) -> Iterator[_Found]:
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
            _Found(bot.name, bot, was_sandboxed=bot.name in finalists.sandboxed)
            for bot in finalists.bots
        )

    def _listed(self, text: str, folder: Path) -> _Found:
        try:
            bot = find_bot(text, self._home, folder)
        except (BadInput, BrokenBot) as error:
            label, source = split_label(text, folder)
            if not isinstance(error, BrokenBot) and not os.path.exists(folder / source):
                raise
            name = name_from(label or path_stem(folder / source))
            if self._defaults and os.path.exists(folder / source):
                return _Found(name, self._bot_at(folder / source))
            return _Found(name, self._unreadable(error))
        return _Found(bot.name, bot, is_labelled=split_label(text, folder)[0] is not None)

    def _self_named(self, upload: Upload) -> _Found:
        self._earlier.follow(upload.place, _place(upload.path))
        found = self._latest(name_from(path_stem(upload.path)), [upload], [])
        found.name = found.bot.name if isinstance(found.bot, Bot) else found.name
        found.names_itself = True
        return found

    def _by_pattern(self, uploads: list[Upload], pattern: NamePattern) -> Iterator[_Found]:
        by_name = defaultdict(list)
        for upload in uploads:
            if (name := pattern.name_in(upload.path.name)) is None:
                warn(f"{upload.path} does not fit `name_pattern`, and does not play.")
            else:
                by_name[name_from(name.lower())].append(upload)
        for name, files in by_name.items():
            yield self._latest(name, files, [name, numbered(name, 2)])

    def _handed_in(
        self,
        name: str,
        row: RosterRow,
        matches: list[Upload],
        owners: Counter[str],
        rows: list[RosterRow],
    ) -> _Found:
        """An entrant, with the files that no other row of the roster matches."""

        def is_theirs(place: str) -> bool:
            return [each for each in rows if fits(place, each.files)] == [row]

        own = [upload for upload in matches if owners[_place(upload.path)] == 1]
        others = [upload for upload in matches if upload not in own]
        shared = abridged([str(upload.path) for upload in others])
        if not own:
            why = LeftOut("missing", f"nothing matches {quoted(row.files)}")
            if shared:
                why = LeftOut("ambiguous", f"another row's `files` matches {shared} too")
            if not self._exclude_broken:
                raise BadInput(why.detail)
            found = _Found(name, why, handins=self._handins([], [name], is_theirs))
        else:
            found = self._latest(name, own, [name], is_theirs)
        for upload in others:
            assert found.handins
            found.handins.add_shared(upload)
        if own and shared:
            warn(f"several rows match {shared}, which plays for none of them.")
        before = self._earlier.names.get(found.place)
        if found.path and before is not None and before not in self._earlier.people:
            raise BadInput(
                f"{found.path} has played in {self._out} without a roster; give another --out"
            )
        return found

    def _latest(
        self,
        name: str,
        files: list[Upload],
        known_as: list[str],
        is_theirs: Callable[[str], bool] = lambda place: True,
    ) -> _Found:
        """An entrant with their latest hand-in that can be read, of these and the earlier ones."""
        places = [self._earlier.names.get(_place(upload.path), "") for upload in files]
        is_on_roster = name in self._people
        handins = self._handins(
            files, known_as if is_on_roster else [*places, *known_as], is_theirs
        )
        if not self._exclude_broken and (why := handins.first_failure):
            raise BadInput(why.detail)
        bot = handins.bot or handins.failure
        assert bot
        return _Found(name, bot, handins.latest_path, handins=handins)

    def _handins(
        self, files: list[Upload], known_as: list[str], is_theirs: Callable[[str], bool]
    ) -> HandIns:
        earlier = next(filter(None, map(self._earlier.handins.get, known_as)), [])
        private = [str(path) for path in (self._home.path, self._out) if path]
        return HandIns(files, earlier, self._home, self._defaults, private, is_theirs)

    def _warn_of_strays(self, roster: Path, rows: list[RosterRow], owners: Counter[str]) -> None:
        """Tell of files among the entries that are nobody's, as a misspelt one is."""
        patterns = [Path(row.files) for row in rows if glob.has_magic(Path(row.files).name)]
        folders = {pattern.parent for pattern in patterns} - {Path()}
        known = {*owners, *(found.place for found in self._found)}
        files = {file for up in folders for file in matching(str(up / "*"), roster.parent)}
        strays = [
            str(f) for f in sorted(files) if _place(f) not in known and not is_document(f.name)
        ]
        if strays:
            warn(f"no row of {roster} matches {abridged(strays)}.")

    def _warn_of_removed_rows(self, roster: Path, entered: set[str]) -> None:
        gone = self._earlier.rated - entered
        if names := [person.name for bot, person in self._earlier.people.items() if bot in gone]:
            warn(
                f"{roster} no longer lists {abridged(names)}. Their games stay in the results, "
                "but count again only if their row comes back."
            )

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

    def _precedence(self, found: _Found) -> tuple[bool, bool]:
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


def _matches_of(row: RosterRow, roster: Path) -> list[Path]:
    try:
        return matching(row.files, roster.parent) if row.files else []
    except BadInput as error:
        raise BadInput(f"{roster}:{row.line}: {error}") from None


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
