from pathlib import Path
from typing import Annotated

from typer import Argument

from raceway_cli.bots.export import export_bot
from raceway_cli.bots.submissions import SubmissionStore
from raceway_cli.cli import options
from raceway_cli.cli.parsing import option
from raceway_cli.errors import BadInput
from raceway_cli.results.deals import number_of
from raceway_cli.results.entrants import Entrant
from raceway_cli.results.reader import open_results
from raceway_cli.results.season import find_races
from raceway_cli.text import counted, printable, quoted, suggest


def export(
    *,
    version: Annotated[str, Argument(metavar="NAME[@N]", help="Default: the current version.")],
    folder: Annotated[Path, Argument(metavar="DIR", help="A new or empty folder.")],
    results: Annotated[
        Path | None, option("--from RESULTS", "Take an entrant of these results, or this season.")
    ] = None,
    home: options.HomeOption,
) -> None:
    """Give back the files of a submitted version, or of one that played in a tournament.

    \b
    Examples:
      raceway bot export mybot@2 second
      raceway bot export Kim@1 appeal --from cup.db
    """
    if results:
        name, entrant = _entrant(version, results)
        files = export_bot(entrant.bot, folder, home, entrant.changes_to)
    else:
        store = SubmissionStore(home)
        if not (bot := store.find(version)):
            hint = suggest(version, store.names())
            raise BadInput(f"no submitted bot {quoted(version)}; {hint}")
        name, files = bot.source, export_bot(bot, folder, home)
    print(printable(f"Wrote {counted(files, 'file')} of {name} into {folder}."))


def _entrant(text: str, path: Path) -> tuple[str, Entrant]:
    """The version that the text names, which must be the same one in all of a season's races."""
    found: list[tuple[str, Entrant]] = []
    left_out: list[tuple[str, Entrant]] = []
    errors = [BadInput(f"{path}: no race has begun")]
    for race in find_races([path]):
        if race.path == path or race.path.exists():
            with open_results(race.path) as results:
                try:
                    (label,) = results.labels_of(text)
                except BadInput as error:
                    errors.append(error)
                    continue
                entrant = results.entrants.by_label[label]
                person = results.entrants.person_called(entrant.bot.name)
                is_out = entrant.bot.name in results.header.left_out
                (left_out if is_out else found).append((f"{person}@{number_of(label)}", entrant))
    if not (found := found or left_out):
        raise errors[-1]
    if any(found[0][1].changes_to(other.version) for _, other in found):
        raise BadInput(f"{text} is another version in each race of {path}; name one race's file")
    return found[0]
