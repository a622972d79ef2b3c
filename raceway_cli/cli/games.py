from typing import Annotated

from typer import Option

from raceway_cli.cli import options
from raceway_cli.cli.output import print_json
from raceway_cli.tournament.results import open_results


def games(
    path: options.ResultsFile,
    bot: Annotated[
        str | None, Option("--bot", metavar="NAME", help="Only this bot's games.")
    ] = None,
    faults: Annotated[bool, Option("--faults", help="Only games with a fault.")] = False,
    home_dir: options.HomeDir = None,
) -> None:
    """Print one JSON line for each game of every complete deal, by deal and then by bots.

    \b
    Example:
      raceway games cup.db --bot mybot --faults
    """
    with open_results(path) as results:
        for row in results.rows(bot):
            if row.faults or not faults:
                print_json(row.line(results.setup, results.header.seed))
