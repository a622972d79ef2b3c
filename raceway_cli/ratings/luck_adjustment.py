"""Taking luck out of a tournament's win shares.

A deal's b is fitted on other deals only, which is what keeps the ratings unbiased: a hash of its
seed puts each deal in a fold, and each fold is adjusted by a fit to the rest (cross-fitting).
The fit is to each bot's sums over a deal, since swapping seats has already cancelled the rest.

A *stratum* is one bot at one table. Few strata have the deals to fit a b of their own, so
b is first pooled over all those with like odds, starting from 1, or from 0 if they are lopsided. A
stratum then departs from its pool as far as its own deals justify. Pooling by odds keeps the
lopsided tables from spoiling the even ones.

Only sums by stratum and fold are kept. Where the tables are too many even for that, they are kept
for a sample, chosen by each table's hash, and the other strata take their pool's b.
"""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

import numpy as np

from raceway_cli.ratings.arrays import Floats, Hashes, Ints, scramble, sum_by
from raceway_cli.ratings.deals import Batch, Deals
from raceway_cli.ratings.luck_weight import LOPSIDED, Regression

FOLDS = 10
POOL_EDGES = 1 / LOPSIDED, 1 / 3, 3, LOPSIDED  # odds against an average opponent
POOL_PRIORS = np.array([0.0, 1.0, 1.0, 1.0, 0.0])
MIN_UPSETS = 40  # in a lopsided pool, a slope fitted to fewer does more harm than good
SPARE_WINS = 0.5  # added to each bot's, so that a sweep has finite odds
ODDS_PASSES = 6  # the odds only choose a pool, so rough ones do
MAX_CELLS = 50_000
_GAMES, _SHARE, _LUCK = 1, 2, 3  # their places among the moments


class Cells(NamedTuple):
    """A cell is one stratum in one fold. `table` is a hash of its set of bots.

    `moments` sums, over its deals, the products of two of: 1, and the games, share and luck there.
    """

    table: Hashes
    bot: Ints
    fold: Ints
    moments: Floats

    def only(self, cells: Ints) -> "Cells":
        return Cells(self.table[cells], self.bot[cells], self.fold[cells], self.moments[cells])

    @property
    def stratum(self) -> Hashes:
        """A hash of the table and the bot."""
        return self.table + self.bot.astype(np.uint64) * np.uint64(FOLDS)


class Strata(NamedTuple):
    """By stratum: its bot, its table, and the number of bots there."""

    bot: Ints
    table: Ints
    players: Ints


class FoldFit(NamedTuple):
    """What adjusts one fold: each bot's rough strength, and the b by pool and by stratum."""

    strength: Floats
    by_pool: Floats
    by_stratum: Floats


class AdjustedShares:
    """Iterate for each batch of the deals with its `share - b * luck`, by seat."""

    def __init__(self, deals: Deals) -> None:
        self._deals = deals
        cells = _gather(deals)
        self._strata, first, stratum = np.unique(
            cells.stratum, return_index=True, return_inverse=True
        )
        table = np.unique(cells.table[first], return_inverse=True)[1]
        strata = Strata(cells.bot[first], table, np.bincount(table)[table])
        fits = []
        for fold in range(FOLDS):
            others = cells.fold != fold
            moments = _sum_moments(stratum[others], cells.moments[others], len(first))
            fits.append(_fit(strata, moments, len(deals.names)))
        self._fits = FoldFit(*map(np.array, zip(*fits, strict=True)))

    def __iter__(self) -> Iterator[tuple[Batch, Floats]]:
        for batch in self._deals:
            yield batch, batch.share - self._weights(batch)[batch.entries.of_seat] * batch.luck

    def _weights(self, batch: Batch) -> Floats:
        """The b of each entry."""
        fits, cells, deal = self._fits, _cells_of(batch), batch.entries.deal
        strength = fits.strength[cells.fold, cells.bot]
        pool = _pool(strength / sum_by(deal, strength)[deal], np.bincount(deal)[deal])
        weights: Floats = fits.by_pool[cells.fold, pool]
        stratum = self._strata.searchsorted(cells.stratum)
        kept = np.flatnonzero(stratum < self._strata.searchsorted(cells.stratum, "right"))
        weights[kept] = fits.by_stratum[cells.fold[kept], stratum[kept]]
        return weights


def _gather(deals: Deals) -> Cells:
    """The cells of all tables, or of those whose hash is low enough for `MAX_CELLS` to hold."""
    no_ints = np.zeros(0, np.intp)
    lots = [Cells(np.zeros(0, np.uint64), no_ints, no_ints, np.zeros((0, 4, 4)))]
    highest = 2**64 - 1
    for batch in deals:
        cells = _cells_of(batch)
        figures = [np.ones(len(batch.bot)), batch.share, batch.luck]
        totals = np.array([np.ones(len(cells.bot)), *map(batch.entries.total, figures)]).T
        cells = cells._replace(moments=totals[:, :, None] * totals[:, None])
        lots.append(_merged([cells], highest))
        if sum(len(lot.bot) for lot in lots) > 2 * MAX_CELLS:
            whole, highest = _within_limit(lots, highest)
            lots = [whole]
    return _within_limit(lots, highest)[0]


def _within_limit(lots: list[Cells], highest: int) -> tuple[Cells, int]:
    cells = _merged(lots, highest)
    while len(cells.bot) > MAX_CELLS:
        highest //= 2
        cells = _merged([cells], highest)
    return cells, highest


def _merged(lots: list[Cells], highest: int) -> Cells:
    """Each cell once, leaving out the tables whose hash is above `highest`."""
    cells = Cells(*map(np.concatenate, zip(*lots, strict=True)))
    cells = cells.only(np.flatnonzero(cells.table <= np.uint64(highest)))
    keys = cells.stratum + cells.fold.astype(np.uint64)
    _, first, number = np.unique(keys, return_index=True, return_inverse=True)
    return cells.only(first)._replace(moments=_sum_moments(number, cells.moments, len(first)))


def _sum_moments(labels: Ints, moments: Floats, size: int) -> Floats:
    slots = labels[:, None] * 16 + np.arange(16)
    return sum_by(slots.ravel(), moments.ravel(), 16 * size).reshape(size, 4, 4)


def _cells_of(batch: Batch) -> Cells:
    """The cell of each entry, without its moments."""
    entries = batch.entries
    tables = np.zeros(entries.deal[-1] + 1, np.uint64)
    np.add.at(tables, entries.deal, scramble(entries.bot))
    fold = np.empty(len(entries.bot), np.intp)
    fold[entries.of_seat] = batch.seed_hash % np.uint64(FOLDS)
    return Cells(tables[entries.deal], entries.bot, fold, np.zeros(0))


def _fit(strata: Strata, moments: Floats, bots: int) -> FoldFit:
    """Fit to these moments alone, which are by stratum."""
    deals, games, won, luck = moments[:, 0].T
    strength, expected = _strengths(strata, games, won, bots)
    pool = _pool(expected, strata.players)
    # The surplus of a deal is its share less what its games were expected to bring.
    surplus = moments[:, _SHARE] - expected[:, None] * moments[:, _GAMES]
    surplus_squared = surplus[:, _SHARE] - expected * surplus[:, _GAMES]
    sums = deals, luck, surplus[:, 0], moments[:, _LUCK, _LUCK], surplus[:, _LUCK], surplus_squared

    by_pool = partial(sum_by, pool, size=len(POOL_PRIORS))
    pooled = Regression(*map(by_pool, sums)).weight(POOL_PRIORS)
    weights = Regression(*sums).weight(pooled[pool])
    upsets = np.minimum(by_pool(won), by_pool(games - won))
    trusted = (POOL_PRIORS > 0) | (upsets >= MIN_UPSETS)
    return FoldFit(strength, pooled * trusted, weights * trusted[pool])


def _pool(expected: Floats, players: Ints) -> Ints:
    odds = expected * (players - 1) / np.maximum(1 - expected, 1e-9)
    return np.digitize(odds, POOL_EDGES)


def _strengths(strata: Strata, games: Floats, won: Floats, bots: int) -> tuple[Floats, Floats]:
    """Each bot's rough strength and each stratum's chance, by a few of Zermelo's iterations."""
    wins, strength = sum_by(strata.bot, won, bots), np.ones(bots)
    expected: Floats = 1 / strata.players
    for _ in range(ODDS_PASSES):
        due = sum_by(strata.bot, games * expected, bots)
        strength *= (wins + SPARE_WINS) / (due + SPARE_WINS)
        seated = strength[strata.bot]
        expected = seated / sum_by(strata.table, seated)[strata.table]
    return strength, expected
