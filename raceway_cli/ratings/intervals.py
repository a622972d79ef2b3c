"""95% intervals for ratings. Games that share dice are not independent, but deals are."""

from collections.abc import Iterable
from math import sqrt

import numpy as np

from raceway_cli.ratings.arrays import Flags, Floats, add_at, pairs_within, sum_by
from raceway_cli.ratings.bradley_terry import Fit
from raceway_cli.ratings.deals import Batch
from raceway_cli.ratings.student import t_95

SLIGHT_SPREAD = 0.02  # spreads smaller than this are too slight to compare


class Scores:
    """How the deals' scores vary: s_g[i] = sum_j (W_g[i][j] - N_g[i][j] p_ij).

    `spread` is G/(G-1) sum_g (s_g - mean s)(s_g - mean s)', over the G `deals` that compare
    anybody. `deals_of` counts those by bot.
    """

    def __init__(self, fit: Fit, batches: Iterable[tuple[Batch, Floats]]) -> None:
        """Each batch comes with the win shares to score, by seat."""
        bots, chances = len(fit.strengths), fit.chances()
        sums, squares, products = np.zeros(bots), np.zeros(bots), np.zeros((bots, bots))
        self.deals = 0
        self.deals_of = np.zeros(bots, np.intp)
        for batch, shares in batches:
            by_seat, compared = _seat_scores(batch, shares, chances)
            entries = batch.entries
            counted = entries.total(compared.astype(np.float64)) > 0
            deal, bot = entries.deal[counted], entries.bot[counted]
            score = entries.total(by_seat)[counted]  # a bot outside the deal scores 0

            self.deals += int(np.count_nonzero(np.bincount(deal)))
            self.deals_of += np.bincount(bot, minlength=bots)
            sums += sum_by(bot, score, bots)
            squares += sum_by(bot, score**2, bots)
            for left, right in pairs_within(deal):
                add_at(products, bot[left], bot[right], score[left] * score[right])

        deals = max(self.deals, 2)  # with fewer, no bot has an interval
        self.spread: Floats = products + products.T + np.diag(squares)
        self.spread -= np.outer(sums, sums) / deals
        self.spread *= deals / (deals - 1)


class Intervals:
    """Half-widths in Elo, clustered by deal. They are None for a bot with under two deals."""

    def __init__(self, fit: Fit, actual: Scores, adjusted: Scores | None = None) -> None:
        """Give `adjusted` if `fit` is of win shares with luck taken out."""
        scores = adjusted or actual
        before, after = (each.spread.diagonal() + SLIGHT_SPREAD for each in (actual, scores))
        self._covariance = fit.covariance(scores.spread, luck_left=np.minimum(after / before, 1))
        self._deals_of = scores.deals_of
        self._t = t_95(max(scores.deals - 1, 1))

    def of_rating(self, bot: int) -> float | None:
        """t sqrt(V_ii)"""
        return self._half_width(self._covariance[bot, bot], bot)

    def of_difference(self, bot: int, other: int) -> float | None:
        """t sqrt(V_ii + V_jj - 2 V_ij)"""
        v = self._covariance
        return self._half_width(v[bot, bot] + v[other, other] - 2 * v[bot, other], bot, other)

    def _half_width(self, variance: float, *bots: int) -> float | None:
        if any(self._deals_of[bot] < 2 for bot in bots):
            return None
        return self._t * sqrt(max(variance, 0))


def _seat_scores(batch: Batch, shares: Floats, chances: Floats) -> tuple[Floats, Flags]:
    """Each seat's part of its deal's score, and whether it had any opponent."""
    scores = np.zeros(len(shares))
    compared = np.zeros(len(shares), np.bool_)
    for left, right in batch.opponents():
        won, lost = shares[left], shares[right]
        chance = chances.take(batch.bot[left] * len(chances) + batch.bot[right])
        surplus = won - (won + lost) * chance
        scores[left] += surplus
        scores[right] -= surplus
        compared[left] = compared[right] = True
    return scores, compared
