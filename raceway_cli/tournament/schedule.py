"""Who plays whom, on which dice.

A table is a choice of bots, sorted by name. A deal is one table playing one set of dice in every
seating. Deals come one at a time, every table's first before any table's second.
"""

from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from hashlib import sha256
from itertools import combinations, permutations
from math import comb
from typing import Literal

from raceway_cli.tournament.sample import Absences, is_away, passes

Table = tuple[str, ...]
Deal = tuple[Table, int]
ScheduleName = Literal["round-robin", "gauntlet", "sample"]


@cache
def seatings(players: int) -> list[tuple[int, ...]]:
    """Each seating, as the index into the table of the bot in each seat."""
    seats = range(players)
    if players <= 3:
        return list(permutations(seats))
    if players == 4:  # the even permutations balance both the seats and who follows whom
        return [
            p for p in permutations(seats) if sum(a > b for a, b in combinations(p, 2)) % 2 == 0
        ]
    return [tuple((first + seat) % players for seat in seats) for first in seats]


def seated(table: Table, seating: int) -> tuple[str, ...]:
    return tuple([table[index] for index in seatings(len(table))[seating]])


def deal_seed(seed: str, names: str, deal: int) -> str:
    """A deal's seed, from the tournament's and the table's names joined by commas."""
    return sha256(f"{seed}/{names}/{deal}".encode()).hexdigest()[:32]


class Schedule:
    """`away` has every bot that ever entered, with the deals that began without it."""

    def __init__(
        self,
        name: ScheduleName,
        bots: Sequence[str],
        players: int,
        deals: int,
        seed: str,
        away: Mapping[str, Absences],
    ) -> None:
        self.name, self.players, self.deals = name, players, deals
        self._first, self._bots = bots[0], set(bots)
        self._seed, self._away = seed, away

    def __iter__(self) -> Iterator[Deal]:
        if self.name == "sample":
            splits = passes(self._away, self.players, self._seed)
            for deal, tables in zip(range(1, self.deals + 1), splits, strict=False):
                yield from ((table, deal) for table in tables if self.seats(table))
            return
        others = sorted(self._bots - {self._first})
        for deal in range(1, self.deals + 1):
            if self.name == "gauntlet":
                for rest in combinations(others, self.players - 1):
                    yield tuple(sorted([self._first, *rest])), deal
            else:
                for table in combinations(sorted(self._bots), self.players):
                    yield table, deal

    def seats(self, table: Sequence[str]) -> bool:
        """Whether this table may be in the schedule."""
        return self._bots.issuperset(table) and (self.name != "gauntlet" or self._first in table)

    @property
    def size(self) -> int:
        """How many deals there are. Under `sample`, bots that have left make it an upper bound."""
        bots, players = len(self._bots), self.players
        if self.name == "round-robin":
            return comb(bots, players) * self.deals
        if self.name == "gauntlet":
            return comb(bots - 1, players - 1) * self.deals
        changes = {deal for spans in self._away.values() for span in spans for deal in span if deal}
        size, start = 0, 0
        for end in sorted({min(deal, self.deals) for deal in changes} | {self.deals}):
            absent = {bot for bot, spans in self._away.items() if is_away(spans, end)}
            tables = (len(self._away) - len(absent)) // players + len(absent & self._bots)
            size, start = size + (end - start) * tables, end
        return size

    @property
    def games(self) -> int:
        return self.size * len(seatings(self.players))
