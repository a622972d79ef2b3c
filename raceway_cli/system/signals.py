"""What Ctrl-C and the other requests to stop mean, to a command and to its workers."""

import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from raceway_cli.errors import MachineError

if sys.platform == "win32":
    _STOP_SIGNALS = [signal.SIGINT, signal.SIGTERM, signal.SIGBREAK]
else:
    _STOP_SIGNALS = [signal.SIGINT, signal.SIGTERM, signal.SIGHUP]


def handle_as_command() -> None:
    """Turn each request to stop into one KeyboardInterrupt."""
    for number in _STOP_SIGNALS:
        under_nohup = number.name == "SIGHUP" and signal.getsignal(number) == signal.SIG_IGN
        if not under_nohup:
            signal.signal(number, _interrupt)
    _look_after_children()


def handle_as_worker() -> None:
    """Leave Ctrl-C to the runner, and exit when the runner asks."""
    signal.signal(signal.SIGINT, _do_nothing)
    signal.signal(signal.SIGTERM, _exit)
    _look_after_children()
    if sys.platform == "win32":
        signal.signal(signal.SIGBREAK, _do_nothing)
    else:
        signal.pthread_sigmask(signal.SIG_SETMASK, [])


@contextmanager
def ctrl_c_postponed() -> Iterator[None]:
    """A process started within this block gets no Ctrl-C until it calls `handle_as_worker`."""
    if sys.platform == "win32":
        from raceway_cli.system.windows import ignore_ctrl_c

        ignore_ctrl_c(True)
        try:
            yield
        finally:
            ignore_ctrl_c(False)
    else:
        mask = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
        try:
            yield
        finally:
            signal.pthread_sigmask(signal.SIG_SETMASK, mask)


def _look_after_children() -> None:
    keep_exit_statuses()
    if sys.platform == "win32":
        from raceway_cli.system.windows import end_children_with_us

        end_children_with_us()


def keep_exit_statuses() -> None:
    """Undo an ignored SIGCHLD, which is inherited, and has the system discard how children end."""
    if sys.platform != "win32" and signal.getsignal(signal.SIGCHLD) == signal.SIG_IGN:
        try:
            signal.signal(signal.SIGCHLD, signal.SIG_DFL)
        except ValueError:
            raise MachineError(
                "SIGCHLD is ignored, so raceway cannot tell how a bot ends; "
                "set it to SIG_DFL, or call raceway from the main thread"
            ) from None


def _do_nothing(*_: object) -> None:
    """Bots would inherit an ignored signal, but they do not inherit a handler."""


def _interrupt(*_: object) -> None:
    # A second signal must not cut short the stopping of the bots.
    for number in _STOP_SIGNALS:
        signal.signal(number, _do_nothing)
    raise KeyboardInterrupt


def _exit(*_: object) -> None:
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    raise SystemExit
