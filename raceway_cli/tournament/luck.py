"""Measuring the luck of stored games: once, in parallel, and into the results file."""

from collections.abc import Iterator, Sequence
from contextlib import closing
from functools import partial
from itertools import islice

from raceway_cli.analysis.learning.weights import Weights, judging_weights
from raceway_cli.bots.home import Home
from raceway_cli.engine.record import Record
from raceway_cli.errors import BadInput
from raceway_cli.results.luck import (
    LuckMethod,
    change_or_copy,
    count_unmeasured,
    drop_outdated_luck,
    store_luck,
    unmeasured,
)
from raceway_cli.results.reader import Results
from raceway_cli.results.rows import Row
from raceway_cli.system.machine import usable_cores
from raceway_cli.tournament.blocks import Job, LuckBlock, Task
from raceway_cli.tournament.progress import Progress

_GAMES_A_BLOCK = 100


def with_luck(results: Results, home: Home, workers: int | None, progress: Progress) -> Results:
    """The results with every game's luck in them: in a temporary copy, if they are read-only."""
    from raceway_cli.analysis.choosing import basis_of

    setup, players = results.setup, results.header.players
    weights = judging_weights(setup, players, home.named_weights)
    measure = partial(_measure, weights=weights, home=home, workers=workers, progress=progress)
    measured = change_or_copy(results, measure)
    progress.note(f"Luck in {results.path} is by {basis_of(setup, players, home.cache, weights)}.")
    if measured is not results:
        progress.say(f"{results.path} is read-only, so the luck that was measured is not kept.")
    return measured


def luck_of_records(records: Sequence[Record], home: Home) -> list[tuple[float, ...]]:
    """Each record's luck by seat, measured in this process."""
    from raceway_cli.analysis.luck import LuckMeter

    meters: dict[tuple[str, int], LuckMeter] = {}
    luck = []
    for record in records:
        key = record.setup.digest, len(record.bots)
        if key not in meters:
            weights = judging_weights(record.setup, len(record.bots), home.named_weights)
            meters[key] = LuckMeter(record.setup, len(record.bots), home.cache, weights)
        luck.append(meters[key].measure(record))
    return luck


def luck_method(weights: Weights | None) -> LuckMethod:
    """What is stored with luck that is measured by these weights, or by none."""
    from raceway_cli.analysis.luck import LUCK_VERSION

    return LuckMethod(LUCK_VERSION, weights.hash if weights else None)


def _measure(
    results: Results, weights: Weights | None, home: Home, workers: int | None, progress: Progress
) -> None:
    from raceway_cli.tournament.executors.local import LocalExecutor

    drop_outdated_luck(results, luck_method(weights))
    total = count_unmeasured(results)
    if not total:
        return
    # A running tournament adds games all the while, so stop at those that were counted.
    rows = islice(unmeasured(results), total)
    job = Job(results.setup.as_files(), results.header.players, luck_weights=weights)
    done = 0
    progress.update(done, total, "luck")
    with closing(LocalExecutor(job, home, workers or usable_cores())) as executor:
        try:
            for report in executor.work(_blocks(results, rows), lambda lost: lost):
                if report.rows:
                    store_luck(results, map(Row._make, report.rows), luck_method(weights))
                done += len(report.rows)
                progress.update(min(done, total), total, "luck")
        except BadInput as error:  # from a worker, which does not know the file
            raise BadInput(f"{results.path}: cannot measure luck: {error}") from None
    progress.finish()


def _blocks(results: Results, rows: Iterator[Row]) -> Iterator[Task]:
    while block := list(islice(rows, _GAMES_A_BLOCK)):
        for row in block:  # a damaged row would only kill a worker, which cannot name the file
            row.check()
        yield LuckBlock(results.seeds, block)
