"""The names under which the bots of several results files are shown."""

from pathlib import Path

from raceway_cli.errors import BadInput
from raceway_cli.results.reader import Results
from raceway_cli.text import quoted


class PublicNames:
    """Gives each roster id one name, that of the first file which has it."""

    def __init__(self) -> None:
        self.by_file: dict[Path, dict[str, str]] = {}
        """For each file, the public name of each bot that its games or its header name."""
        self.roster_ids: dict[str, str] = {}
        """By public name."""
        self._names: dict[str, str] = {}

    def add(self, results: Results) -> dict[str, str]:
        header = results.header
        names = {bot: bot for bot in (*results.entrants(), *header.left_out)}
        for bot, person in header.people.items():
            name = names[bot] = self._names.setdefault(person.id, person.name)
            if bot in header.withdrawn:
                continue
            if self.roster_ids.setdefault(name, person.id) != person.id:
                raise BadInput(
                    f"{results.path}: its entrant {quoted(name)} has another roster id than "
                    "the one of that name in an earlier file"
                )
        self.by_file[results.path] = names
        return names
