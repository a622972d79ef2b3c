import os

import pytest
from multiprocess import resource_tracker

from raceway_cli.reporter import Collector, reporting
from tests.user import WINDOWS, User

pytest_plugins = ["tests.windows"] if WINDOWS else []
collect_ignore = [] if WINDOWS else ["system/test_windows.py"]

SLOW_SUITES = (
    "tests/bots/test_debug.py",
    "tests/bots/test_requirements.py",
    "tests/cli/test_next_steps.py",
    "tests/engine/test_added_game.py",
    "tests/experiments/test_grade.py",
    "tests/experiments/test_ladder.py",
    "tests/experiments/test_tune.py",
    "tests/players/test_sandbox.py",
    "tests/promises/test_interface.py",
    "tests/promises/test_stored_files.py",
    "tests/running/test_any_history.py",
    "tests/running/test_edits.py",
    "tests/running/test_slow_starters.py",
    "tests/running/test_strangers.py",
    "tests/running/test_survival.py",
    "tests/system/test_clock.py",
    "tests/system/test_groups.py",
    "tests/views/site/test_faults.py",
)
"""Nearly every test in these installs, builds a sandbox, waits on a clock or starts many bots."""


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Mark as slow those suites, and whatever needs a browser."""
    for item in items:
        if "browser" in item.fixturenames or item.nodeid.startswith(SLOW_SUITES):
            item.add_marker(pytest.mark.slow)


@pytest.fixture
def user(tmp_path, request):
    """Someone at a shell, in an empty folder."""
    someone = User(tmp_path, processes=request.node.get_closest_marker("processes") is not None)
    yield someone
    someone.end_processes()


@pytest.fixture(autouse=True, scope="session")
def tables(tmp_path_factory):
    """A cache of solutions and tables, which all of pytest's workers share for one run."""
    base = tmp_path_factory.getbasetemp()
    folder = (base.parent if "PYTEST_XDIST_WORKER" in os.environ else base) / "tables"
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("RACEWAY_CACHE", str(folder))
        yield folder


@pytest.fixture(autouse=True)
def _own_home(tmp_path, monkeypatch):
    monkeypatch.setenv("RACEWAY_HOME", str(tmp_path / ".raceway"))


@pytest.fixture(autouse=True, scope="session")
def _resource_tracker():
    """Start multiprocess's helper now, or it would pass for a process that a command left."""
    if not WINDOWS:
        resource_tracker.ensure_running()


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and os.environ.get("CI"):
        report.outcome = "failed"
        report.longrepr = f"CI installs everything, so nothing may be skipped: {report.longrepr}"
    return report


@pytest.fixture
def alerts():
    """What raceway alerts its user to while the test calls it, each text once."""
    collector = Collector()
    with reporting(collector):
        yield collector.alerts
