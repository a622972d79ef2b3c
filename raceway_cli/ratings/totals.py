"""Everything about a set of games that is a plain sum."""

import numpy as np

from raceway_cli.ratings.arrays import Floats, Ints, add_at, sum_by
from raceway_cli.ratings.deals import Batch
from raceway_cli.ratings.leaderboard import rounded
from raceway_cli.ratings.seats import seats_of, seats_up_to
from raceway_cli.ratings.student import t_95


class Wins:
    """Sums of win shares: `by_bot[i]`, and `against[i, j]` over the games where j also sat."""

    def __init__(self, bots: int) -> None:
        self.by_bot = np.zeros(bots)
        self.against = np.zeros((bots, bots))

    def add(self, batch: Batch, shares: Floats) -> None:
        self.by_bot += sum_by(batch.bot, shares, len(self.by_bot))
        for left, right in batch.opponents():
            add_at(self.against, batch.bot[left], batch.bot[right], shares[left])
            add_at(self.against, batch.bot[right], batch.bot[left], shares[right])


class Totals:
    """The actual results, by bot, by pair and by seat."""

    def __init__(self, bots: int, seats: int) -> None:
        self.wins = Wins(bots)
        self.games = np.zeros(bots, np.intp)
        self.faults = np.zeros(bots, np.intp)
        self.places = np.zeros(bots)
        self.seat_games = np.zeros(seats, np.intp)
        self.seat_wins = np.zeros(seats)
        self.games_by_seat = np.zeros((bots, seats_up_to(seats)), np.intp)
        self._seat_squares = np.zeros((3, seats))  # over deals: w*w, w*n and n*n
        self._seat_deals = np.zeros(seats, np.intp)
        self._sat_before = np.zeros((bots, bots))

    def add(self, batch: Batch) -> None:
        bots, seats = len(self.games), len(self.seat_games)
        self.wins.add(batch, batch.share)
        self.games += np.bincount(batch.bot, minlength=bots)
        self.faults += np.bincount(batch.bot[batch.forfeit], minlength=bots)
        self.places += sum_by(batch.bot, batch.place, bots)
        self.seat_games += np.bincount(batch.seat, minlength=seats)
        self.seat_wins += sum_by(batch.seat, batch.share, seats)
        by_seat = self.games_by_seat.reshape(-1)
        np.add.at(by_seat, batch.bot * seats_up_to(seats) + seats_of(batch), 1)
        cell, cells = batch.deal * seats + batch.seat, (batch.deal[-1] + 1) * seats
        wins = sum_by(cell, batch.share, cells).reshape(-1, seats)
        games = np.bincount(cell, minlength=cells).reshape(-1, seats)
        self._seat_squares += np.sum([wins * wins, wins * games, games * games], axis=1)
        self._seat_deals += np.count_nonzero(games, axis=0)
        for left, right in batch.opponents():
            add_at(self._sat_before, batch.bot[left], batch.bot[right], 1.0)

    def seat_errors(self) -> list[float | None]:
        """Half the 95% interval of each seat's win share, clustered by deal."""
        share = self.seat_wins / self.seat_games
        ww, wn, nn = self._seat_squares
        spreads = ww - 2 * share * wn + share**2 * nn
        return [
            rounded(t_95(int(deals) - 1) * (spread * deals / (deals - 1)) ** 0.5 / games)
            if deals > 1 and spread > 1e-6
            else None
            for spread, deals, games in zip(spreads, self._seat_deals, self.seat_games, strict=True)
        ]

    def meetings(self) -> Ints:
        """For each pair of bots, the games in which both sat."""
        return (self._sat_before + self._sat_before.T).astype(np.intp)
