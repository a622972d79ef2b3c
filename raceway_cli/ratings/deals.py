"""A ledger's games, sorted into deals and read a batch at a time."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from raceway_cli.ratings.arrays import (
    Flags,
    Floats,
    Hashes,
    Ints,
    pairs_within,
    scramble,
    sum_by,
)
from raceway_cli.ratings.ledger import Ledger, Page

BATCH_GAMES = 4096  # few enough that a batch's arrays stay in the processor's cache


class Entries(NamedTuple):
    """An entry is one bot's part in one deal. They are sorted by deal."""

    deal: Ints
    bot: Ints
    of_seat: Ints  # for each seat of the batch, the entry it belongs to

    @classmethod
    def of(cls, deal: Ints, bot: Ints) -> "Entries":
        keys, of_seat = np.unique(deal << 16 | bot, return_inverse=True)
        return cls(keys >> 16, keys & 0xFFFF, of_seat)

    def total(self, by_seat: Floats) -> Floats:
        """A figure summed over each entry's seats."""
        return sum_by(self.of_seat, by_seat)


@dataclass(frozen=True)
class Batch:
    """Some whole deals. Each array has an item for every seat of every game."""

    deal: Ints  # deals and games are numbered from 0 within the batch
    game: Ints
    seat: Ints
    bot: Ints
    place: Floats
    forfeit: Flags
    share: Floats
    luck: Floats
    seed_hash: Hashes

    def opponents(self) -> Iterator[tuple[Ints, Ints]]:
        """Every pair of seats at which different bots sat in one game, once, in lots."""
        for left, right in pairs_within(self.game):
            differ = self.bot[left] != self.bot[right]
            yield (left, right) if differ.all() else (left[differ], right[differ])

    @cached_property
    def entries(self) -> Entries:
        return Entries.of(self.deal, self.bot)


class Deals:
    """A view of a ledger, which cannot grow while the view is held. Iterate for its batches."""

    def __init__(self, ledger: Ledger) -> None:
        # Bots are numbered by name, so that not even rounding depends on who came first.
        self.names = sorted(ledger.numbers)
        self._renumbered = np.argsort([ledger.numbers[name] for name in self.names])
        self._ledger = ledger
        self.games = self.count = self.most_seats = 0
        for page in map(self._sorted, ledger.pages()):
            self.games += page.games
            self.count += page.count
            self.most_seats = max(self.most_seats, page.most_seats)
        self._last_page = page  # often the only one, and then worth sorting only once

    def __iter__(self) -> Iterator[Batch]:
        for page in self._ledger.pages():
            yield from self._last_page if page is self._last_page.page else self._sorted(page)

    def _sorted(self, page: Page) -> "_SortedPage":
        return _SortedPage(page, self._renumbered)


class _SortedPage:
    def __init__(self, page: Page, renumbered: Ints) -> None:
        self.page = page
        self._renumbered = renumbered
        self._sizes = np.frombuffer(page.sizes, np.uint8)
        self._hashes = np.frombuffer(page.hashes, "<u8")
        self._bots = np.frombuffer(page.bots, np.uint16)
        self._ranks = np.frombuffer(page.ranks, np.float32)
        self._luck = np.frombuffer(page.luck, np.float32)
        self._forfeits = np.zeros(len(self._bots), np.bool_)
        self._forfeits[np.frombuffer(page.forfeits, np.int64)] = True
        self._first_seats = np.cumsum(self._sizes, dtype=np.intp) - self._sizes

        deal = self._hashes.copy()
        unseeded = ~np.frombuffer(page.seeded, np.bool_)
        deal[unseeded] = scramble(np.flatnonzero(unseeded))
        self._order = np.argsort(deal)
        deal = deal[self._order]
        self._opens_deal = np.ones(len(deal), np.bool_)
        self._opens_deal[1:] = deal[1:] != deal[:-1]

        self.games = len(self._order)
        self.count = int(self._opens_deal.sum())
        self.most_seats = int(self._sizes.max(initial=0))

    def __iter__(self) -> Iterator[Batch]:
        bounds = np.append(np.flatnonzero(self._opens_deal), self.games)
        cuts = np.unique(bounds[np.searchsorted(bounds, np.arange(0, self.games, BATCH_GAMES))])
        for start, stop in pairwise([*cuts[cuts < self.games], self.games]):
            yield self._batch(self._order[start:stop], np.cumsum(self._opens_deal[start:stop]) - 1)

    def _batch(self, games: Ints, deal: Ints) -> Batch:
        sizes = self._sizes[games].astype(np.intp)
        starts = np.cumsum(sizes) - sizes
        game = np.repeat(np.arange(len(games)), sizes)
        seat = np.arange(len(game)) - starts[game]
        source = self._first_seats[games][game] + seat

        place = self._ranks[source].astype(np.float64)
        forfeit = self._forfeits[source]
        luck = np.zeros(len(game))
        known = source < len(self._luck)
        luck[known] = self._luck[source[known]]

        # The rule of `win_shares`, for many games at once.
        best = np.minimum.reduceat(np.where(forfeit, np.inf, place), starts)
        won = ((place == best[game]) & ~forfeit).astype(np.float64)
        share = won / np.maximum(sum_by(game, won), 1)[game]

        bot = self._renumbered[self._bots[source]]
        seed_hash = self._hashes[games][game]
        return Batch(deal[game], game, seat, bot, place, forfeit, share, luck, seed_hash)
