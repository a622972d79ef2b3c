"""The `sample` schedule: pass after pass, the field is split into tables.

Each pass keeps the bots' games and meetings as even as it can. Where the field does not divide,
those who have played most sit out. A bot that comes or goes changes no pass that had begun. In
each pass that it missed, it gets an extra table of its own, among bots that are still playing.

Results files resume by this schedule, so every choice here, down to how ties are broken, is part
of their format. Bots go by their index among the sorted names.
"""

from collections.abc import Callable, Collection, Iterator, Mapping
from hashlib import sha256
from itertools import count

import numpy as np
from numpy.typing import NDArray

from raceway_cli.results.deals import Absences, Table, seatings

Integers = NDArray[np.intp]
_SEATED = 1 << 40
"""More than any number of meetings, so that a bot that has a seat is not chosen again."""


def passes(
    away: Mapping[str, Absences],
    playing: Collection[str],
    players: int,
    seed: str,
    stored: Callable[[int], Mapping[Table, int]],
) -> Iterator[list[Table]]:
    """The tables of pass 1, 2 and so on, less those with a bot that is no longer `playing`.

    `stored` gives the number of games that each table already has in a pass."""
    sampler = _Sampler(away, playing, players, seed)
    return (sampler.next_pass(number, stored(number)) for number in count(1))


class _Sampler:
    """Remembers who has played and who has met, from one pass to the next."""

    def __init__(
        self, away: Mapping[str, Absences], playing: Collection[str], players: int, seed: str
    ) -> None:
        self._players, self._seed = players, seed
        self._names = sorted(away)
        self._index = {name: bot for bot, name in enumerate(self._names)}
        self._playing = {self._index[name] for name in playing}
        self._absences = [(self._index[name], *span) for name in away for span in away[name]]
        size = len(self._names)
        self._games = np.zeros(size, np.intp)
        self._met = np.zeros((size, size), np.intp)
        # For extra tables: whom each bot was first given, and whom it really meets.
        self._offered = np.zeros((size, size), np.intp)
        self._met_late = np.zeros((size, size), np.intp)

    def next_pass(self, number: int, stored: Mapping[Table, int]) -> list[Table]:
        away = {
            bot
            for bot, after, last in self._absences
            if after < number and (last is None or number <= last)
        }
        begun = {
            tuple(map(self._index.__getitem__, table)): games
            for table, games in stored.items()
            if len(table) == self._players and all(map(self._index.__contains__, table))
        }
        field = self._field(number, away)
        seated = field[: len(field) - len(field) % self._players]
        split = self._stored_split(seated, begun)
        if split is None:
            split = _split(seated, self._players, self._met)
        self._games[seated] += 1
        self._met[split[:, :, None], split[:, None, :]] += 1
        self._met[seated, seated] = 0

        tables = {tuple(sorted(table)) for table in split.tolist()}
        if away:
            tables |= self._extra_tables(sorted(away & self._playing), field, begun)
            if len(field) >= self._players:
                self._games[list(away)] = self._games[field].min()
        playable = sorted(filter(self._playing.issuperset, tables))
        return [tuple(map(self._names.__getitem__, table)) for table in playable]

    def _field(self, number: int, away: Collection[int]) -> Integers:
        """The bots that are present: those with the fewest games first, and otherwise by lot."""

        def lot(bot: int) -> bytes:
            return sha256(f"{self._seed}/{number}/{self._names[bot]}".encode()).digest()

        present = (bot for bot in range(len(self._names)) if bot not in away)
        return _least_first(np.array(sorted(present, key=lot), np.intp), self._games)

    def _stored_split(
        self, seated: Integers, begun: Collection[tuple[int, ...]]
    ) -> Integers | None:
        """The pass as the results file has it, if every table has begun. That saves the search."""
        bots = set(seated.tolist())
        tables = list(filter(bots.issuperset, begun))
        if len(tables) * self._players == len(bots) and not bots.difference(*tables):
            return np.array(tables, np.intp).reshape(-1, self._players)
        return None

    def _extra_tables(
        self, latecomers: list[int], field: Integers, begun: Mapping[tuple[int, ...], int]
    ) -> set[tuple[int, ...]]:
        """A table for each bot that missed this pass."""
        if not latecomers:
            return set()
        # A table that was begun stands, unless it lacks games that can no longer be played.
        has_table = {
            bot: table
            for table, games in begun.items()
            if games == len(seatings(self._players)) or self._playing.issuperset(table)
            for bot in table
        }
        present = field[np.isin(field, list(self._playing))]
        tables = set()
        for bot in latecomers:
            offer = _least_first(field, self._offered[bot])[: self._players - 1]
            self._offered[bot, offer] += 1
            table = tuple(sorted([bot, *offer.tolist()]))
            playable = len(field) >= self._players and self._playing.issuperset(table)
            if not (playable and (table in begun or bot not in has_table)):
                table = has_table.get(bot) or self._substitute(bot, present, latecomers)
            self._met_late[bot, list(table)] += 1
            has_table.update(dict.fromkeys(table, table))
            tables.add(table)
        return tables

    def _substitute(self, bot: int, present: Integers, latecomers: list[int]) -> tuple[int, ...]:
        """An extra table in place of one whose bots have left. Other latecomers fill it up."""
        others = _least_first(present, self._met_late[bot])[: self._players - 1].tolist()
        if len(others) < self._players - 1:
            late = np.array([other for other in latecomers if other != bot], np.intp)
            others += _least_first(late, self._met_late[bot]).tolist()
        return tuple(sorted([bot, *others[: self._players - 1]]))


def _least_first(bots: Integers, counts: Integers) -> Integers:
    return bots[counts[bots].argsort(kind="stable")]


def _split(field: Integers, players: int, met: Integers) -> Integers:
    """Seat each bot with those it has met least, then swap bots wherever that evens things out."""
    among = met[field][:, field]
    taken = np.zeros(len(field), np.intp)
    order = []
    for _ in range(len(field) // players):
        meetings = taken.copy()  # of each bot, with those at this table so far
        for _ in range(players):
            place = meetings.argmin()
            order.append(place)
            taken[place] = meetings[place] = _SEATED
            meetings += among[place]
    tables = field[np.array(order, np.intp)].reshape(-1, players)
    _swap(tables, met)
    return tables


def _swap(tables: Integers, met: Integers) -> None:
    """Go once through each pair of tables and each pair of their seats, in order, and swap the two
    bots if they have met their new tables less than their old ones."""
    players = tables.shape[1]
    # How often each bot has met the others at its own table.
    at_home = met[tables[:, :, None], tables[:, None, :]].sum(axis=2)
    for one in range(len(tables) - 1):
        tried = 0
        while at_home[one:].any():
            # The axes are: a seat at this table, a seat at a later table, and that table.
            across = met[tables[one]].take(tables[one + 1 :].T, axis=1)
            swapped = across.sum(axis=1, keepdims=True) + across.sum(axis=0) - 2 * across
            better = swapped < at_home[one, :, None, None] + at_home[one + 1 :].T
            untried = better.transpose(2, 0, 1).ravel()[tried:]
            if not untried.any():
                break
            tried += int(untried.argmax()) + 1
            later, seats = divmod(tried - 1, players * players)
            other, (i, j) = one + 1 + later, divmod(seats, players)
            tables[one, i], tables[other, j] = tables[other, j], tables[one, i]
            for table in one, other:
                at_home[table] = met[tables[table, :, None], tables[table]].sum(axis=1)
