"""Giving each entry a name that it keeps from run to run, whatever its files say."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import count, takewhile
from pathlib import Path

from msgspec import Struct

from raceway_cli.bots.bot import Bot
from raceway_cli.bots.names import numbered
from raceway_cli.errors import BadInput
from raceway_cli.planning.roster import RosterRow
from raceway_cli.results.entrants import HandIn, Person
from raceway_cli.results.reader import open_if_begun
from raceway_cli.results.season import find_races, is_season
from raceway_cli.text import quoted


class Earlier(Struct):
    """Who has entered the results that a run resumes."""

    names: dict[str, str] = {}
    """By the place of the file or folder that was handed in."""
    people: dict[str, Person] = {}
    rated: set[str] = set()
    """The bots whose games count, by the names that they play under."""
    bots: dict[str, Bot] = {}
    handins: dict[str, list[HandIn]] = {}

    def follow(self, place: str, real_place: str) -> None:
        """Know a glob's entry again, after the folder with the tournament file has been moved."""
        if real_place not in self.names:
            for bot, listed in self.handins.items():
                if bot not in self.people and listed and listed[-1].place == place:
                    self.names[real_place] = bot

    def has_played_as(self, name: str, bot: Bot) -> bool:
        """Whether the results have these settings under that name, numbered or not."""
        stored = self.bots
        namesakes = takewhile(stored.__contains__, (numbered(name, n) for n in count(2)))
        bots = [stored[each] for each in (name, *namesakes) if each in stored]
        return any((other.args, other.limits) == (bot.args, bot.limits) for other in bots)


def read_earlier(out: Path | None) -> Earlier:
    """What is no results file has no entrants here. The run refuses it later."""
    earlier = Earlier()
    if out is None or (out.is_dir() and not is_season(out)):
        return earlier
    for path in [race.path for race in find_races([out])]:
        with open_if_begun(path) as results:
            if results:
                bots = {name: entrant.bot for name, entrant in results.entrants.current.items()}
                places = {name: bot.source for name, bot in bots.items()}
                places |= results.header.places
                earlier.names |= {place: name for name, place in reversed(places.items())}
                earlier.people |= results.header.people
                earlier.rated |= bots.keys() - results.header.left_out.keys()
                earlier.rated -= set(results.header.withdrawn)
                earlier.bots |= bots
                for bot, listed in results.handins().items():  # a killed run wrote only some races
                    earlier.handins[bot] = max(earlier.handins.get(bot, []), listed, key=len)
    return earlier


def name_matches(
    wishes: Sequence[tuple[str, str, str]], taken: Collection[str], earlier: Earlier
) -> list[str]:
    """Name what globs matched, given each one's place, the name it asks for, and its file's name.

    An entry keeps the name that it has in the results. A new one gets the name that it asks for,
    unless any other bot could go by that, and then its file's."""
    kept = {place: earlier.names[place] for place, _, _ in wishes if place in earlier.names}
    wanted = Counter(
        name
        for place, asked, plain in set(wishes)
        for name in ([kept[place]] if place in kept else {asked, plain})
    )
    return [
        kept.get(place) or (asked if wanted[asked] == 1 and asked not in taken else plain)
        for place, asked, plain in wishes
    ]


def name_entrants(
    roster: Path, rows: Sequence[RosterRow], taken: Collection[str], known: Mapping[str, Person]
) -> dict[str, RosterRow]:
    """Each row by the name that it plays under, in the order of those names' numbers."""
    names = {person.id: name for name, person in known.items()}
    _refuse_changed_ids(roster, rows, known.values())
    candidates = (
        f"entrant-{number}" for number in range(1, len(rows) + len(known) + len(taken) + 1)
    )
    free = (name for name in candidates if name not in known and name not in taken)
    # The order of a roster's rows is often that of the private ids.
    for row in sorted(rows, key=lambda row: (row.name.casefold(), row.id)):
        if row.id not in names:
            names[row.id] = next(free)
    by_name = {names[row.id]: row for row in rows}
    return {name: by_name[name] for name in sorted(by_name, key=lambda name: (len(name), name))}


def _refuse_changed_ids(roster: Path, rows: Sequence[RosterRow], known: Collection[Person]) -> None:
    listed, old = {row.id for row in rows}, {person.id for person in known}
    gone = {person.name: person.id for person in known if person.id not in listed}
    for row in rows:
        if row.id not in old and row.name in gone:
            raise BadInput(
                f"{roster}:{row.line}: {quoted(row.name)} has the id {quoted(gone[row.name])} in "
                f"the results, and here {quoted(row.id)}. An id cannot change; did a spreadsheet "
                "drop its zeros?"
            )


def with_distinct_public_names(
    people: Mapping[str, Person], others: Iterable[str]
) -> dict[str, Person]:
    """Namesakes are told apart by the names that they play under, as in `Kim Lee (entrant-7)`."""
    names = [*(person.name for person in people.values()), *others]
    uses = Counter(name.casefold() for name in names)
    return {
        bot: person
        if uses[person.name.casefold()] == 1
        else Person(person.id, f"{person.name} ({bot})")
        for bot, person in people.items()
    }
