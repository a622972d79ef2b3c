"""The `sample` schedule: pass after pass, the field is split into tables.

Each pass keeps the bots' games and meetings as even as it can. Where the field does not divide,
those who have played most sit out. A bot that comes or goes changes no pass that had begun. In
each pass that it missed, it gets an extra table of its own.
"""

from collections import Counter
from collections.abc import Iterator, Mapping
from hashlib import sha256
from itertools import combinations, count, permutations

Absences = list[tuple[int, int | None]]
"""When a bot was not in the field: after one pass, up to another or for good."""
Meetings = dict[str, Counter[str]]


def is_away(absences: Absences, number: int) -> bool:
    return any(after < number and (last is None or number <= last) for after, last in absences)


def passes(
    bots: Mapping[str, Absences], players: int, seed: str
) -> Iterator[list[tuple[str, ...]]]:
    """The tables of pass 1, 2 and so on."""
    games: Counter[str] = Counter()
    met: Meetings = {bot: Counter() for bot in bots}
    met_late: Meetings = {bot: Counter() for bot in bots}
    for number in count(1):
        drawn = sorted(bots, key=lambda bot: sha256(f"{seed}/{number}/{bot}".encode()).digest())
        away = {bot for bot in drawn if is_away(bots[bot], number)}
        field = sorted((bot for bot in drawn if bot not in away), key=games.__getitem__)
        tables = _split(field[: len(field) - len(field) % players], players, met)
        for table in tables:
            games.update(table)
            for bot, other in permutations(table, 2):
                met[bot][other] += 1

        for bot in away if len(field) >= players else ():
            others = sorted(field, key=met_late[bot].__getitem__)[: players - 1]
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
