from pathlib import Path
from typing import Annotated

from raceway_cli.cli import options
from raceway_cli.cli.leaderboard import MergingOptions, warn_of_guessable_seed
from raceway_cli.cli.parsing import number, option
from raceway_cli.cli.records import require_results
from raceway_cli.reporter import note
from raceway_cli.results.targets import check_target
from raceway_cli.running.unfinished import refuse_markings
from raceway_cli.system.machine import usable_cores
from raceway_cli.system.output_folder import fill
from raceway_cli.system.outputs import SITE
from raceway_cli.system.threads import load_numpy_on_one_thread
from raceway_cli.text import counted


def site(
    *,
    results: options.ResultsOrSeason,
    out: Annotated[Path, option("--out DIR", "The folder to publish.")],
    games: Annotated[int, number("--games N", "Games to choose for each bot.", 1, 1000)] = 6,
    merging: MergingOptions,
) -> None:
    """Write static pages to publish: the standings, a page for each bot, and replays.

    They hold no seed of the tournament, no roster id, and nothing that a bot wrote. Writing into
    the same folder again replaces the site, and leaves any other files alone. A knockout also
    gets its bracket, and a page for a projector.

    \b
    Examples:
      raceway site cup.db --out public
      raceway site season --out public --adjust-luck --reveal
    """
    load_numpy_on_one_thread()
    from raceway_cli.views.site.pages import Site
    from raceway_cli.views.site.projector import PROJECTOR_FILE

    require_results(results)
    refuse_markings(results)
    home = merging.rating.home
    check_target(out, SITE, [*results, home.path])
    standings = merging.standings(results)
    warn_of_guessable_seed(standings)
    pages = Site(standings, games)
    files = pages.files(home.cache, merging.rating.workers or usable_cores())
    size = fill("site", out, files, home.drafts)
    note(
        f"Wrote a site of {counted(len(standings.leaderboard.standings), 'ranked bot')} and "
        f"{len(pages.games):,} of {counted(standings.leaderboard.games, 'game')}, "
        f"in {size / 1e6:.1f} MB. Open {out / 'index.html'} in a browser."
    )
    if standings.bracket:
        note(f"For a projector, open {out / PROJECTOR_FILE}, which gives no result away.")
