"""Seating a final: the best bots of earlier results."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

from msgspec import Struct

from raceway_cli.bots.bot import Bot
from raceway_cli.bots.home import Home
from raceway_cli.bots.version import version_of
from raceway_cli.errors import BadInput
from raceway_cli.reporter import warn
from raceway_cli.reports.combining import adjusts_luck, read_ranking
from raceway_cli.reports.standings import Provenance, Standings
from raceway_cli.results.entrants import Entrant, Person
from raceway_cli.results.reader import open_results
from raceway_cli.results.stored import Header
from raceway_cli.running.measuring import with_luck
from raceway_cli.running.unfinished import refuse_unfinished
from raceway_cli.text import abridged, counted


class Finalists(Struct, frozen=True):
    bots: list[Bot]
    people: dict[str, Person]
    sandboxed: set[str]
    are_entries: bool
    sources: list[Provenance]


def find_finalists(top: int, path: Path, adjust_luck: bool, home: Home) -> Finalists:
    """The `top` bots by rating, in which secret races count.

    A built-in takes no one's seat, and nor does an entrant who has left the roster."""
    refuse_unfinished([path], reveal=True)
    measure = partial(with_luck, home=home, weights=None, workers=None)
    adjust_luck = adjust_luck or adjusts_luck([path], reveal=True)
    standings = read_ranking([path], reveal=True, with_luck=measure if adjust_luck else None)
    if not standings.public_names:
        raise BadInput(f"{path}: a final needs a results file or a season's folder")
    entrants = dict(_entrants(standings))
    rows = [
        row for row in standings.leaderboard.standings if entrants[row.bot].bot.kind != "builtin"
    ]
    gone = {name for name in standings.roster_ids if name in entrants and entrants[name].has_left}
    passed_over = [row.bot for row in rows if row.bot in gone]
    rows = [row for row in rows if row.bot not in gone]
    if len(rows) < top:
        others = "the built-ins" + (" and those who left the roster" if passed_over else "")
        raise BadInput(f"top: {path} ranks only {counted(len(rows), 'bot')} besides {others}")

    for name in passed_over:
        warn(f"{name} has left the roster of {path}, and gets no seat.")
    if len(rows) > top:
        last, first_out = rows[top - 1], rows[top]
        if last.rank == first_out.rank:
            raise BadInput(
                f"top: {last.bot} and {first_out.bot} are level for the last seat in the final; "
                "play more deals, or seat more or fewer"
            )
        if last.close_to_next:
            warn(f"{last.bot} is the last to qualify, but is not clearly ahead of the next.")
    people = {}
    for name in (row.bot for row in rows[:top]):
        if name in standings.roster_ids:
            person = Person(standings.roster_ids[name], name)
            if (members := standings.members[name]) != person.everyone:
                person = Person(person.id, name, members)
            people[entrants[name].bot.name] = person
    bots = [entrants[row.bot].bot for row in rows[:top]]
    headers = list(_headers(standings))
    sandboxed = {bot.name for bot in bots if any(_needs_sandbox(h, bot.name) for h in headers)}
    for row in rows[:top]:
        entrant = entrants[row.bot]
        _check_unchanged(row.bot, entrant, path, home, entrant.bot.name in sandboxed)
    are_entries = any(header.contest for header in headers)
    return Finalists(bots, people, sandboxed, are_entries, standings.sources)


def _headers(standings: Standings) -> Iterator[Header]:
    for path in standings.public_names:
        with open_results(path) as results:
            yield results.header


def _needs_sandbox(header: Header, bot: str) -> bool:
    """An entry goes without the sandbox only where an organiser chose that."""
    is_entry = bot in header.places or bot in header.people
    return header.is_sandboxed(bot) or (is_entry and not header.sandbox_was_default)


def _entrants(standings: Standings) -> Iterator[tuple[str, Entrant]]:
    for path, names in standings.public_names.items():
        with open_results(path) as results:
            entrants = results.entrants
            yield from [
                (names[label], entrants.current[bot]) for bot, label in entrants.labels.items()
            ]


def _check_unchanged(name: str, entrant: Entrant, path: Path, home: Home, sandboxed: bool) -> None:
    if not Path(entrant.bot.folder).is_dir():
        raise BadInput(f"the files of {name} are no longer in {entrant.bot.folder}")
    if changes := entrant.changes_to(version_of(entrant.bot, [str(home.path)], sandboxed)):
        warn(f"{name} has changed since {path} was played: {abridged(changes)}.")
