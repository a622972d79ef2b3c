"""A pool gives the same results and the same error whichever of its workers is quickest."""

import time

import pytest

from raceway_cli.errors import BadInput
from raceway_cli.system.pool import Pool
from tests.user import wait_until


def chore(task):
    """Leave a mark, let the task that is `awaited` finish first, and then perhaps fail."""
    mark, awaited, fails = task
    if awaited:
        wait_until(awaited.exists)
        time.sleep(0.3)
    mark.touch()
    if fails:
        raise BadInput(f"{mark.name} failed")
    return mark.name


def test_the_error_is_that_of_the_first_task_that_fails(tmp_path):
    slow, quick = tmp_path / "slow", tmp_path / "quick"
    with Pool(2) as pool, pytest.raises(BadInput, match="slow failed"):
        list(pool.map(chore, [(slow, quick, True), (quick, None, True)]))


def test_the_results_before_an_error_are_given_and_no_task_begins_after_it(tmp_path):
    slow, quick, later = (tmp_path / name for name in ("slow", "quick", "later"))
    tasks = [(slow, quick, False), (quick, None, True), (later, None, False)]
    with Pool(2) as pool:
        results = pool.map(chore, tasks)
        assert next(results) == "slow"
        with pytest.raises(BadInput, match="quick failed"):
            next(results)
    assert not later.exists()
