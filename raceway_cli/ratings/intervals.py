"""95% intervals for ratings. Games that share dice are not independent, but deals are."""

from collections.abc import Iterable
from math import sqrt

import numpy as np

from raceway_cli.ratings.arrays import Flags, Floats, Ints, add_at, pairs_within, sum_by
from raceway_cli.ratings.bradley_terry import Fit, logistic
from raceway_cli.ratings.deals import Batch, Entries
from raceway_cli.ratings.rank_ranges import level_of_each_gap
from raceway_cli.ratings.student import t_95, t_within

SLIGHT_SPREAD = 0.02  # spreads smaller than this are too slight to compare
VAGUE_VARIANCE = 2  # times that of the best-known bot in the group
VAGUE_WIDENING = 1.5  # of the other bots' intervals, from which it is worth a note
BLUR_UNEXPLAINED = 0.2  # by the bots that the note names


class Scores:
    """How the deals' scores vary: s_g[i] = sum_j (W_g[i][j] - N_g[i][j] p_ij).

    `spread` is G/(G-1) sum_g (s_g - mean s)(s_g - mean s)', over the G `deals` that compare
    anybody. `deals_of` counts those by bot. In a fit with seats, each seat is scored as a bot is.
    """

    def __init__(self, fit: Fit, batches: Iterable[tuple[Batch, Floats]]) -> None:
        """Each batch comes with the win shares to score, by seat."""
        bots = len(fit.strengths)
        sums, squares, products = np.zeros(bots), np.zeros(bots), np.zeros((bots, bots))
        self.deals = 0
        self.deals_of = np.zeros(bots, np.intp)
        for batch, shares in batches:
            terms = fit.terms(batch)
            strengths = np.sum([fit.strengths[term] for term in terms], axis=0)
            by_seat, compared = np.tile(_seat_scores(batch, shares, strengths), len(terms))
            entries = Entries.of(np.tile(batch.deal, len(terms)), np.concatenate(terms))
            counted = entries.total(compared) > 0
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
    """Half-widths in Elo, clustered by deal. A bot needs two deals and an opponent to have one."""

    def __init__(self, fit: Fit, actual: Scores, adjusted: Scores | None = None) -> None:
        """Give `adjusted` if `fit` is of win shares with luck taken out."""
        scores = adjusted or actual
        before, after = (each.spread.diagonal() + SLIGHT_SPREAD for each in (actual, scores))
        self._covariance = fit.covariance(scores.spread, luck_left=np.minimum(after / before, 1))
        self._groups = fit.groups
        self._deals = scores.deals_of[: len(fit.groups)]
        self._measured = (self._deals >= 2) & (np.bincount(fit.groups)[fit.groups] >= 2)
        self._t = t_95(max(scores.deals - 1, 1))

    def of_rating(self, bot: int) -> float | None:
        """t sqrt(V_ii)"""
        return self._half_width(self._covariance[bot, bot], bot)

    def of_difference(self, bot: int, other: int) -> float | None:
        """t sqrt(V_ii + V_jj - 2 V_ij), which is unknown between groups."""
        if self._groups[bot] != self._groups[other]:
            return None
        v = self._covariance
        return self._half_width(v[bot, bot] + v[other, other] - 2 * v[bot, other], bot, other)

    def of_leads_over(self, others: Ints) -> list[float | None]:
        """By bot, the half-width of its lead over the mean of some bots in its group."""
        v = self._covariance
        variances = v.diagonal() - 2 * v[:, others].mean(axis=1) + v[np.ix_(others, others)].mean()
        if not self._measured[others].any():
            return [None] * len(variances)
        return [self._half_width(variance, bot) for bot, variance in enumerate(variances)]

    def of_all_gaps(self, bots: Ints) -> Floats:
        """The margins for the rank ranges of these bots. That of an unknown gap is infinite.

        So far out in the tail, it matters that a bot with few deals has a poorly known spread. So
        a gap takes its degrees of freedom from the bot that has fewer."""
        level, v = level_of_each_gap(len(bots)), self._covariance[np.ix_(bots, bots)]
        t = np.array([t_within(level, max(deals - 1, 1)) for deals in self._deals[bots].tolist()])
        variances = np.maximum(v.diagonal()[:, None] + v.diagonal() - 2 * v, 0)
        groups, measured = self._groups[bots], self._measured[bots]
        is_known = (groups[:, None] == groups) & measured[:, None] & measured
        return np.where(is_known, np.maximum(t[:, None], t) * np.sqrt(variances), np.inf)

    def vague_bots(self) -> list[int]:
        """The bots whose ratings blur the mean, and so widen the others' intervals; worst first."""
        groups = np.unique(self._groups[self._measured])
        found = [bot for group in groups for bot in self._vague_among(self._groups == group)]
        variances = self._covariance.diagonal().round(4)  # noise must not order equals
        return sorted(found, key=lambda bot: -variances[bot])

    def _vague_among(self, is_member: Flags) -> list[int]:
        """The fewest bots that cause most of their group's blur, and any that are as vague."""
        variances = self._covariance.diagonal()
        members = np.flatnonzero(is_member)
        members = members[variances[members].argsort()]
        v, variances = self._covariance[np.ix_(members, members)], variances[members]
        known = np.count_nonzero(variances <= VAGUE_VARIANCE * variances[0])
        if np.count_nonzero(self._measured[members[:known]]) < 2:
            return []
        # blur[k]: the known bots' median variance about the mean of the k + 1 best known.
        sizes = np.arange(1, len(members) + 1)
        of_mean = v.cumsum(axis=0).cumsum(axis=1).diagonal() / sizes**2
        with_mean = v[:known].cumsum(axis=1) / sizes
        blur = np.median(variances[:known, None] - 2 * with_mean + of_mean, axis=0)
        least, whole = blur[known - 1], blur[-1]
        if whole <= VAGUE_WIDENING**2 * least:
            return []
        first = np.flatnonzero(blur <= least + BLUR_UNEXPLAINED * (whole - least))[-1] + 1
        is_vague = VAGUE_VARIANCE * variances > variances[first]
        return list(members[known:][is_vague[known:]].tolist())

    def _half_width(self, variance: float, *bots: int) -> float | None:
        if not all(self._measured[bot] for bot in bots):
            return None
        return self._t * sqrt(max(variance, 0))


def _seat_scores(batch: Batch, shares: Floats, strengths: Floats) -> tuple[Floats, Floats]:
    """Each seat's part of its deal's score, and 1 if it had any opponent."""
    scores = np.zeros(len(shares))
    compared = np.zeros(len(shares))
    for left, right in batch.opponents():
        won, lost = shares[left], shares[right]
        chance = logistic(strengths[left] - strengths[right])
        surplus = won - (won + lost) * chance
        scores[left] += surplus
        scores[right] -= surplus
        compared[left] = compared[right] = 1
    return scores, compared
