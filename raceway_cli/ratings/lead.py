"""Estimating one bot's lead from its win shares, a deal at a time, with luck taken out."""

from collections.abc import Sequence
from math import inf, log, sqrt
from typing import NamedTuple

from raceway_cli.ratings.bradley_terry import ELO
from raceway_cli.ratings.leaderboard import ELO_DIGITS, rounded, rounded_error
from raceway_cli.ratings.luck_weight import LOPSIDED, Regression
from raceway_cli.ratings.student import t_95

LEAST_DEALS = 50
"""Before a run stops for its interval's width. A few deals that happen to be alike prove little."""
PRECISIONS = 0.1, 1000
"""The least and the most Elo to which a rating can be asked for."""
PRIOR_DEALS = 0.5  # level ones, which keep the estimate of a sweep finite


class Score(NamedTuple):
    """A bot's mean win share and mean luck at one table, over the seatings of a deal."""

    share: float
    luck: float = 0.0

    def relative_to(self, other: "Score", players: int) -> "Score":
        """The lead over a bot that had the same dice and opponents, added to an even share."""
        return Score(self.share - other.share + 1 / players, self.luck - other.luck)


def expected_share(elo: float, players: int) -> float:
    """The mean win share of a bot that is `elo` stronger than each of the others."""
    odds: float = 10 ** (elo / 400)
    return odds / (odds + players - 1)


class Lead:
    """How far a bot is ahead of an even share of the wins, in the deals added so far."""

    def __init__(self, players: int, adjust_luck: bool) -> None:
        self.deals = 0
        self._players = players
        self._adjust_luck = adjust_luck
        self._earlier = Regression(0.0, 0.0, 0.0, 0.0, 0.0, 0.0)
        self._shares = 0.0
        self._adjusted = self._squares = 0.0

    def add(self, scores: Sequence[Score]) -> list[float]:
        """Count a deal, given the score at each of its tables, and return the adjusted shares."""
        weight = self._luck_weight()
        share = sum(score.share for score in scores) / len(scores)
        luck = sum(score.luck for score in scores) / len(scores)
        self.deals += 1
        self._shares += share
        self._adjusted += share - weight * luck
        self._squares += (share - weight * luck) ** 2
        self._fit(share, luck, games=self._players * len(scores))
        return [score.share - weight * score.luck for score in scores]

    @property
    def share(self) -> float:
        """The mean win share as played; before any deal, an equal bot's."""
        return rounded(self._shares / self.deals if self.deals else 1 / self._players)

    @property
    def adjusted_share(self) -> float | None:
        """The mean win share with luck taken out, or None if luck stays in."""
        if not self._adjust_luck:
            return None
        return rounded(min(max(self.mean, 0), 1))

    @property
    def mean(self) -> float:
        """The mean of the adjusted shares, which chance may put a little outside 0 to 1."""
        return self._adjusted / self.deals if self.deals else 1 / self._players

    @property
    def mean_error(self) -> float | None:
        """Half the 95% interval of `mean`, or None before the second deal."""
        return t_95(self.deals - 1) * sqrt(self.variance / self.deals) if self.deals > 1 else None

    @property
    def variance(self) -> float:
        """Of one deal's adjusted share."""
        deals = max(self.deals, 2)
        spread = max(self._squares - self._adjusted**2 / deals, 0) * deals / (deals - 1)
        spread += (PRIOR_DEALS / self._players) ** 2  # level deals, or a sweep, still leave doubt
        return spread / deals

    @property
    def information(self) -> float:
        """How fast the mean share grows with the bot's strength."""
        mean = self._inner_mean()
        return mean * (1 - mean)

    @property
    def elo(self) -> float:
        """How much stronger the bot seems. Stopping at a verdict exaggerates it a little."""
        return rounded(ELO * log(self._odds(self._inner_mean())), ELO_DIGITS)

    @property
    def error(self) -> float | None:
        """Half the 95% interval of `elo`, or None before the second deal."""
        error, mean = self.mean_error, self._inner_mean()
        return None if error is None else rounded_error(error * ELO / (mean * (1 - mean)))

    @property
    def interval(self) -> tuple[float | None, float | None]:
        """The ends of the share's 95% interval in Elo, or None for an end that is still open.

        In a rout of a few deals these tell much more than `error`, which is alike on both sides."""
        error, mean = self.mean_error, self._inner_mean()
        if error is None:
            return None, None
        low, high = (
            rounded(ELO * log(self._odds(share)), ELO_DIGITS) if 0 < share < 1 else None
            for share in (mean - error, mean + error)
        )
        return low, high

    def is_known_to(self, precision: float) -> bool:
        """Whether the lead is known to within so many Elo."""
        return self.deals >= LEAST_DEALS and (self.error or inf) <= precision

    def _inner_mean(self) -> float:
        """The mean of the adjusted shares, with half a level deal that keeps it off 0 and 1."""
        total = min(max(self._adjusted, 0), self.deals)
        return (total + PRIOR_DEALS / self._players) / (self.deals + PRIOR_DEALS)

    def _odds(self, share: float) -> float:
        """The odds against one of the others, of a bot with this share."""
        return share * (self._players - 1) / (1 - share)

    def _luck_weight(self) -> float:
        """The b of `share - b * luck`, from earlier deals alone, so that it adds no bias."""
        if not self._adjust_luck:
            return 0.0
        odds = self._odds(self._inner_mean())
        return self._earlier.weight(1.0 if 1 / LOPSIDED < odds < LOPSIDED else 0.0)

    def _fit(self, share: float, luck: float, games: int) -> None:
        x, y, sums = luck * games, share * games, self._earlier  # it expects a deal's totals
        sums.deals += 1
        sums.x += x
        sums.y += y
        sums.xx += x * x
        sums.xy += x * y
        sums.yy += y * y
