"""Which tests run on Windows. This is a plugin of pytest, and it reports what it leaves out."""

import _winapi
import ctypes
import faulthandler
from fnmatch import fnmatchcase
from pathlib import Path

import pytest

from tests.user import UNDER_WINE

TESTS = Path(__file__).parent
FILES = [
    "cli/test_commands.py",
    "cli/test_tour.py",
    "planning/test_gradebook.py",
    "planning/test_platforms.py",
    "players/test_pipes.py",
    "system/test_clock.py",
    "system/test_groups.py",
    "system/test_imports.py",
    "system/test_locks.py",
    "system/test_output_folder.py",
    "system/test_pinning.py",
    "system/test_portability.py",
    "system/test_windows.py",
    "running/test_resuming.py",
    "running/test_runs.py",
    "running/test_slow_starters.py",
    "running/test_survival.py",
]
LEFT_OUT = {
    "Windows has no such signals": ["test_a_signal_is_named", "test_an_interrupt_*SIGTERM*"],
    "Windows has no ulimit": [
        "test_200_mb_of_stderr_fit_in_capped_memory",
        "test_a_full_disk_is_a_clear_error_*",
        "test_bots_inherit_no_descriptors_*",
        "test_more_bots_than_there_is_room_for_take_turns",
    ],
    "Windows has no run bit": [
        "test_a_bot_that_cannot_start_*/plain-*",
        "test_a_bot_that_cannot_start_*/headless-*",
    ],
    "no process can leave a Job Object": ["test_a_helper_that_left_the_group_*", "*setsid*"],
    "a link needs a privilege on Windows": ["test_two_runs_*link.db*"],
    "they need jq, a POSIX shell or a pseudo-terminal": [
        "test_the_one_line_jq_bot_plays",
        "test_a_closed_pipe_and_a_full_disk_give_no_traceback",
        "test_a_terminal_gets_a_bar_with_the_time_left",
    ],
    "thousands of files take Wine a minute": ["test_an_archive_beside_a_bot_*"],
    "they are about Linux or macOS": [
        "test_an_overloaded_machine_*",
        "test_drafts_may_lie_on_another_file_system",
        "test_a_system_that_cannot_pin_*",
    ],
}
"""By reason, the tests in those files that cannot run. A name may have wildcards."""
if UNDER_WINE:
    LEFT_OUT["Wine 8 gives a process its own CPU time for any other's"] = ["*cpu_time*"]
    vars(_winapi).pop("CopyFile2", None)  # Wine 8 aborts in it, and shutil can do without


def pytest_ignore_collect(collection_path):
    if collection_path.suffix == ".py" and collection_path.is_relative_to(TESTS):
        return collection_path.relative_to(TESTS).as_posix() not in FILES or None
    return None


def pytest_configure():
    ctypes.windll.kernel32.SetConsoleCtrlHandler(None, False)  # deafness to Ctrl-C is inherited
    if missing := [name for name in FILES if not (TESTS / name).is_file()]:
        raise pytest.UsageError(f"tests/windows.py names files that are gone: {missing}")


@pytest.hookimpl(trylast=True)
def pytest_unconfigure():
    """If Python cannot exit after the tests, show where it is stuck, and fail."""
    faulthandler.dump_traceback_later(120, exit=True)


def pytest_collection_modifyitems(config, items):
    patterns = [pattern for patterns in LEFT_OUT.values() for pattern in patterns]
    left_out = [item for item in items if any(fnmatchcase(item.name, p) for p in patterns)]
    config.hook.pytest_deselected(items=left_out)
    items[:] = [item for item in items if item not in left_out]


def pytest_terminal_summary(terminalreporter):
    everywhere = len(list(TESTS.rglob("test_*.py")))
    terminalreporter.section(f"Windows runs {len(FILES)} of the {everywhere} files of tests")
    for reason, patterns in LEFT_OUT.items():
        terminalreporter.line(f"Left out, since {reason}: {', '.join(patterns)}")
