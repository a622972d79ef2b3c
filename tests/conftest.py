import os

import pytest

from tests.user import WINDOWS, User

pytest_plugins = ["tests.windows"] if WINDOWS else []
collect_ignore = [] if WINDOWS else ["system/test_windows.py"]


@pytest.fixture
def user(tmp_path):
    """Someone at a shell, in an empty folder."""
    someone = User(tmp_path)
    yield someone
    someone.end_processes()


@pytest.fixture(autouse=True)
def _own_home(tmp_path, monkeypatch):
    monkeypatch.setenv("RACEWAY_HOME", str(tmp_path / ".raceway"))


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and os.environ.get("CI"):
        report.outcome = "failed"
        report.longrepr = f"CI installs everything, so nothing may be skipped: {report.longrepr}"
    return report
