"""A tournament's results as a page to publish. It has no script."""

from functools import partial
from typing import Any

from raceway_cli.results.standings import Provenance, Standings
from raceway_cli.views import leaderboard_figures as figures
from raceway_cli.views.pages.document import render
from raceway_cli.views.pages.elo_scale import EloScale
from raceway_cli.views.pages.head_to_head import heat_map
from raceway_cli.views.pages.provenance import setup_section

ASSETS = ("leaderboard.css",)


def leaderboard_page(standings: Standings, *, show_seed: bool) -> str:
    """The whole HTML file. Without `show_seed` it holds no tournament's seed."""
    return render(
        "leaderboard.html",
        title=title_of(standings),
        assets=ASSETS,
        addresses={},
        private=show_seed,
        **leaderboard_context(standings, show_seed=show_seed),
    )


def title_of(standings: Standings) -> str:
    return figures.title(standings) or "Leaderboard"


def leaderboard_context(standings: Standings, *, show_seed: bool) -> dict[str, Any]:
    """What leaderboard.html needs, besides the `addresses` of the bots' pages."""
    board = standings.leaderboard
    origin = next((row.elo for row in board.standings if row.bot == board.anchor), 0)
    return {
        "standings": standings,
        "board": board,
        "figures": figures,
        "scale": EloScale(board.standings, origin),
        "heat_map": partial(heat_map, board),
        "fault_kinds": sorted({kind for counts in standings.faults.values() for kind in counts}),
        "times": figures.bot_times(standings),
        "setups": [
            setup_section(source, race, show_seed=show_seed) for source, race in _sources(standings)
        ],
    }


def _sources(standings: Standings) -> list[tuple[Provenance, str]]:
    """Each results file's set-up, with the name of its race if the ranking combines races."""
    if not standings.races:
        return [(source, "") for source in standings.sources]
    return [(source, race.name) for race in standings.races for source in race.standings.sources]
