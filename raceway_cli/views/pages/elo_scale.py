"""The one scale on which a page draws every rating and its interval."""

import math
from collections.abc import Sequence

from raceway_cli.ratings.leaderboard import Standing


class EloScale:
    """From Elo to a share of the plot's width. The plot always includes `origin`."""

    def __init__(self, standings: Sequence[Standing], origin: float) -> None:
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

    def arrow(self, elo: float) -> str:
        """An arrow for a rating beyond the scale, and otherwise nothing."""
        return {0.0: "←", 1.0: "→"}.get(self.place(elo), "")
