from typing import Annotated

from typer import Option

from raceway_cli.analysis.learning.weights import judging_weights
from raceway_cli.bots.home import Home
from raceway_cli.cli import options
from raceway_cli.cli.output import print_json
from raceway_cli.cli.records import is_contest
from raceway_cli.cli.saving import Target
from raceway_cli.results.reader import open_results
from raceway_cli.results.targets import GAMES, as_private


def games(
    path: options.ResultsFile,
    bot: Annotated[
        str | None, Option("--bot", metavar="NAME", help="Only this bot's games.")
    ] = None,
    faults: Annotated[bool, Option("--faults", help="Only games with a fault.")] = False,
    decisions: Annotated[
        bool, Option("--decisions", help="A line for each decision: the turn, move and result.")
    ] = False,
    values: Annotated[
        bool, Option("--values", help="Decisions with the value of each legal move.")
    ] = False,
    save: options.Save = None,
    weights: options.Weights = None,
    home_dir: options.HomeDir = None,
) -> None:
    """Print one JSON line for each game of every complete deal, by deal and then by bots.

    \b
    Examples:
      raceway games cup.db --bot mybot --faults
      raceway games cup.db --decisions --values --save positions.jsonl
    """
    home = Home(home_dir, weights)
    # A fault's detail quotes the bot.
    kind = as_private(GAMES, "entries' words") if save and is_contest(path) else GAMES
    with Target(save, kind, path).printing(), open_results(path) as results:
        setup, seeds = results.setup, results.seeds
        rows = (row for row in results.rows(bot) if row.faults or not faults)
        if not (decisions or values):
            for row in rows:
                print_json(row.line(setup, seeds))
            return

        from raceway_cli.analysis.choosing import best_evaluator
        from raceway_cli.analysis.decisions import decision_lines

        cache, players = home.cache, results.header.players
        judging = judging_weights(setup, players, weights)
        evaluator = best_evaluator(setup, players, cache, judging) if values else None
        for row in rows:
            for line in decision_lines(row.record(setup, seeds), row.id, evaluator, bot):
                print_json(line)
