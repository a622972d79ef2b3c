"""A tournament's results as a page to publish. It has no script."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from raceway_cli.ratings.leaderboard import Leaderboard, Meeting, Standing
from raceway_cli.reports.ladder import Rung
from raceway_cli.reports.standings import Provenance, Standings
from raceway_cli.views import bracket as words
from raceway_cli.views import leaderboard_figures as figures
from raceway_cli.views.drawing.palette import channels, ink_on
from raceway_cli.views.pages.document import render
from raceway_cli.views.pages.provenance import setup_section

ASSETS = "leaderboard.css", "bracket.css"
_LARGEST_MAP = 100  # bots; the map grows with their square
# Blue and orange stay apart for color-blind readers.
_AHEAD, _EVEN, _BEHIND = "#1f5fc4", "#f1f1ee", "#d9620f"


def leaderboard_page(standings: Standings, *, show_seed: bool) -> str:
    """The whole HTML file. Without `show_seed` it holds no tournament's seed."""
    return render(
        "leaderboard.html",
        title=title_of(standings),
        assets=ASSETS,
        addresses={},
        deciding_pages={},
        private=show_seed,
        **leaderboard_context(standings, show_seed=show_seed),
    )


def title_of(standings: Standings) -> str:
    return figures.title(standings) or ("Knockout" if standings.bracket else "Leaderboard")


def leaderboard_context(standings: Standings, *, show_seed: bool) -> dict[str, Any]:
    """What leaderboard.html needs, besides the `addresses` and `deciding_pages` of a site."""
    board = standings.leaderboard
    origin = next((row.elo for row in board.standings if row.bot == board.anchor), 0)
    return {
        "standings": standings,
        "board": board,
        "figures": figures,
        "words": words,
        "scale": EloScale(board.standings, origin),
        "largest_map": _LARGEST_MAP,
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


@dataclass(frozen=True)
class HeatCell:
    """`share` is a whole percentage, and `record` the wins and the losses."""

    share: str
    record: str
    paint: str
    ink: str


def heat_map(board: Leaderboard) -> list[list[HeatCell | None]]:
    """A row and a column for each bot, in the order of the standings. None if they never met."""
    shares = map(figures.share_against, board.head_to_head)
    # The colors use their whole range, but not on differences too small to matter.
    reach = max([0.1, *(abs(share - 0.5) for share in shares if share is not None)])
    return [
        [_cell(meeting, reach) if meeting else None for meeting in row]
        for row in figures.meetings(board)
    ]


def record_of(meeting: Meeting) -> str:
    """The wins and the losses, such as 12-7.5."""
    return f"{words.wins_text(meeting.wins)}\N{EN DASH}{words.wins_text(meeting.losses)}"


def _cell(meeting: Meeting, reach: float) -> HeatCell:
    share = figures.share_against(meeting)
    lead = 0 if share is None else share - 0.5
    depth = abs(lead) / reach
    ends = zip(channels(_EVEN), channels(_AHEAD if lead > 0 else _BEHIND), strict=True)
    paint = "#" + bytes(round(even + (full - even) * depth) for even, full in ends).hex()
    text = "\N{EN DASH}" if share is None else f"{100 * share:.0f}"
    return HeatCell(text, record_of(meeting), paint, ink_on(paint))


class EloScale:
    """From Elo to a share of the plot's width. The plot always includes `origin`."""

    def __init__(self, standings: Sequence[Standing | Rung], origin: float) -> None:
        # One bot that lost everything would squeeze all the others into a corner.
        measured = [row for row in standings if not row.sweep]
        standings = measured if len(measured) > 1 else standings
        low = min([origin - 1, *(row.elo - (row.error or 0) for row in standings)])
        high = max([origin + 1, *(row.elo + (row.error or 0) for row in standings)])
        self._low, self._span = low - 0.07 * (high - low), 1.14 * (high - low)
        power = 10 ** math.floor(math.log10(self._span / 2))
        step = next(power * n for n in (1, 2, 5, 10) if self._span / (power * n) <= 6)
        self.ticks = [n * step for n in range(math.ceil(low / step), math.floor(high / step) + 1)]

    def place(self, elo: float) -> float:
        """From 0 at the left edge to 1 at the right."""
        return min(max((elo - self._low) / self._span, 0), 1)

    def grid(self) -> str:
        """A line at each tick, as a CSS background."""
        lines = []
        for tick in self.ticks:
            paint, left = "var(--rule)" if tick else "var(--zero)", f"{self.place(tick):.2%}"
            lines.append(f"linear-gradient({paint} 0 0) {left}/1px 100% no-repeat")
        return ",".join(lines)

    def arrow(self, elo: float) -> str:
        """An arrow for a rating beyond the scale, and otherwise nothing."""
        return {0.0: "←", 1.0: "→"}.get(self.place(elo), "")
