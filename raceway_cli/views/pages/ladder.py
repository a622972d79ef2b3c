"""A ladder as a page, with a chart of Elo by version. It has no script."""

from collections.abc import Callable, Mapping

from raceway_cli.reports.ladder import Ladder, Rung
from raceway_cli.views.pages.document import render
from raceway_cli.views.pages.leaderboard import ASSETS, EloScale

_LABEL_HEIGHT = 0.06  # of the chart's
_MOST_NUMBERS = 12


def ladder_page(
    ladder: Ladder, columns: Mapping[str, Callable[[Rung], str]], notes: list[str]
) -> str:
    versions = ladder.versions
    builtins = [rung for rung in ladder.standings if not rung.version]
    # A built-in that is far below every version would squeeze them all into a corner.
    lowest = min((rung.elo for rung in versions), default=0)
    scale = EloScale([*versions, *(rung for rung in builtins if rung.elo >= lowest)], origin=0)
    return render(
        "ladder.html",
        title=f"The ladder of {ladder.bot}",
        assets=(*ASSETS, "ladder.css"),
        ladder=ladder,
        versions=versions,
        levels=_levels([rung for rung in builtins if not scale.arrow(rung.elo)], scale),
        scale=scale,
        number_every=len(versions) // _MOST_NUMBERS + 1,
        columns=columns,
        notes=notes,
    )


def _levels(builtins: list[Rung], scale: EloScale) -> list[tuple[Rung, float]]:
    """Each built-in, the best first, with a height for its name that is clear of the one above."""
    levels: list[tuple[Rung, float]] = []
    for rung in builtins:
        room = levels[-1][1] - _LABEL_HEIGHT if levels else 1
        levels.append((rung, min(scale.place(rung.elo), room)))
    return levels
