from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from raceway_cli.cli import options
from raceway_cli.cli.output import note
from raceway_cli.errors import BadInput
from raceway_cli.results.deals import GUESSABLE_COMMITMENT, commitment, is_guessable
from raceway_cli.results.fairness import stored_seed
from raceway_cli.results.reader import is_database
from raceway_cli.text import printable
from raceway_cli.tournament.planning.plan import read_plan_without_bots
from raceway_cli.tournament.runner import draw_seed
from raceway_cli.views.progress import StderrProgress


def seed(
    path: Annotated[
        Path,
        Argument(metavar="PATH", help="A tournament file, a results file or a season's folder."),
    ],
    out: options.Out = None,
    reveal: Annotated[bool, Option("--reveal", help="Print the secret seed itself.")] = False,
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
            with StderrProgress() as progress:
                draw_seed(read_plan_without_bots(path), out, progress)
            note(f"The seed is stored in {out}; keep that private.")
    text = stored_seed(out or path)
    if is_guessable(text) and not reveal:
        note(GUESSABLE_COMMITMENT)
    print(printable(text) if reveal else commitment(text))
