from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from raceway_cli.bots.home import Home
from raceway_cli.cli import leaderboard, options
from raceway_cli.cli.output import note
from raceway_cli.errors import BadInput
from raceway_cli.ratings.anchor import Anchor
from raceway_cli.results.reader import is_database
from raceway_cli.results.targets import SITE, check_target
from raceway_cli.system.output_folder import fill
from raceway_cli.system.shell import expand_wildcards
from raceway_cli.text import counted
from raceway_cli.views.progress import StderrProgress

ResultsOrSeason = Annotated[
    list[Path],
    Argument(
        metavar="RESULTS...", callback=expand_wildcards, help="Results files, or a season's folder."
    ),
]


def site(
    results: ResultsOrSeason,
    out: Annotated[Path, Option("--out", metavar="DIR", help="The folder to publish.")],
    games: Annotated[
        int, Option("--games", metavar="N", min=1, max=1000, help="Games to choose for each bot.")
    ] = 6,
    exclude: leaderboard.Exclude = None,
    combine: leaderboard.Combine = False,
    reveal: leaderboard.Reveal = False,
    anchor: leaderboard.AnchorOption = None,
    adjust_luck: leaderboard.AdjustLuck = False,
    workers: options.Workers = None,
    home_dir: options.HomeDir = None,
) -> None:
    """Write static pages to publish: the standings, a page for each bot, and replays.

    They hold no seed of the tournament, no roster id, and nothing that a bot wrote. Writing into
    the same folder again replaces the site, and leaves any other files alone.

    \b
    Examples:
      raceway site cup.db --out public
      raceway site season --out public --adjust-luck --reveal
    """
    from raceway_cli.views.site.pages import Site

    require_results(results)
    home, fixed = Home(home_dir), None if anchor is None else Anchor.parse(anchor)
    check_target(out, SITE, [*results, home.path])
    standings = leaderboard.rate_files(
        results, home, workers, adjust_luck, fixed, exclude or (), combine, reveal
    )
    for warning in standings.warnings:
        note(warning)
    leaderboard.warn_of_guessable_seed(standings)
    pages = Site(standings, games)
    with StderrProgress() as progress:
        size = fill("site", out, pages.files(home.cache, progress), home.drafts)
    note(
        f"Wrote {out / 'index.html'}, with {counted(len(pages.bot_files), 'bot')} and "
        f"{len(pages.games):,} of {counted(standings.leaderboard.games, 'game')}, "
        f"in {size / 1e6:.1f} MB."
    )


def require_results(paths: Sequence[Path]) -> None:
    for path in paths:
        if not path.is_dir() and not is_database(path):
            raise BadInput(f"{path}: not a results file; `raceway tournament --out` writes those")
