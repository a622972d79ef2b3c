from typing import Annotated

from raceway_cli.analysis.decisions import decision_lines
from raceway_cli.analysis.evaluators import Evaluators
from raceway_cli.cli import options
from raceway_cli.cli.output import print_json
from raceway_cli.cli.parsing import option
from raceway_cli.cli.records import is_contest
from raceway_cli.cli.saving import Target
from raceway_cli.results.reader import open_results
from raceway_cli.system.outputs import GAMES, as_private


def games(
    *,
    path: options.ResultsFile,
    bot: Annotated[str | None, option("--bot NAME", "Only this bot's games.")] = None,
    faults: Annotated[bool, option("--faults", "Only games with a fault.")] = False,
    decisions: Annotated[
        bool, option("--decisions", "A line for each decision: the turn, move and result.")
    ] = False,
    values: Annotated[
        bool, option("--values", "Decisions with the value of each legal move.")
    ] = False,
    all_versions: options.AllVersions = False,
    home: options.HomeOption,
    weights: options.Weights = None,
    save: options.Save = None,
) -> None:
    """Print one JSON line for each game of every complete deal, by deal and then by bots.

    \b
    Examples:
      raceway games cup.db --bot mybot --faults
      raceway games cup.db --decisions --values --save positions.jsonl
    """
    # A fault's detail quotes the bot.
    kind = as_private(GAMES, "entries' words") if save and is_contest(path) else GAMES
    with Target(save, kind, path).printing(), open_results(path, all_versions) as results:
        setup, named = results.setup, results.entrants.neutral_name
        labels = [] if bot is None else results.labels_of(bot)
        rows = (row for row in results.rows(labels) if row.faults or not faults)
        if not (decisions or values):
            for row in rows:
                print_json(row.line(results.record(row, named)))
            return

        evaluators = Evaluators.judging(setup, results.header.players, home.cache, weights)
        evaluator = evaluators.best() if values else None
        for row in rows:
            own = next((named(label) for label in labels if label in row.labels), None)
            for line in decision_lines(results.record(row, named), row.id, evaluator, own):
                print_json(line)
