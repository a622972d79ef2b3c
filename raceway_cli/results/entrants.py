"""Who is behind a bot in a results file: its versions, its names, and what was handed in.

Games are stored under a bot's name, which also enters the seeds of its deals. A roster's entrant
plays under a neutral name such as `entrant-7`, so their public name can be corrected at any time,
and their id stays out of every game.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from datetime import datetime
from functools import cached_property
from pathlib import Path, PureWindowsPath
from typing import Annotated, Literal

from msgspec import Meta, Struct, field, structs

from raceway_cli.bots.bot import Bot
from raceway_cli.bots.files import is_output, is_source, without_clutter
from raceway_cli.bots.version import Version
from raceway_cli.errors import BadInput, BrokenBot
from raceway_cli.players.player import Usage
from raceway_cli.results.deals import Absences, label_of, name_of, number_of
from raceway_cli.text import quoted, suggest

Failure = Literal["missing", "ambiguous", "unreadable", "build", "start"]
Fate = Literal[
    "plays",
    "earlier",
    "late",
    "removed",
    "lost",
    "ambiguous",
    "foreign",
    "unreadable",
    "build",
    "start",
]

NOT_THEIRS: tuple[Fate, ...] = "ambiguous", "foreign"
PUBLIC_FATES: dict[Fate, str] = {
    "earlier": "a later one plays",
    "late": "it came after the deadline",
    "removed": "it was taken out of the entries",
    "lost": "it is no longer among the entries, and the home has no copy",
    "ambiguous": "its name fits another entrant too",
    "foreign": "the roster no longer gives it to this entrant",
    "unreadable": "it cannot be read as a bot",
    "build": "its build failed",
    "start": "it does not start",
}
PUBLIC_REASONS: dict[Failure, str] = {
    "missing": "no entry was found",
    "ambiguous": "the entry's file name fits another entrant too",
    "unreadable": f"the latest entry is broken: {PUBLIC_FATES['unreadable']}",
    "build": f"the latest entry is broken: {PUBLIC_FATES['build']}",
    "start": f"the latest entry is broken: {PUBLIC_FATES['start']}",
}


class Member(Struct, frozen=True):
    """One person on a roster. Both their id and their name are private."""

    id: str
    name: str

    def __str__(self) -> str:
        return self.name or self.id


class Person(Struct, frozen=True, omit_defaults=True):
    """A roster's entrant, who may be a team, as a results file stores it."""

    id: str
    """Private. A team goes by that of one of its members."""
    name: str
    """Public, and no other entrant's."""
    members: tuple[Member, ...] = ()
    """Who is behind it, if that is a team or comes from a class list."""

    @property
    def everyone(self) -> tuple[Member, ...]:
        return self.members or (Member(self.id, self.name),)


class LeftOut(Struct, frozen=True):
    """Why an entry cannot play, as a results file stores it."""

    failure: Failure
    detail: str
    """Private, since it names files and quotes the build's output or the bot's stderr."""
    races: tuple[str, ...] = ()
    """The races of its season in which it did not start, but for secret ones."""

    @classmethod
    def of(cls, failure: Failure, error: Exception) -> "LeftOut":
        # The error may name a file whose name is not UTF-8.
        detail = str(error).encode(errors="backslashreplace").decode()
        return cls(failure, detail, error.races if isinstance(error, BrokenBot) else ())

    def __str__(self) -> str:
        return f"in {', '.join(self.races)}: {self.detail}" if self.races else self.detail


class HandIn(Struct, frozen=True):
    """A file or folder that an entrant handed in, as a results file stores it."""

    name: str
    """Its path from the first wildcard of its glob. Private, since it may hold a roster id."""
    content: Annotated[str, Meta(pattern="^([0-9a-f]{16})?$")]
    """The hash under which the home keeps it, or nothing if it could not be kept."""
    seen: str
    place: str
    """Its whole path, from the folder of the roster or the tournament file."""
    fate: Fate = "earlier"
    """What became of it in the latest run."""
    detail: str = ""
    """Private, as that of `LeftOut` is."""
    is_gone: bool = False
    """Whether the entries no longer held it in the latest run."""
    is_gathered: bool = False
    """Whether its files come from a platform's download. Its name is then that of those files."""
    owners: tuple[str, ...] = ()
    """The roster ids of those who handed it in on a platform, or the name of their group."""
    order: int | None = None
    """A number from the platform, which is higher for what was handed in later."""
    time: Annotated[datetime, Meta(tz=True)] | None = None
    """When it was handed in, by the platform or else by its file."""
    said_late: bool | None = None
    """What the platform says, if it does."""
    races: tuple[str, ...] = ()
    """As `LeftOut` has them."""
    is_late: bool = False
    """As the latest run judged it."""

    @property
    def in_full(self) -> str:
        """Its name, and for the organiser where it lies, if the name does not tell."""
        if not self.owners:
            return self.name
        return self.place if self.place.endswith(self.name) else f"{self.name} ({self.place})"

    @property
    def reason(self) -> str:
        """Why it does not play, in words that may be published."""
        return PUBLIC_FATES.get(self.fate, "")


class Stray(Struct, frozen=True):
    """Something among the entries that is nobody's on the roster."""

    file: str
    reason: str


def later_than_playing(handins: list[HandIn]) -> list[HandIn]:
    """The entrant's own hand-ins that came after the one that plays, the latest first.

    If that is late, those that were in time and did not work are here too."""
    if not (plays := playing(handins)):
        return []
    at = handins.index(plays)
    in_time = [each for each in handins[:at] if plays.is_late and not each.is_late]
    return [each for each in reversed(in_time + handins[at + 1 :]) if each.fate not in NOT_THEIRS]


def playing(handins: list[HandIn]) -> HandIn | None:
    return next((handin for handin in handins if handin.fate == "plays"), None)


class Entrant(Struct, frozen=True):
    """One version of a bot in a tournament: how it is run, and which deals the bot missed."""

    bot: Bot
    version: Version
    away: Absences
    seen: str | None = None
    """When it first entered, or "" if that is not known. None if an earlier release stored it."""

    def changes_to(self, now: Version, may_gain_files: bool = True) -> list[str]:
        """What makes `now` another version than this one.

        Earlier releases did not list a script's helpers or a folder's new data, and did list their
        own output and clutter. Such files tell nothing about a version that they stored."""
        changes = now.changes_since(self.version)
        if self.seen is not None:
            return changes
        added = now.files.keys() - self.version.files.keys() if may_gain_files else set()
        unknown = {name for name in added if not (self.bot.has_own_folder and is_source(name))}
        gone = self.version.files.keys() - now.files.keys()
        unknown |= {name for name in gone if is_output(Path(self.bot.folder, name))}
        unknown |= gone - without_clutter(self.version.files)
        return [change for change in changes if change not in unknown]

    @property
    def has_left(self) -> bool:
        """Whether the latest run was played without it."""
        return any(last is None for _, last in self.away)

    def entering(self, begun: int) -> "Entrant":
        """The entrant, in the field from the deal after `begun`."""
        closed = [(after, begun if last is None else last) for after, last in self.away]
        return structs.replace(self, away=[(after, last) for after, last in closed if after < last])

    def leaving(self, begun: int) -> "Entrant":
        """The entrant, out of the field from the deal after `begun`."""
        if self.has_left:
            return self
        return structs.replace(self, away=[*self.away, (begun, None)])


class Entrants:
    """The bots of a results file with all their versions, and every name that each goes by.

    `numbers` has the current version of the bots that have several, and `places` the files that
    were handed in. They and `people` are by the names that the bots play under."""

    def __init__(
        self,
        by_label: Mapping[str, Entrant],
        numbers: Mapping[str, int],
        people: Mapping[str, Person],
        places: Mapping[str, str],
    ) -> None:
        self.by_label, self.people, self._places = by_label, people, places
        self.labels = {
            name: label_of(name, numbers.get(name, 1)) for name in map(name_of, by_label)
        }
        """The label of each bot's current version."""
        self._numbers: dict[str, list[int]] = defaultdict(list)
        for label in by_label:
            self._numbers[name_of(label)].append(number_of(label))

    @classmethod
    def of(
        cls, bots: Iterable[Bot], people: Mapping[str, Person], places: Mapping[str, str]
    ) -> "Entrants":
        """The names of bots that are yet to enter."""
        return cls({bot.name: Entrant(bot, Version(()), []) for bot in bots}, {}, people, places)

    @cached_property
    def current(self) -> dict[str, Entrant]:
        return {name: self.by_label[label] for name, label in self.labels.items()}

    def versions_of(self, name: str) -> dict[int, Entrant]:
        numbers = sorted(self._numbers.get(name, ()))
        return {number: self.by_label[label_of(name, number)] for number in numbers}

    def is_current(self, label: str) -> bool:
        return self.labels.get(name_of(label), label) == label

    def neutral_name(self, label: str) -> str:
        """A version's name in JSON: the bot's own, and `@1` or so after it for an earlier one."""
        return name_of(label) + self._ending(label)

    def public_name(self, label: str) -> str:
        """The same under the name that people know."""
        return self.person_called(name_of(label)) + self._ending(label)

    def person_called(self, name: str) -> str:
        return self.people[name].name if name in self.people else name

    def _ending(self, label: str) -> str:
        return "" if self.is_current(label) else f"@{number_of(label)}"

    @cached_property
    def aliases(self) -> dict[str, tuple[str, int | None]]:
        """Every text that names a bot, with that bot's name and perhaps one of its versions.

        A public name comes before a roster id, and that before a neutral name. Last come the file
        that was handed in and the submitted version, as far as they are one bot's alone."""
        others: dict[str, dict[str, int | None]] = defaultdict(dict)
        for label in sorted(
            self.by_label, key=lambda each: (self.is_current(each), number_of(each))
        ):
            bot = self.by_label[label].bot
            handin = bot.handin or self._places.get(bot.name)
            text = PureWindowsPath(handin).name if handin else bot.source
            others[text][bot.name] = None if self.is_current(label) else number_of(label)
        known = [*self.labels, *self._places, *self.people]
        names = {name: name for name in known}
        names |= {person.id: name for name, person in self.people.items()}
        # Someone who has joined a team is no longer the entrant that they were alone.
        names |= {
            member.id: name
            for name, person in self.people.items()
            if name in self.labels and not self.current[name].has_left
            for member in person.members
        }
        names |= {self.person_called(name): name for name in known}
        found: dict[str, tuple[str, int | None]] = {}
        for text, bots in others.items():
            plain = min(bots, key=len)  # beside its copies and variants, such as `mybot-v1-2`
            if all(name == plain or name.startswith(f"{plain}-") for name in bots):
                found[text] = plain, bots[plain]
        for text, name in names.items():
            found |= {f"{text}@{number}": (name, number) for number in self._numbers.get(name, ())}
        return found | {text: (name, None) for text, name in names.items()}

    def find(self, text: str, where: object) -> tuple[str, int | None]:
        """The bot that any of its names means, and the version if one is named. Raises BadInput."""
        name, number = self.aliases.get(text, ("", None))
        if name in self.labels:
            return name, number
        bot, _ = self.aliases.get(text.rpartition("@")[0], ("", None))
        hint = suggest(text, list(map(self.person_called, self.labels)))
        if numbers := self._numbers.get(bot):
            hint = f"{self.person_called(bot)} has the versions 1 to {max(numbers)}"
        raise BadInput(f"{where}: no bot {quoted(text)}; {hint}")


class BotCounters(Struct):
    """What is counted of a version across the runs of a tournament."""

    usage: Usage = field(default_factory=Usage)
    stalls: int = 0
    """How many of the bot's last games in a row ended in a `timeout` or `start` fault."""
