"""Taking in what entrants have handed in: by a glob, or by a roster and its downloads."""

import os
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from contextlib import ExitStack
from functools import cached_property, partial
from pathlib import Path

from msgspec import Struct

from raceway_cli.bots.bot import Bot
from raceway_cli.bots.finding import path_stem
from raceway_cli.bots.home import Home
from raceway_cli.bots.names import name_from, numbered
from raceway_cli.errors import BadInput, BrokenBot
from raceway_cli.planning import canvas, naming
from raceway_cli.planning.deadline import read_time
from raceway_cli.planning.downloads import Downloads, MoodleName
from raceway_cli.planning.handins import HandIns, Keeper
from raceway_cli.planning.roster import Roster, read_roster, with_groups
from raceway_cli.planning.teams import Enrolment, Team, one_entrants
from raceway_cli.planning.tournament_file import TournamentFile
from raceway_cli.planning.uploads import NamePattern, Upload, real_place
from raceway_cli.reporter import warn
from raceway_cli.results.entrants import LeftOut, Person, Stray
from raceway_cli.text import abridged, quoted

_NO_UPLOAD = "nothing among the entries is theirs"


class Found(Struct):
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
        return real_place(self.path) if self.path else ""


class Intake:
    """Finds each entrant's hand-ins. `out` is the results that know the earlier ones."""

    def __init__(
        self, file: TournamentFile, home: Home, exclude_broken: bool, out: Path | None
    ) -> None:
        self._file, self._exclude_broken, self._out = file, exclude_broken, out
        private = [str(path) for path in (home.path, out) if path]
        self._keeper = Keeper(home, file.defaults, private)
        self._deadline = read_time(file.deadline) if file.deadline else None
        self.people: dict[str, Person] = {}
        self.strays: list[Stray] = []
        self.inputs: list[Path] = []
        """The roster and the downloads, which no bot may see."""

    @cached_property
    def earlier(self) -> naming.Earlier:
        return naming.read_earlier(self._out)

    def self_named(self, upload: Upload) -> Found:
        self.earlier.follow(upload.place, real_place(upload.path))
        found = self._of_glob(name_from(path_stem(upload.path)), [upload], [])
        found.name = found.bot.name if isinstance(found.bot, Bot) else found.name
        found.names_itself = True
        return found

    def by_pattern(self, uploads: list[Upload], pattern: NamePattern) -> Iterator[Found]:
        by_name = defaultdict(list)
        for upload in uploads:
            if (name := pattern.name_in(upload.path.name)) is None:
                warn(f"{upload.path} does not fit `name_pattern`, and does not play.")
            else:
                by_name[name_from(name.lower())].append(upload)
        for name, files in by_name.items():
            _refuse_namesakes(name, files)
            own = one_entrants(files, self._file.defaults, self._deadline)
            yield self._of_glob(name, own, [name, numbered(name, 2)])

    def _of_glob(self, name: str, uploads: list[Upload], known_as: list[str]) -> Found:
        places = [self.earlier.names.get(real_place(upload.path), "") for upload in uploads]
        earlier = next(filter(None, map(self.earlier.handins.get, [*places, *known_as])), [])
        handins = HandIns(uploads, earlier, self._keeper, lambda each: True, self._deadline)
        return self._latest(name, handins)

    def of_roster(self, folder: Path, others: Collection[Found]) -> list[Found]:
        """The roster's entrants, beside these other bots. Paths start from `folder`."""
        roster, taken = self._read_roster(folder), {found.name for found in others}
        downloads, entrants = Downloads(roster), []
        with ExitStack() as stack:
            for place in self._file.downloads:
                self.inputs.append(folder / os.path.expanduser(place))
                downloads.add(self.inputs[-1], place.rstrip("/"), stack)
            enrolment = Enrolment(roster, downloads, self._file.deadline)
            named = naming.name_entrants(roster, enrolment.teams, taken, self.earlier.people)
            self._tell_of_strays(roster, downloads, enrolment.strays(f.place for f in others))
            for name, (team, person) in named.items():
                self.people[name] = person
                try:
                    entrants.append(self._of_team(name, team, enrolment))
                except (BadInput, BrokenBot) as error:
                    raise type(error)(f"{roster.where(team.rows[0])}: {error}") from None
        self._warn_of_removed_rows(roster, taken | named.keys())
        return entrants

    def _read_roster(self, folder: Path) -> Roster:
        file = self._file
        self.inputs.append(folder / os.path.expanduser(file.roster or ""))
        roster = read_roster(self.inputs[-1], needs_files=not file.downloads)
        if not file.downloads and not any(row.files for row in roster.rows) and roster.platform:
            raise BadInput(
                f"{roster.path} is a class list from {roster.platform}; name the download of the "
                "hand-ins under `entries`"
            )
        for row in roster.rows:
            if (row.alias if roster.platform else row.name).casefold() == row.id.casefold():
                warn(f"{roster.where(row)}: the name is public, and is the id.")
        if not file.groups:
            return roster
        self.inputs.append(folder / os.path.expanduser(file.groups))
        return with_groups(roster, self.inputs[-1])

    def _of_team(self, name: str, team: Team, enrolment: Enrolment) -> Found:
        # Someone who has changed teams brings what they handed in themselves.
        stored, own = self.earlier.handins, self.earlier.handins.get(name, [])
        others = (each for bot, listed in stored.items() if bot != name for each in listed)
        earlier = {(e.name, e.content): e for e in [*filter(team.owns, others), *own]}
        uploads, is_theirs = team.uploads(self._file.defaults), partial(enrolment.is_theirs, team)
        handins = HandIns(uploads, [*earlier.values()], self._keeper, is_theirs, team.deadline)
        shared = abridged([str(upload.path) for upload in team.shared])
        if uploads:
            found = self._latest(name, handins)
        else:
            files = team.rows[0].files
            why = LeftOut("missing", f"nothing matches {quoted(files)}" if files else _NO_UPLOAD)
            if gone := [each for each in handins.listed if team.owns(each)]:
                why = LeftOut("missing", f"no download under `entries` still has {gone[-1].name}")
            if shared:
                why = LeftOut("ambiguous", f"another row's `files` matches {shared} too")
            if not self._exclude_broken:
                raise BadInput(why.detail)
            found = Found(name, why, handins=handins)
        for upload in team.shared:
            handins.add_shared(upload)
        if uploads and shared:
            warn(f"several rows match {shared}, which plays for none of them.")
        before = self.earlier.names.get(found.place)
        if found.path and before is not None and before not in self.earlier.people:
            raise BadInput(
                f"{found.path} has played in {self._out} without a roster; give another --out"
            )
        return found

    def _latest(self, name: str, handins: HandIns) -> Found:
        """An entrant with their latest hand-in that can be read."""
        if not self._exclude_broken and (why := handins.first_failure):
            raise BadInput(why.detail)
        bot = handins.bot or handins.failure
        assert bot
        return Found(name, bot, handins.latest_path, handins=handins)

    def _tell_of_strays(self, roster: Roster, downloads: Downloads, unmatched: list[str]) -> None:
        self.strays = [*downloads.strays, *(Stray(f, "no row's `files` fits") for f in unmatched)]
        if unmatched:
            warn(f"no row of {roster.path} matches {', '.join(unmatched)}.")
        for stray in downloads.strays:
            warn(f"{stray.file} matches nobody: {stray.reason}.")

    def _warn_of_removed_rows(self, roster: Roster, entered: set[str]) -> None:
        gone, ids = self.earlier.rated - entered, {row.id for row in roster.rows}
        people = [person for bot, person in self.earlier.people.items() if bot in gone]
        if names := [str(m) for p in people for m in p.everyone if m.id not in ids]:
            warn(
                f"{roster.path} no longer lists {abridged(names)}. Their games stay in the "
                "results, but count again only if their row comes back."
            )


def _refuse_namesakes(name: str, uploads: Sequence[Upload]) -> None:
    """Refuse to make one entrant of people whom their platform tells apart."""
    files = {}
    for file in (upload.path.name for upload in uploads):
        if in_moodle := MoodleName.of(file):
            files[in_moodle.id] = file
        elif in_canvas := canvas.first_reading(file):
            files[in_canvas.user] = file
    if len(files) > 1:
        raise BadInput(
            f"`name_pattern` makes one entrant, {name}, of {abridged([*files.values()])}, whose "
            "ids differ. Give the class list under `roster` and the download under `entries`"
        )
