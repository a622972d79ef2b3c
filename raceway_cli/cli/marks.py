from pathlib import Path
from typing import Annotated

from typer import Argument

from raceway_cli.bots.home import Home
from raceway_cli.cli import options
from raceway_cli.cli.leaderboard import (
    AdjustLuck,
    AnchorOption,
    Combine,
    Exclude,
    Reveal,
    rate_files,
)
from raceway_cli.cli.output import note
from raceway_cli.cli.saving import Target
from raceway_cli.ratings.anchor import Anchor
from raceway_cli.results.targets import MARKS
from raceway_cli.system.shell import expand_wildcards
from raceway_cli.tournament.unfinished import refuse_unfinished
from raceway_cli.views.leaderboard import marks_csv
from raceway_cli.views.leaderboard_figures import secret_note


def marks(
    results: Annotated[
        list[Path],
        Argument(
            metavar="RESULTS...",
            callback=expand_wildcards,
            help="Results files, or a season's folder.",
        ),
    ],
    exclude: Exclude = None,
    combine: Combine = False,
    reveal: Reveal = False,
    anchor: AnchorOption = None,
    adjust_luck: AdjustLuck = False,
    save: options.Save = None,
    workers: options.Workers = None,
    home_dir: options.HomeDir = None,
) -> None:
    """Print a private CSV with a row for every entrant: roster id, rank and ratings, or why none.

    It is refused while a race is unfinished.

    \b
    Example:
      raceway marks season --reveal --adjust-luck --anchor greedy=1000 --save marks.csv
    """
    fixed = None if anchor is None else Anchor.parse(anchor)
    target = Target(save, MARKS, *results)
    refuse_unfinished(results, reveal)
    standings = rate_files(
        results, Home(home_dir), workers, adjust_luck, fixed, exclude or (), combine, reveal
    )
    for warning in standings.warnings:
        note(warning)
    if standings.secret_races:
        note(secret_note(standings))
    with target.printing():
        # Without a byte order mark, Excel takes UTF-8 for the system's code page.
        print("\ufeff" + marks_csv(standings))
