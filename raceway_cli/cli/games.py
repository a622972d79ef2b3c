from typing import Annotated

from raceway_cli.analysis.decisions import Exported
from raceway_cli.analysis.evaluators import Evaluators
from raceway_cli.cli import options
from raceway_cli.cli.output import print_json
from raceway_cli.cli.parsing import option
from raceway_cli.cli.records import is_contest
from raceway_cli.cli.saving import Target
from raceway_cli.errors import BadInput
from raceway_cli.results.reader import open_results
from raceway_cli.results.rows import Row
from raceway_cli.system.outputs import ARRAYS, GAMES, as_private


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

    Decisions that are saved as FILE.npz are numpy's arrays, with the features of every legal move.

    \b
    Examples:
      raceway games cup.db --bot mybot --faults
      raceway games cup.db --decisions --values --save positions.jsonl
      raceway games cup.db --decisions --values --save positions.npz
    """
    as_arrays = save is not None and save.suffix.lower() == ".npz"
    if as_arrays and not (decisions or values):
        raise BadInput(f"{save}: an .npz file holds decisions, so add --decisions or --values")
    kind = ARRAYS if as_arrays else GAMES
    if save and is_contest(path):  # a fault's detail quotes the bot
        kind = as_private(kind, "entries' words")
    target = Target(save, kind, path)
    with open_results(path, all_versions) as results:
        setup, players, named = results.setup, results.header.players, results.entrants.neutral_name
        labels = [] if bot is None else results.labels_of(bot)
        rows = (row for row in results.rows(labels) if row.faults or not faults)
        if not (decisions or values):
            with target.printing():
                for row in rows:
                    print_json(row.line(results.record(row, named)))
            return

        def exported(row: Row) -> Exported:
            own = next((named(label) for label in labels if label in row.labels), None)
            return Exported(row.id, results.record(row, named), own)

        evaluators = Evaluators.judging(setup, players, home.cache, weights)
        evaluator = evaluators.best() if values else None
        if as_arrays:
            from raceway_cli.analysis.training_data import write_arrays

            features = setup.needed_features(players, "an .npz file")
            kept = list(rows)  # a running tournament adds games between the two readings
            with target.opened() as file:
                write_arrays(file, setup, features, lambda: map(exported, kept), evaluator)
            return
        with target.printing():
            for row in rows:
                for line in exported(row).lines(evaluator):
                    print_json(line)
