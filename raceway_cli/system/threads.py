"""Threads: keeping numpy to one, and keeping one alive for a process that depends on it."""

import os
from collections.abc import Callable
from importlib import import_module
from queue import SimpleQueue
from threading import Event, Thread, current_thread, main_thread
from typing import TypeVar

Result = TypeVar("Result")

_VARIABLES = "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"


def load_numpy_on_one_thread() -> None:
    """Import numpy in a process of ours, which has one core. Its bots do not inherit the limit."""
    unset = [name for name in _VARIABLES if name not in os.environ]
    os.environ.update(dict.fromkeys(unset, "1"))
    try:
        import_module("numpy")
    finally:
        for name in unset:
            del os.environ[name]


def in_lasting_thread(call: Callable[[], Result], until: Event) -> Result:
    """Make the call in a thread that lasts until the event is set, or the program ends."""
    if current_thread() is main_thread():
        return call()
    outcomes: SimpleQueue[Result | Exception] = SimpleQueue()

    def call_and_last() -> None:
        try:
            outcomes.put(call())
        except Exception as error:
            outcomes.put(error)
        else:
            until.wait()

    Thread(target=call_and_last, name="raceway bot's parent", daemon=True).start()
    if isinstance(outcome := outcomes.get(), Exception):
        raise outcome
    return outcome
