"""Taking luck out of a tournament's win shares.

A deal's b is fitted on other deals only, which is what keeps the ratings unbiased: a hash of its
seed puts each deal in a fold, and each fold is adjusted by a fit to the rest (cross-fitting).
The fit is to each bot's sums over a deal, since swapping seats has already cancelled the rest.

A *chair* is one bot's place at one table. Few chairs have the deals to fit a b of their own, so
b is first pooled over all those with like odds, starting from 1, or from 0 if they are lopsided. A
chair then departs from its pool as far as its own deals justify. Pooling by odds keeps the
lopsided tables from spoiling the even ones.
"""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

import numpy as np

from raceway_cli.ratings.arrays import Floats, Hashes, Ints, scramble, sum_by
from raceway_cli.ratings.bradley_terry import GHOST
from raceway_cli.ratings.deals import Batch, Deals
from raceway_cli.ratings.luck_weight import LOPSIDED, Regression

FOLDS = 10
POOL_EDGES = 1 / LOPSIDED, 1 / 3, 3, LOPSIDED  # odds against an average opponent
POOL_PRIORS = np.array([0.0, 1.0, 1.0, 1.0, 0.0])
MIN_UPSETS = 40  # in a lopsided pool, a slope fitted to fewer does more harm than good
ODDS_PASSES = 6  # the odds only choose a pool, so rough ones do


class Chairs(NamedTuple):
    """By chair: its bot, its table, and the number of bots there."""

    bot: Ints
    table: Ints
    players: Ints


class Sums(NamedTuple):
    """By entry (one bot in one deal): its chair, and its totals over the deal."""

    chair: Ints
    games: Floats
    share: Floats
    luck: Floats

    def only(self, entries: Ints) -> "Sums":
        return Sums(
            self.chair[entries], self.games[entries], self.share[entries], self.luck[entries]
        )


class AdjustedShares:
    """Iterate for each batch of the deals with its `share - b * luck`, by seat."""

    def __init__(self, deals: Deals) -> None:
        self._deals = deals
        self._weights = _cross_fit(deals) if deals.games else np.zeros(0)

    def __iter__(self) -> Iterator[tuple[Batch, Floats]]:
        weights = self._weights
        for batch in self._deals:
            yield batch, batch.share - weights[batch.entries.of_seat] * batch.luck
            weights = weights[len(batch.entries.bot) :]


def _cross_fit(deals: Deals) -> Floats:
    """The b of every entry, in the order of the batches."""
    chairs, sums, folds = _gather(deals)
    weights = np.empty(len(folds))
    for fold in range(FOLDS):
        inside = folds == fold
        weights[inside] = _fit(chairs, sums.only(np.flatnonzero(~inside)))[sums.chair[inside]]
    return weights


def _gather(deals: Deals) -> tuple[Chairs, Sums, Ints]:
    """The chairs, and every entry's sums and fold."""
    table_hash, bot, fold, games, share, luck = map(
        np.concatenate, zip(*map(_entry_columns, deals), strict=True)
    )
    table = np.unique(table_hash, return_inverse=True)[1]
    keys, chair = np.unique(table * len(deals.names) + bot, return_inverse=True)
    table, bot = np.divmod(keys, len(deals.names))
    return Chairs(bot, table, np.bincount(table)[table]), Sums(chair, games, share, luck), fold


def _entry_columns(batch: Batch) -> tuple[Hashes, Ints, Ints, Floats, Floats, Floats]:
    entries = batch.entries
    tables = np.zeros(entries.deal[-1] + 1, np.uint64)
    np.add.at(tables, entries.deal, scramble(entries.bot))  # a hash of the set of bots
    fold = np.empty(len(entries.bot), np.intp)
    fold[entries.of_seat] = batch.seed_hash % np.uint64(FOLDS)
    games = entries.total(np.ones(len(batch.bot)))
    share, luck = entries.total(batch.share), entries.total(batch.luck)
    return tables[entries.deal], entries.bot, fold, games, share, luck


def _fit(chairs: Chairs, sums: Sums) -> Floats:
    """The b of every chair, from these entries alone."""
    expected = _expected_shares(chairs, sums)
    odds = expected * (chairs.players - 1) / np.maximum(1 - expected, 1e-9)
    pool = np.digitize(odds, POOL_EDGES)
    surplus = sums.share - sums.games * expected[sums.chair]
    pooled = _regress(pool[sums.chair], len(POOL_PRIORS), sums.luck, surplus).weight(POOL_PRIORS)
    weights = _regress(sums.chair, len(pool), sums.luck, surplus).weight(pooled[pool])

    games, won = (sum_by(pool[sums.chair], x, len(POOL_PRIORS)) for x in (sums.games, sums.share))
    too_few_upsets = (POOL_PRIORS == 0) & (np.minimum(won, games - won) < MIN_UPSETS)
    return np.where(too_few_upsets[pool], 0.0, weights)


def _expected_shares(chairs: Chairs, sums: Sums) -> Floats:
    """Each chair's rough chance to win a game, by a few passes of Zermelo's iteration."""
    games = sum_by(sums.chair, sums.games, len(chairs.bot))
    won = sum_by(chairs.bot, sum_by(sums.chair, sums.share, len(chairs.bot)))
    strength = np.ones(len(chairs.bot))
    expected: Floats = strength / chairs.players
    for _ in range(ODDS_PASSES):
        strength *= ((won + GHOST) / (sum_by(chairs.bot, games * expected) + GHOST))[chairs.bot]
        expected = strength / sum_by(chairs.table, strength)[chairs.table]
    return expected


def _regress(labels: Ints, size: int, x: Floats, y: Floats) -> Regression[Floats]:
    total = partial(sum_by, labels, size=size)
    deals = total(np.ones(len(x)))
    return Regression(deals, total(x), total(y), total(x * x), total(x * y), total(y * y))
