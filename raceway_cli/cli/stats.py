from typing import Annotated

from msgspec import structs

from raceway_cli.cli import options
from raceway_cli.cli.output import print_json
from raceway_cli.cli.parsing import option
from raceway_cli.reports.stats import board_stats
from raceway_cli.results.reader import open_results
from raceway_cli.views.stats import stats_text


def stats(
    *,
    path: options.ResultsFile,
    all_spaces: Annotated[bool, option("--all-spaces", "List the use of each space.")] = False,
    all_versions: options.AllVersions = False,
    home: options.HomeOption,
    as_json: options.Json = False,
) -> None:
    """Show how fair, long, tense and skilful stored games were, and the use of spaces and cards.

    \b
    Example:
      raceway tournament --board my.yaml --bot expert --bot expert --out my.db
      raceway stats my.db
    """
    with open_results(path, all_versions) as results:
        figures = board_stats(results)
        entrants = results.entrants
        public = {
            entrants.neutral_name(bot): entrants.public_name(bot) for bot in entrants.by_label
        }
    skill = [structs.replace(each, bot=public[each.bot]) for each in figures.skill]
    if as_json:
        print_json(figures)
    else:
        print(stats_text(structs.replace(figures, skill=skill), all_spaces))
