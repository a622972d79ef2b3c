"""From a roster and what was handed in to teams, each with its uploads. Most have one member."""

import glob
from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from datetime import datetime
from pathlib import Path

from msgspec import Struct, structs

from raceway_cli.bots.bot import BotFile
from raceway_cli.bots.layout import is_document
from raceway_cli.errors import BadInput
from raceway_cli.planning import canvas
from raceway_cli.planning.deadline import read_time, stated_zone
from raceway_cli.planning.downloads import Downloads, MoodleName
from raceway_cli.planning.roster import Roster, RosterRow
from raceway_cli.planning.uploads import Upload, by_arrival, fits, matching, real_place
from raceway_cli.reporter import warn
from raceway_cli.results.entrants import HandIn
from raceway_cli.text import abridged


class Team(Struct, eq=False):
    rows: list[RosterRow]
    deadline: datetime | None
    downloaded: list[Upload] = []
    """The latest last."""
    matched: list[Upload] = []
    """What its rows' `files` match, and no other team's."""
    shared: list[Upload] = []
    """What another team's `files` match too."""

    def uploads(self, defaults: BotFile | None) -> list[Upload]:
        """All that it has handed in, the latest last."""
        return [*self.downloaded, *one_entrants(self.matched, defaults, self.deadline)]

    def owns(self, handin: HandIn) -> bool:
        """Whether a member, or the team's group, handed this in on a platform."""
        return any(row.id in handin.owners or row.group in handin.owners for row in self.rows)


def one_entrants(
    matches: Sequence[Upload], defaults: BotFile | None, deadline: datetime | None
) -> list[Upload]:
    """What a glob has matched for one entrant as their uploads, the latest last.

    Canvas's `LATE` in a file's name counts only where there is a deadline."""
    names = [MoodleName.of(upload.path.name) for upload in matches]
    files = [each for each, n in zip(matches, names, strict=True) if not n or n.kind == "file"]
    uploads = by_arrival(canvas.gathered(files or matches, defaults))
    return uploads if deadline else [structs.replace(each, is_late=None) for each in uploads]


class Enrolment:
    """The teams of a roster. People are one team by their `team`, by equal `files`, or by having
    handed in together: last before the deadline, if they did so at all."""

    def __init__(self, roster: Roster, downloads: Downloads, deadline: str | None) -> None:
        self._roster, self._deadline = roster, deadline
        self.teams = [
            Team(rows, self._deadline_of(rows))
            for rows in _joined(roster.rows, self._ties(downloads))
        ]
        self._team_of = {row: team for team in self.teams for row in team.rows}
        self._owners: dict[str, list[Team]] = defaultdict(list)
        """By the real place of each file that a glob has matched."""
        for upload, rows in downloads.uploads:
            for team in dict.fromkeys(self._team_of[row] for row in rows):
                team.downloaded.append(upload)
        self._match_files()
        self._warn_of_idle_extensions()
        self._warn_of_rival_handins(downloads)

    def is_theirs(self, team: Team, handin: HandIn) -> bool:
        """Whether a hand-in that is gone can still be taken for that team's alone."""
        if handin.owners:
            return team.owns(handin)
        rows = (row for row in self._roster.rows if row.files and fits(handin.place, row.files))
        fitting = list({self._team_of[row] for row in rows})
        return self._without_file_ids(fitting, Path(handin.place).name) == [team]

    def strays(self, known: Iterable[str]) -> list[str]:
        """The files beside those that globs match which are nobody's, as a misspelt one is."""
        patterns = [Path(r.files) for r in self._roster.rows if glob.has_magic(Path(r.files).name)]
        folders = {pattern.parent for pattern in patterns} - {Path()}
        files = {f for up in folders for f in matching(str(up / "*"), self._roster.path.parent)}
        taken = {*known, *(place for place, teams in self._owners.items() if teams)}
        return [
            str(f) for f in sorted(files) if real_place(f) not in taken and not is_document(f.name)
        ]

    def _deadline_of(self, rows: list[RosterRow]) -> datetime | None:
        """A team has the longest extension of any member, by default in the usual one's zone."""
        own, usual = [], self._deadline
        for row in (row for row in rows if row.deadline):
            try:
                own.append(read_time(row.deadline, stated_zone(usual or "")))
            except BadInput as error:
                raise BadInput(f"{self._roster.where(row)}: deadline: {error}") from None
        return max(own, default=read_time(usual) if usual else None)

    def _ties(self, downloads: Downloads) -> dict[RosterRow, list[Hashable]]:
        """What each row may have in common with its teammates."""

        def precedence(index: int) -> tuple[bool, int]:
            upload, rows = downloads.uploads[index]
            deadline = self._deadline_of(rows)
            return not (deadline and upload.time and upload.time > deadline), upload.order or 0

        ties: dict[RosterRow, list[Hashable]] = {row: [] for row in self._roster.rows}
        for index in sorted(range(len(downloads.uploads)), key=precedence):
            ties |= {row: [index] for row in downloads.uploads[index][1]}
        for row, own in ties.items():
            own += [row.group] * bool(row.team) + [("files", row.files)] * bool(row.files)
        return ties

    def _match_files(self) -> None:
        matches = {team: dict(self._matches(team)) for team in self.teams}
        for team, uploads in matches.items():
            for place in uploads:
                self._owners[place].append(team)
        for team, uploads in matches.items():
            ids = {row.id for row in team.rows}
            names = {place: canvas.first_reading(each.path.name) for place, each in uploads.items()}
            is_in_canvas = any(name and name.user in ids for name in names.values())
            for place, upload in uploads.items():
                name = names[place]
                if is_in_canvas and name and name.user not in ids and str(name.file) in ids:
                    self._owners[place].remove(team)
                    continue
                owners = self._without_file_ids(self._owners[place], upload.path.name)
                if owners == [team]:
                    team.matched.append(upload)
                elif team in owners:
                    team.shared.append(upload)

    def _matches(self, team: Team) -> Iterator[tuple[str, Upload]]:
        folder = self._roster.path.parent
        for row in (row for row in team.rows if row.files):
            try:
                for path in matching(row.files, folder):
                    yield real_place(path), Upload.of(path, row.files, folder)
            except BadInput as error:
                raise BadInput(f"{self._roster.where(row)}: {error}") from None

    @staticmethod
    def _without_file_ids(teams: list[Team], file: str) -> list[Team]:
        """Of the teams that match a file, the one whose id stands where Canvas puts its owner's."""
        name = canvas.first_reading(file) if len(teams) > 1 else None
        owners = [team for team in teams if name and any(r.id == name.user for r in team.rows)]
        return owners or teams

    def _warn_of_rival_handins(self, downloads: Downloads) -> None:
        """A `team` column may be meant for something else, such as a tutorial's groups."""
        alone = (each for each in downloads.uploads if each[0].time is None)  # not Gradescope's
        latest = {row: upload.files or () for upload, rows in alone for row in rows}
        for team in self.teams:
            sizes = (
                sorted(file.size for file in latest[row]) for row in team.rows if row in latest
            )
            own = {*map(tuple, sizes), *(row.files for row in team.rows if row.files)}
            if len(own) > 1:
                names = abridged(list(map(str, team.rows)), "; ")
                warn(f"{names} are a team, but have handed in apart. One bot plays for all.")

    def _warn_of_idle_extensions(self) -> None:
        late = [
            str(row)
            for team in self.teams
            for row in team.rows
            if row.deadline and any(upload.is_late for upload in team.downloaded)
        ]
        if late:
            warn(
                f"{self._roster.path} extends the deadline of {abridged(late, '; ')}, but the "
                "platform says late, and that counts. Extend it there, and download again."
            )


def _joined(rows: list[RosterRow], ties: dict[RosterRow, list[Hashable]]) -> list[list[RosterRow]]:
    """The groups of rows that ties connect, in the roster's order."""
    tied = defaultdict(list)
    for row in rows:
        for tie in ties[row]:
            tied[tie].append(row)
    teams, placed = [], set[RosterRow]()
    for first in (row for row in rows if row not in placed):
        team = [first]
        placed.add(first)
        for row in team:  # which grows meanwhile
            for other in (other for tie in ties[row] for other in tied.pop(tie, ())):
                if other not in placed:
                    placed.add(other)
                    team.append(other)
        teams.append(sorted(team, key=lambda row: row.line))
    return teams
