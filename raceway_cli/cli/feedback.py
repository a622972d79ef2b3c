from pathlib import Path
from typing import Annotated

from typer import Option

from raceway_cli.bots.home import Home
from raceway_cli.cli import leaderboard, options
from raceway_cli.cli.output import note
from raceway_cli.cli.site import ResultsOrSeason, require_results
from raceway_cli.ratings.anchor import Anchor
from raceway_cli.results.targets import FEEDBACK, check_target
from raceway_cli.system.output_folder import fill
from raceway_cli.text import counted, printable


def feedback(
    results: ResultsOrSeason,
    out: Annotated[Path, Option("--out", metavar="DIR", help="A folder that is not published.")],
    faults: Annotated[
        int,
        Option("--faults", metavar="N", min=1, help="Different faults of each kind in each race."),
    ] = 10,
    exclude: leaderboard.Exclude = None,
    combine: leaderboard.Combine = False,
    reveal: leaderboard.Reveal = False,
    anchor: leaderboard.AnchorOption = None,
    adjust_luck: leaderboard.AdjustLuck = False,
    workers: options.Workers = None,
    home_dir: options.HomeDir = None,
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
    home, fixed = Home(home_dir), None if anchor is None else Anchor.parse(anchor)
    standings = leaderboard.rate_files(
        results, home, workers, adjust_luck, fixed, exclude or (), combine, reveal
    )
    for warning in standings.warnings:
        note(warning)
    fill("feedback", out, feedback_pages(standings, faults), home.drafts, private=True)
    files = feedback_files(standings)
    for bot, file in files.items():
        print(f"{printable(str(out / file))}\t{printable(bot)}")
    note(f"Wrote {counted(len(files), 'file')}; built-in bots get none.")
    if secret := len(standings.secret_races):
        note(f"Left out: {counted(secret, 'secret race')}; --reveal adds all.")
