"""The `luck` column of a results file. Any reader may fill it in, even while a run is writing."""

import sqlite3
from collections.abc import Callable, Iterable, Iterator
from itertools import chain
from typing import NamedTuple

from raceway_cli.results.database import is_read_only, transaction
from raceway_cli.results.reader import Results
from raceway_cli.results.rows import Row
from raceway_cli.results.stored import as_json

_SET_LUCK = "UPDATE games SET luck = ? WHERE deal = ? AND names = ? AND bots = ?"


class LuckMethod(NamedTuple):
    """How luck is measured: by which version of raceway's method, and the hash of which weights."""

    version: int
    weights: str | None


def drop_outdated_luck(results: Results, method: LuckMethod) -> None:
    """Drop luck that another method gave, which must not be mixed with ours."""
    header = results.current_header()
    if (header.luck_version, header.luck_weights) != method:
        with transaction(results.db):
            _adopt(results, method)


def count_unmeasured(results: Results) -> int:
    query = "SELECT names, count(*) FROM games WHERE luck IS NULL GROUP BY names"
    counted, tables = results.counted, results.db.execute(query).fetchall()
    return sum(games for names, games in tables if counted.issuperset(str(names).split(",")))


def unmeasured(results: Results) -> Iterator[Row]:
    return map(Row._make, chain.from_iterable(results.pages(where="luck IS NULL")))


def store_luck(results: Results, measured: Iterable[Row], method: LuckMethod) -> None:
    with transaction(results.db):
        _adopt(results, method)
        results.db.executemany(_SET_LUCK, [(r.luck, r.deal, r.names, r.bots) for r in measured])


def change_or_copy(results: Results, change: Callable[[Results], None]) -> Results:
    """The results after `change`, which is made to a temporary copy if they are read-only."""
    try:
        change(results)
    except sqlite3.OperationalError as error:
        if not is_read_only(error):
            raise
        copy = Results(results.path, sqlite3.connect(""), results.all_versions)
        results.db.backup(copy.db)
        change(copy)
        return copy
    return results


def _adopt(results: Results, method: LuckMethod) -> None:
    header = results.current_header()
    if (header.luck_version, header.luck_weights) != method:
        stored = results.stored_header()
        stored["luck_version"], stored["luck_weights"] = method
        results.db.execute("UPDATE games SET luck = NULL WHERE luck IS NOT NULL")
        results.db.execute("UPDATE tournament SET header = ?", (as_json(stored),))
