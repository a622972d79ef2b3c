from pathlib import Path
from typing import Annotated

from raceway_cli.cli import options
from raceway_cli.cli.leaderboard import MergingOptions
from raceway_cli.cli.parsing import number, option
from raceway_cli.cli.records import require_results
from raceway_cli.errors import BadInput
from raceway_cli.reporter import note
from raceway_cli.results.targets import check_target
from raceway_cli.running.unfinished import is_marking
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
    """Write one private page for each person, and list each file with that person's name.

    It has their mark or their rank, their costliest decisions, their build's log, and their own
    stderr with the input that repeats each fault.

    \b
    Examples:
      raceway feedback cup.db --out private
      raceway feedback marks.db --out feedback
      raceway feedback season --out private --reveal
    """
    from raceway_cli.reports.grades import read_grades
    from raceway_cli.views.pages.feedback import feedback_files, feedback_pages

    require_results(results)
    check_target(out, FEEDBACK)
    if any(map(is_marking, results)) and len(results) > 1:
        raise BadInput("name the results of `raceway grade` by themselves")
    grades, home = read_grades(results[0]) if is_marking(results[0]) else None, merging.rating.home
    standings = merging.standings(results)
    files = feedback_files(standings, grades)
    pages = feedback_pages(standings, files, grades, faults, home.cache)
    fill("feedback", out, pages, home.drafts, private=True)
    for file in files:
        print(f"{printable(str(out / file.name))}\t{printable(file.person)}")
    if files:
        pages_written = counted(len(files), "private page")
        note(f"Wrote {pages_written}. Send each person only the page beside their name.")
    else:
        note("Wrote no pages, since built-in bots get none.")
    if secret := len(standings.secret_races):
        note(f"The pages leave out {counted(secret, 'secret race')}. To show all, add --reveal.")
