"""Ratings that allow for the seats' advantage, where bots have not had the seats equally.

Each seat of each size of table has a strength of its own, which adds to that of the bot in it: the
order effect of Davidson and Beaver (1977). Seats and bots are fitted together, so a bot's interval
also covers the doubt about the seats. A pair is here two bots in two seats.

Bots that never changed seats cannot be told from their seats. That part of the seats' advantage is
taken to be nothing, and the fit is `confounded`.
"""

from collections.abc import Iterable
from itertools import product

import numpy as np

from raceway_cli.ratings.arrays import Floats, Ints, add_at, sum_by
from raceway_cli.ratings.bradley_terry import Fit, mean_within
from raceway_cli.ratings.components import components
from raceway_cli.ratings.deals import Batch

_SIGNS = 1, -1, 1, -1  # of a pair's two bots and their two seats
_NO_INFORMATION = 1e-6


def seats_up_to(players: int) -> int:
    """How many seats there are, at tables of every size up to this."""
    return players * (players + 1) // 2


def seats_of(batch: Batch) -> Ints:
    """The number of each seat. Those of a table follow those of all smaller tables."""
    players = np.bincount(batch.game)[batch.game]
    return np.asarray(players * (players - 1) // 2 + batch.seat)


def are_equal(games_by_seat: Ints, most_players: int) -> bool:
    """Whether each bot, which has a row, has had all the seats of a table equally often."""
    tables = np.split(games_by_seat, [*map(seats_up_to, range(1, most_players))], axis=1)
    return all((games == games[:, :1]).all() for games in tables)


class SeatFit(Fit):
    """A fit whose `strengths` are the bots' and then the seats'."""

    def __init__(self, bots: int, most_players: int, games: Iterable[tuple[Batch, Floats]]) -> None:
        """Each batch of the `games` comes with the win shares to fit, by seat."""
        self._bots, size = bots, bots + seats_up_to(most_players)
        self._terms, self._wins, self._decided = self._pairs_in(games, size)
        self._i, self._j = self._terms[:2]
        met = np.zeros((bots, bots), np.bool_)
        met[self._i, self._j] = met[self._j, self._i] = True
        self.groups = components(met)
        self._means = np.zeros((size, size))
        self._means[:bots, :bots] = mean_within(self.groups)
        self.confounded = self._fix_unknown_seats()
        self.strengths = np.zeros(size)
        self._maximize()

    def terms(self, batch: Batch) -> list[Ints]:
        return [batch.bot, self._bots + seats_of(batch)]

    def elo(self) -> Floats:
        return super().elo()[: self._bots]

    def covariance(self, spread: Floats, luck_left: Floats) -> Floats:
        return super().covariance(spread, luck_left)[: self._bots, : self._bots]

    def _pairs_in(
        self, games: Iterable[tuple[Batch, Floats]], size: int
    ) -> tuple[tuple[Ints, ...], Floats, Floats]:
        """The four terms of each pair, the wins of its first bot, and those of both."""
        keys, won, lost = np.zeros(0, np.intp), np.zeros(0), np.zeros(0)
        lots: list[tuple[Ints, Floats, Floats]] = []
        for batch, shares in games:
            bot, seat = self.terms(batch)
            for left, right in batch.opponents():
                terms = bot[left], bot[right], seat[left], seat[right]
                lots.append((np.ravel_multi_index(terms, [size] * 4), shares[left], shares[right]))
            if sum(len(lot[0]) for lot in lots) > len(keys):
                keys, won, lost = _summed([(keys, won, lost), *lots])
                lots = []
        keys, won, lost = _summed([(keys, won, lost), *lots])
        # As in `Fit`, noise in the sums must not choose. With luck taken out, one may be negative.
        won, lost = won.round(7).clip(0), lost.round(7).clip(0)
        kept = won + lost > 0
        return np.unravel_index(keys[kept], [size] * 4), won[kept], (won + lost)[kept]

    def _fix_unknown_seats(self) -> bool:
        """Hold at 0 what the games cannot tell of the seats. Says whether bots' ratings bear it."""
        bots, seats = slice(self._bots), slice(self._bots, None)
        information = self._laplacian(np.ones(len(self._wins)))
        both = information[bots, seats]
        explained = both.T @ np.linalg.solve(
            information[bots, bots] + self._means[bots, bots], both
        )
        values, directions = np.linalg.eigh(information[seats, seats] - explained)
        unknown = directions[:, values < _NO_INFORMATION]
        self._means[seats, seats] = unknown @ unknown.T
        return bool(np.abs(both @ unknown).max(initial=0) > _NO_INFORMATION)

    def _gaps(self, strengths: Floats) -> Floats:
        return np.asarray(sum(sign * strengths[term] for sign, term in self._signed()))

    def _credited(self, by_pair: Floats) -> Floats:
        size = len(self._means)
        return np.asarray(sum(sign * sum_by(term, by_pair, size) for sign, term in self._signed()))

    def _variances_of_gaps(self, v: Floats) -> Floats:
        both = product(self._signed(), repeat=2)
        return np.asarray(sum(one * other * v[i, j] for (one, i), (other, j) in both))

    def _laplacian(self, by_pair: Floats) -> Floats:
        matrix = np.zeros_like(self._means)
        for (one, i), (other, j) in product(self._signed(), repeat=2):
            add_at(matrix, i, j, one * other * by_pair)
        return matrix

    def _signed(self) -> list[tuple[int, Ints]]:
        return list(zip(_SIGNS, self._terms, strict=True))


def _summed(lots: list[tuple[Ints, Floats, Floats]]) -> tuple[Ints, Floats, Floats]:
    """Each key once, with the sums of its two figures."""
    keys, won, lost = map(np.concatenate, zip(*lots, strict=True))
    distinct, number = np.unique(keys, return_inverse=True)
    return distinct, sum_by(number, won), sum_by(number, lost)
