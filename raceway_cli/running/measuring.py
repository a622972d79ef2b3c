"""Measuring the luck of stored games: once, in parallel, and into the results file."""

from collections.abc import Iterator
from contextlib import closing
from functools import partial
from itertools import islice
from pathlib import Path

from raceway_cli.analysis.evaluators import Evaluators
from raceway_cli.analysis.luck import LUCK_VERSION
from raceway_cli.bots.home import Home
from raceway_cli.errors import BadInput
from raceway_cli.reporter import alert, end_progress, note, show_progress
from raceway_cli.results.luck_column import (
    LuckMethod,
    change_or_copy,
    count_unmeasured,
    drop_outdated_luck,
    store_luck,
    unmeasured,
)
from raceway_cli.results.reader import Results
from raceway_cli.results.rows import Row
from raceway_cli.running.blocks import Job, LuckBlock, Task
from raceway_cli.system.machine import usable_cores

_GAMES_A_BLOCK = 100


def with_luck(results: Results, home: Home, weights: Path | None, workers: int | None) -> Results:
    """The results with every game's luck in them: in a temporary copy, if they are read-only."""
    evaluators = Evaluators.judging(results.setup, results.header.players, home.cache, weights)
    measured = change_or_copy(results, partial(_measure, evaluators, home, workers))
    if evaluators.given:
        note(f"Luck was measured by {evaluators.basis}.", once=True)
    if measured is not results:
        alert(f"{results.path} is read-only, so the luck that was measured is not kept.")
    return measured


def luck_method(evaluators: Evaluators) -> LuckMethod:
    """What is stored with the luck that these evaluators measure."""
    return LuckMethod(LUCK_VERSION, evaluators.weights.hash if evaluators.weights else None)


def _measure(evaluators: Evaluators, home: Home, workers: int | None, results: Results) -> None:
    from raceway_cli.running.executors.local import LocalExecutor

    method = luck_method(evaluators)
    drop_outdated_luck(results, method)
    total = count_unmeasured(results)
    if not total:
        return
    evaluators.best()  # a worker would build its tables in silence
    # A running tournament adds games all the while, so stop at those that were counted.
    rows = islice(unmeasured(results), total)
    job = Job(results.setup.as_files(), evaluators.players, luck_weights=evaluators.weights)
    done = 0
    show_progress(done, total, "luck")
    with closing(LocalExecutor(job, home, workers or usable_cores())) as executor:
        try:
            for report in executor.work(_blocks(results, rows), lambda lost: lost):
                if report.rows:
                    store_luck(results, map(Row._make, report.rows), method)
                done += len(report.rows)
                show_progress(min(done, total), total, "luck")
        except BadInput as error:  # from a worker, which does not know the file
            raise BadInput(f"{results.path}: cannot measure luck: {error}") from None
    end_progress()


def _blocks(results: Results, rows: Iterator[Row]) -> Iterator[Task]:
    while block := list(islice(rows, _GAMES_A_BLOCK)):
        for row in block:  # a damaged row would only kill a worker, which cannot name the file
            row.check()
        yield LuckBlock(results.seeds, block)
