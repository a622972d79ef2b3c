from pathlib import Path
from typing import Annotated

from raceway_cli.cli import options
from raceway_cli.cli.leaderboard import MergingOptions
from raceway_cli.cli.parsing import number, option
from raceway_cli.cli.records import require_results
from raceway_cli.reporter import note
from raceway_cli.results.targets import check_target
from raceway_cli.system.output_folder import fill
from raceway_cli.system.outputs import FEEDBACK
from raceway_cli.text import counted, printable


def feedback(
    *,
    results: options.ResultsOrSeason,
    out: Annotated[Path, option("--out DIR", "A folder that is not published.")],
    faults: Annotated[
        int, number("--faults N", "Different faults of each kind in each race.", 1)
    ] = 10,
    merging: MergingOptions,
) -> None:
    """Write one private page for each entrant, and list each file with its entrant's name.

    It has their own stderr, their build's log and the input that repeats each of their faults.

    \b
    Examples:
      raceway feedback cup.db --out private
      raceway feedback season --out private --reveal
    """
    from raceway_cli.views.pages.feedback import feedback_files, feedback_pages

    require_results(results)
    check_target(out, FEEDBACK)
    standings, drafts = merging.standings(results), merging.rating.home.drafts
    fill("feedback", out, feedback_pages(standings, faults), drafts, private=True)
    files = feedback_files(standings)
    for bot, file in files.items():
        print(f"{printable(str(out / file))}\t{printable(bot)}")
    note(f"Wrote {counted(len(files), 'file')}; built-in bots get none.")
    if secret := len(standings.secret_races):
        note(f"Left out: {counted(secret, 'secret race')}; --reveal adds all.")
