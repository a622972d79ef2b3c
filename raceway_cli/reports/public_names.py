"""What the bots of several results files are called in one ranking."""

from pathlib import Path

from raceway_cli.errors import BadInput
from raceway_cli.ratings.anchor import Anchor
from raceway_cli.results.deals import label_of, name_of
from raceway_cli.results.entrants import HandIn, Member
from raceway_cli.results.reader import Results
from raceway_cli.text import quoted


class PublicNames:
    """Gives each roster id one name, that of the first file which has it."""

    def __init__(self) -> None:
        self.by_file: dict[Path, dict[str, str]] = {}
        """For each file, the public name of each label in its games, or name in its header."""
        self.roster_ids: dict[str, str] = {}
        """By public name, as are the `members` and the `handins`."""
        self.members: dict[str, tuple[Member, ...]] = {}
        self.handins: dict[str, list[HandIn]] = {}
        self._names: dict[str, str] = {}
        self._aliases: dict[str, str] = {}

    def add(self, results: Results) -> dict[str, str]:
        """Name a file's bots. An earlier version has its number after its name, as in `Kim@1`."""
        header, entrants = results.header, results.entrants
        people = {bot: bot for bot in (*entrants.labels, *header.left_out)}
        for bot, person in header.people.items():
            name = people[bot] = self._names.setdefault(person.id, person.name)
            if bot in header.withdrawn:
                continue
            self.members.setdefault(name, person.everyone)
            if self.roster_ids.setdefault(name, person.id) != person.id:
                raise BadInput(
                    f"{results.path}: its entrant {quoted(name)} has another roster id than "
                    "the one of that name in an earlier file"
                )
        names = {bot: name for bot, name in people.items() if bot not in entrants.labels}
        for label in entrants.by_label:
            ending = entrants.neutral_name(label).removeprefix(name_of(label))
            names[label] = people[name_of(label)] + ending
        for text, (bot, number) in entrants.aliases.items():
            label = label_of(bot, number) if number else entrants.labels.get(bot, bot)
            self._aliases.setdefault(text, names.get(label, text))
        self._aliases |= {name: name for name in names.values()}
        for bot, listed in results.handins().items():
            self.handins.setdefault(people.get(bot, bot), listed)
        self.by_file[results.path] = names
        return names

    def meant_by(self, text: str) -> str:
        """The public name of the bot that has this name of any kind, in the files so far."""
        return self._aliases.get(text, text)

    def anchor(self, given: Anchor | None) -> Anchor | None:
        return given and given._replace(bot=self.meant_by(given.bot))
