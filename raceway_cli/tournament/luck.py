"""Each stored game's luck: measured once, in parallel, and kept in the results file."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing
from itertools import islice

import msgspec

from raceway_cli.league.home import Home
from raceway_cli.tournament.blocks import Job, LuckBlock, Task
from raceway_cli.tournament.crew import usable_cores
from raceway_cli.tournament.progress import Progress
from raceway_cli.tournament.results import Results
from raceway_cli.tournament.rows import Row

_BLOCK = 100


def drop_outdated_luck(results: Results) -> None:
    """Luck that another version's estimates gave must not be mixed with ours."""
    from raceway_cli.analysis.luck import LUCK_VERSION

    if results.header.luck_version != LUCK_VERSION:
        results.header.luck_version = LUCK_VERSION
        with results.db:
            results.db.execute("UPDATE games SET luck = NULL WHERE luck IS NOT NULL")
            header = msgspec.json.encode(results.header).decode()
            results.db.execute("UPDATE tournament SET header = ?", (header,))


def with_luck(results: Results, home: Home, workers: int | None, progress: Progress) -> Results:
    """The results with every game's luck in them: in a temporary copy, if they are read-only."""
    try:
        _measure(results, home, workers, progress)
    except sqlite3.OperationalError as error:
        if not error.sqlite_errorname.startswith(("SQLITE_READONLY", "SQLITE_CANTOPEN")):
            raise
        progress.say(f"{results.path} is read-only, so the luck that is measured is not kept.")
        copy = sqlite3.connect("")
        results.db.backup(copy)
        results = Results(results.path, copy)
        _measure(results, home, workers, progress)
    return results


def _measure(results: Results, home: Home, workers: int | None, progress: Progress) -> None:
    from raceway_cli.tournament.workers import LocalCrew

    drop_outdated_luck(results)
    (total,) = results.db.execute("SELECT count(*) FROM games WHERE luck IS NULL").fetchone()
    if not total:
        return
    # A running tournament adds games all the while, so stop at those that were counted.
    rows = islice(map(Row._make, results.scan(where="luck IS NULL")), total)
    job = Job(results.setup.as_files(), results.header.players)
    done = 0
    progress.update(done, total, "luck")
    with closing(LocalCrew(job, home, workers or usable_cores())) as crew:
        for report in crew.work(_blocks(results.header.seed, rows), lambda lost: lost):
            with results.db:
                results.db.executemany(
                    "UPDATE games SET luck = ? WHERE deal = ? AND names = ? AND bots = ?",
                    [
                        (row.luck, row.deal, row.names, row.bots)
                        for row in map(Row._make, report.rows)
                    ],
                )
            done += len(report.rows)
            progress.update(min(done, total), total, "luck")
    progress.finish()


def _blocks(seed: str, rows: Iterator[Row]) -> Iterator[Task]:
    while block := list(islice(rows, _BLOCK)):
        yield LuckBlock(seed, block)
