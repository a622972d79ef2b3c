"""Giving each entry a name that it keeps from run to run, whatever its files say."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from hashlib import sha256
from itertools import count, takewhile
from pathlib import Path

from msgspec import Struct, structs

from raceway_cli.bots.bot import Bot
from raceway_cli.bots.names import numbered
from raceway_cli.errors import BadInput
from raceway_cli.planning.roster import MAX_NAME, Roster
from raceway_cli.planning.sheet import plain_id
from raceway_cli.planning.teams import Team
from raceway_cli.ratings.anchor import Anchor
from raceway_cli.results.entrants import Entrants, HandIn, Member, Person
from raceway_cli.results.reader import open_if_begun
from raceway_cli.results.season import find_races, is_season
from raceway_cli.running.plan import Plan
from raceway_cli.text import quoted, suggest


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
    roster: Roster, teams: Sequence[Team], taken: Collection[str], known: Mapping[str, Person]
) -> dict[str, tuple[Team, Person]]:
    """Each team by the name that it plays under, in the order of those names' numbers."""
    _refuse_changed_ids(roster, known.values())
    names = {plain_id(person.id): name for name, person in known.items()}
    candidates = (
        f"entrant-{number}" for number in range(1, len(teams) + len(known) + len(taken) + 1)
    )
    free = (name for name in candidates if name not in known and name not in taken)
    entrants = {}
    for team in sorted(teams, key=_numbering(roster)):
        ids = sorted(row.id for row in team.rows)
        id = next((id for id in ids if id in names), ids[0])
        name = names.get(id) or next(free)
        members = tuple(Member(row.id, row.name) for row in team.rows)
        is_plain = not roster.platform and len(members) == 1
        person = Person(id, _public_name(roster, team) or name, () if is_plain else members)
        entrants[name] = team, person
    return {name: entrants[name] for name in sorted(entrants, key=lambda name: (len(name), name))}


def _public_name(roster: Roster, team: Team) -> str:
    names = (row.alias if roster.platform else row.name for row in team.rows)
    return " & ".join(dict.fromkeys(filter(None, names)))[:MAX_NAME]


def _numbering(roster: Roster) -> Callable[[Team], tuple[str, str]]:
    """An order that gives away nothing private, as that of the rows or the real names would."""
    if not roster.platform:
        return lambda team: (_public_name(roster, team).casefold(), team.rows[0].id)
    secret = sha256(repr(sorted(row.known_as for row in roster.rows)).encode()).hexdigest()
    return lambda team: (
        "",
        sha256(f"{secret}/{min(r.id for r in team.rows)}".encode()).hexdigest(),
    )


def _refuse_changed_ids(roster: Roster, known: Collection[Person]) -> None:
    old = {plain_id(member.id): member.name for person in known for member in person.everyone}
    listed = {row.id for row in roster.rows}
    gone = {name: id for id, name in old.items() if id not in listed and name}
    for row in roster.rows:
        if row.id not in old and row.name in gone:
            raise BadInput(
                f"{roster.where(row)}: {quoted(row.name)} has the id {quoted(gone[row.name])} in "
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
        else structs.replace(person, name=f"{person.name} ({bot})")
        for bot, person in people.items()
    }


def check_rating(plan: Plan, out: Path | None, given: Anchor | None = None) -> None:
    """Raise BadInput unless the anchors, and all that the plan excludes, name its bots."""
    stored = Anchor.parse(plan.rating.anchor) if plan.rating.anchor else None
    if not (stored or given or plan.rating.exclude):
        return
    earlier = read_earlier(out)
    rated = {bot.name for bot in plan.bots} | (earlier.rated - plan.withdrawn)
    bots = earlier.bots | {bot.name: bot for bot in plan.bots}
    entrants = Entrants.of(
        [bots[name] for name in rated], earlier.people | plan.people, plan.places
    )

    def meant_by(text: str) -> str:
        # Which versions there are is known only once they have entered.
        bare = text if text in entrants.aliases else text.rpartition("@")[0]
        return entrants.aliases.get(bare, (text, None))[0]

    known = {*bots, *plan.left_out, *plan.people}
    for text in plan.rating.exclude:
        if meant_by(text) not in known:
            hint = suggest(text, sorted(map(entrants.person_called, known)))
            raise BadInput(f"{plan.file}: exclude: no bot {quoted(text)}; {hint}")
    rated -= set(map(meant_by, plan.rating.exclude))
    for anchor in filter(None, [given, stored]):
        if meant_by(anchor.bot) not in rated:
            names = sorted(map(entrants.person_called, rated))
            flag = "--anchor" if anchor is given else f"{plan.file}: anchor"
            raise anchor.not_among(names, flag)
