"""The `sample` schedule: pass after pass, the field is split into tables.

Each pass keeps the bots' games and meetings as even as it can. Where the field does not divide,
those who have played most sit out. A bot that joins later changes no pass that had begun: in
each of those it gets an extra table of its own.
"""

from collections import Counter
from collections.abc import Iterator, Mapping
from hashlib import sha256
from itertools import combinations, count, permutations

Meetings = dict[str, Counter[str]]


def passes(joined: Mapping[str, int], players: int, seed: str) -> Iterator[list[tuple[str, ...]]]:
    """The tables of pass 1, 2 and so on. `joined` has the last pass begun before each bot came."""
    games: Counter[str] = Counter()
    met: Meetings = {bot: Counter() for bot in joined}
    met_late: Meetings = {bot: Counter() for bot in joined}
    for number in count(1):
        drawn = sorted(joined, key=lambda bot: sha256(f"{seed}/{number}/{bot}".encode()).digest())
        field = sorted((bot for bot in drawn if joined[bot] < number), key=games.__getitem__)
        tables = _split(field[: len(field) - len(field) % players], players, met)
        for table in tables:
            games.update(table)
            for bot, other in permutations(table, 2):
                met[bot][other] += 1

        for bot in drawn:
            if joined[bot] >= number:
                earlier = (other for other in drawn if joined[other] < joined[bot])
                others = sorted(earlier, key=met_late[bot].__getitem__)[: players - 1]
                met_late[bot].update(others)
                tables.append([bot, *others])
                games[bot] = min(map(games.__getitem__, field))
        yield sorted(tuple(sorted(table)) for table in tables)


def _split(field: list[str], players: int, met: Meetings) -> list[list[str]]:
    """Seat each bot with those it has met least, then swap bots wherever that evens things out."""

    def familiarity(bot: str, table: list[str]) -> int:
        return sum(map(met[bot].__getitem__, table))

    tables = []
    while field:
        table = [field.pop(0)]
        while len(table) < players:
            table.append(min(field, key=lambda bot: familiarity(bot, table)))
            field.remove(table[-1])
        tables.append(table)

    for one, other in combinations(tables, 2):
        for i in range(players):
            for j in range(players):
                a, b = one[i], other[j]
                swapped = familiarity(a, other) + familiarity(b, one) - 2 * met[a][b]
                if swapped < familiarity(a, one) + familiarity(b, other):
                    one[i], other[j] = b, a
    return tables
