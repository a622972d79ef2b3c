"""Who plays whom. Deals come one at a time, every table's first before any table's second."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from itertools import combinations, islice
from math import comb

from raceway_cli.results.deals import Absences, Deal, ScheduleName, Table, seatings
from raceway_cli.results.reader import Results


class Schedule:
    """The deals that a run is to have stored when it ends. A knockout has a `Bracket` instead.

    `away` has every bot that ever entered, with the deals that began without it. `results` holds
    the games of earlier runs."""

    def __init__(
        self,
        name: ScheduleName,
        bots: Sequence[str],
        players: int,
        deals: int,
        seed: str,
        away: Mapping[str, Absences],
        results: Results | None = None,
    ) -> None:
        self.name, self.players, self.deals = name, players, deals
        self._first, self._bots = bots[0], set(bots)
        self._seed, self._away, self._results = seed, away, results
        self._begun = min(results.last_deal(), deals) if results else 0

    def __iter__(self) -> Iterator[Deal]:
        for deal, tables in enumerate(self._passes(), 1):
            for table in tables:
                yield table, deal

    @cached_property
    def size(self) -> int:
        """How many deals there are."""
        bots, players = len(self._bots), self.players
        if self.name == "round-robin":
            return comb(bots, players) * self.deals
        if self.name == "gauntlet":
            return comb(bots - 1, players - 1) * self.deals
        # Once the last bot has come or gone, all passes are of one size.
        changes = (last or after for spans in self._away.values() for after, last in spans)
        uneven = min(max(changes, default=0), self.deals)
        early = sum(1 for tables in islice(self._passes(), uneven) for _ in tables)
        return early + (self.deals - uneven) * (bots // players)

    @property
    def games(self) -> int:
        return self.size * len(seatings(self.players))

    def count_stored(self) -> int:
        """How many of the schedule's games earlier runs have stored."""
        if self.name != "sample":
            tables = self._stored(1, self._begun)
            return sum(games for table, games in tables.items() if self._may_seat(table))
        games = 0
        for deal, scheduled in enumerate(islice(self._passes(), self._begun), 1):
            stored = self._stored(deal, deal)
            games += sum(stored.get(table, 0) for table in scheduled)
        return games

    def _passes(self) -> Iterator[Iterator[Table]]:
        """The tables that play deal 1, then those that play deal 2, and so on."""
        if self.name != "sample":
            return (self._all_tables() for _ in range(self.deals))
        from raceway_cli.running.sample import passes  # which loads numpy

        splits = passes(
            self._away, self._bots, self.players, self._seed, lambda deal: self._stored(deal, deal)
        )
        return map(iter, islice(splits, self.deals))

    def _all_tables(self) -> Iterator[Table]:
        if self.name == "round-robin":
            return combinations(sorted(self._bots), self.players)
        opponents = combinations(sorted(self._bots - {self._first}), self.players - 1)
        return (tuple(sorted([self._first, *others])) for others in opponents)

    def _may_seat(self, table: Table) -> bool:
        return self._bots.issuperset(table) and (self.name != "gauntlet" or self._first in table)

    def _stored(self, first: int, last: int) -> Mapping[Table, int]:
        if self._results is None or first > self._begun:
            return {}
        return self._results.games_by_table(first, last)
