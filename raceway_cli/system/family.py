"""Measuring, pausing and ending a program's processes together. A quick answer needs none of it."""

import os
import sys
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Collection
from contextlib import suppress
from functools import partial
from queue import SimpleQueue
from threading import Lock, RLock, Thread
from time import sleep, thread_time

import psutil

from raceway_cli.system.footprint import uses_more_than
from raceway_cli.system.machine import LINUX_SHORTCUTS, keep_to_our_cores

_LONGEST_WAIT_FOR_A_CORE = 0.5
"""Where the system does not say who waits for a core, a bot without one for so long is asleep."""
_LONGEST_STOP = 0.5
_SHORTEST_PAUSE = 0.02
_SHARE_OF_A_CORE = 0.05

_newcomers: SimpleQueue[tuple["Family", int]] = SimpleQueue()
_thread: Thread | None = None
_starting = Lock()


class Family(ABC):
    """A program and its descendants. Each system has its own way to find them."""

    def __init__(self) -> None:
        self.cpu = 0.0
        """The seconds of CPU time that all its processes had used at the last `measure`."""
        self.exceeded_mb: int | None = None
        """The memory limit, if the family was killed for going over it."""
        self.ended = False
        self.scratch: tuple[str, ...] = ()
        """Folders that only the family sees, and whose files are held in memory."""
        self._members: dict[int, psutil.Process] = {}
        self._cpu_of: dict[int, float] = {}  # as last seen, so also of those that have gone
        self._paused: list[psutil.Process] = []
        self._lock = RLock()  # the memory limit is kept from another thread

    @abstractmethod
    def _find_members(self) -> None:
        """Bring `_members` up to date."""

    @abstractmethod
    def _cpu_by_the_system(self) -> float:
        """The system's own count of the family's CPU time, which has short-lived processes too."""

    def measure(self) -> float:
        """Update `cpu`, and return it."""
        with self._lock:
            self._find_members()
            for pid, member in self._members.items():
                with suppress(psutil.Error, OSError):
                    self._cpu_of[pid] = _own_cpu(member)
            # Each count can miss a process that the other has.
            self.cpu = max(self.cpu, sum(self._cpu_of.values()), self._cpu_by_the_system())
            return self.cpu

    def wants_a_core(self, seconds_without_cpu: float) -> bool:
        """Whether the family is running or waiting for a core, as against sleeping."""
        if LINUX_SHORTCUTS:
            with self._lock:
                return any(_has_runnable_thread(pid) for pid in self._members)
        return _load.is_full() and seconds_without_cpu < _LONGEST_WAIT_FOR_A_CORE

    def kill_if_over(self, memory_mb: int) -> None:
        with self._lock:
            self._find_members()
            if uses_more_than(memory_mb << 20, self._members.values(), self.scratch):
                self.exceeded_mb = memory_mb
                self.kill()

    def pause(self) -> None:
        """Stop the members that are known, until `resume`."""
        with self._lock:
            running = [member for member in self._members.values() if member not in self._paused]
            self._paused += running
            _to_each(psutil.Process.suspend, running)
            if sys.platform != "win32":
                _to_each(partial(_await_stop, time.monotonic() + _LONGEST_STOP), running)

    def resume(self) -> None:
        with self._lock:
            _to_each(psutil.Process.resume, self._paused)
            self._paused = []

    def keep_to_our_cores(self) -> None:
        with self._lock:
            _to_each(keep_to_our_cores, self._members.values())

    def kill(self) -> None:
        """Measure the family for the last time, and kill it."""
        with self._lock:
            self.ended = True
            self.measure()
            killed: set[int] = set()
            for _ in range(10):  # a member may start another before it dies
                alive = self._members.keys() - killed
                if not alive:
                    break
                _to_each(psutil.Process.kill, [self._members[pid] for pid in alive])
                killed |= alive
                self._find_members()


def _to_each(act: Callable[[psutil.Process], object], members: Collection[psutil.Process]) -> None:
    for member in members:
        with suppress(psutil.Error, OSError):  # it may have ended
            act(member)


def _await_stop(deadline: float, process: psutil.Process) -> None:
    """One thread takes the signal, and until it gets a core the others run on."""
    while process.status() == psutil.STATUS_RUNNING and time.monotonic() < deadline:
        time.sleep(0.0001)


def _own_cpu(process: psutil.Process) -> float:
    if sys.platform == "linux" and LINUX_SHORTCUTS:
        # The clock of clock_getcpuclockid(3). What psutil reads moves in steps of 10 ms.
        return time.clock_gettime(~process.pid << 3 | 2)
    times = process.cpu_times()
    return times.user + times.system


def _has_runnable_thread(pid: int) -> bool:
    with suppress(OSError):
        for thread in os.listdir(f"/proc/{pid}/task"):
            with suppress(OSError), open(f"/proc/{pid}/task/{thread}/stat", "rb") as stat:
                if stat.read().rpartition(b")")[2].startswith(b" R"):
                    return True
    return False


class _Load:
    """Tells whether all the machine's cores have been busy of late."""

    def __init__(self) -> None:
        self._read_at = time.monotonic()
        self._idle = psutil.cpu_times().idle
        self._full = False

    def is_full(self) -> bool:
        now = time.monotonic()
        if now - self._read_at > 0.1:  # idle time is counted too coarsely for a shorter span
            idle = psutil.cpu_times().idle
            self._full = idle - self._idle < 0.25 * (now - self._read_at)
            self._read_at, self._idle = now, idle
        return self._full


_load = _Load()


def limit_memory(family: Family, memory_mb: int) -> None:
    """Have `family` killed if its processes together come to use more than so much memory.

    A thread measures it again and again. The system's own limits are on what one process has
    mapped: Node and Java map far more than they use, and macOS does not keep such limits.
    """
    global _thread
    _newcomers.put((family, memory_mb))
    with _starting:
        if _thread is None or not _thread.is_alive():
            _thread = Thread(target=_keep_limits, name="raceway memory limit", daemon=True)
            _thread.start()


def _keep_limits() -> None:
    limits: dict[Family, int] = {}
    while True:
        while not limits or not _newcomers.empty():
            family, memory_mb = _newcomers.get()
            limits[family] = memory_mb
        began = thread_time()
        for family, memory_mb in list(limits.items()):
            if family.ended:
                del limits[family]
            else:
                family.kill_if_over(memory_mb)
        sleep(max(_SHORTEST_PAUSE, (thread_time() - began) / _SHARE_OF_A_CORE))
