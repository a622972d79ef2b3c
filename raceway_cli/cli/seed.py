from pathlib import Path
from typing import Annotated

from typer import Argument

from raceway_cli.cli import options
from raceway_cli.cli.parsing import option
from raceway_cli.errors import BadInput
from raceway_cli.planning.read_plan import read_plan_without_bots
from raceway_cli.reporter import note, warn
from raceway_cli.reports.fairness import stored_seed
from raceway_cli.results.deals import GUESSABLE_COMMITMENT, commitment, is_guessable
from raceway_cli.results.reader import is_database
from raceway_cli.running.runner import draw_seed
from raceway_cli.text import printable


def seed(
    path: Annotated[
        Path,
        Argument(metavar="PATH", help="A tournament file, a results file or a season's folder."),
    ],
    out: options.Out = None,
    reveal: Annotated[bool, option("--reveal", "Print the secret seed itself.")] = False,
) -> None:
    """Print the commitment to a contest's seed, which can be published before any entry exists.

    Given a tournament file, it draws the seed and stores it in --out, where `tournament` finds it.

    \b
    Examples:
      raceway seed cup.yaml --out cup.db
      raceway seed cup.db --reveal
    """
    is_results = path.is_dir() or is_database(path)
    if is_results and out:
        raise BadInput(f"--out goes with a tournament file, and {path} holds results")
    if not is_results:
        if out is None:
            raise BadInput("give --out, as you will to `raceway tournament`, to keep the seed in")
        if not out.exists() or (out.is_dir() and not any(out.iterdir())):
            draw_seed(read_plan_without_bots(path), out)
            note(f"The secret seed, which decides all the dice, is in {out}. Keep that private.")
    text = stored_seed(out or path)
    if is_guessable(text) and not reveal:
        warn(GUESSABLE_COMMITMENT)
    elif not reveal:
        note("Publish this code, the commitment, to prove later that the seed was not changed:")
    print(printable(text) if reveal else commitment(text))
