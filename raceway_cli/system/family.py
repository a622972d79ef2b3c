"""Measuring and ending a program's processes together. None of this is asked of a quick answer."""

import os
import sys
import time
from abc import ABC, abstractmethod
from contextlib import suppress
from threading import RLock

import psutil

from raceway_cli.system.machine import LINUX_SHORTCUTS

_LONGEST_WAIT_FOR_A_CORE = 0.5
"""Where the system does not say who waits for a core, a bot without one for so long is asleep."""


class Family(ABC):
    """A program and its descendants. Each system has its own way to find them."""

    def __init__(self) -> None:
        self.cpu = 0.0
        """The seconds of CPU time that all its processes had used at the last `measure`."""
        self.exceeded_mb: int | None = None
        """The memory limit, if the family was killed for going over it."""
        self.ended = False
        self._members: dict[int, psutil.Process] = {}
        self._cpu_of: dict[int, float] = {}  # as last seen, so also of those that have gone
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
            members, limit = self._members.values(), memory_mb << 20
            # The first sum is quick, but counts a page again for each process that shares it.
            if sum(map(_resident_bytes, members)) > limit and sum(map(_own_bytes, members)) > limit:
                self.exceeded_mb = memory_mb
                self.kill()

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
                for pid in alive:
                    with suppress(psutil.Error, OSError):
                        self._members[pid].kill()
                killed |= alive
                self._find_members()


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


def _resident_bytes(process: psutil.Process) -> int:
    try:
        return process.memory_info().rss
    except (psutil.Error, OSError):
        return 0


def _own_bytes(process: psutil.Process) -> int:
    """The resident memory, with only its share of the pages that other processes have too."""
    if sys.platform == "linux" and LINUX_SHORTCUTS:
        with suppress(psutil.Error, OSError):
            return process.memory_full_info().pss
    return _resident_bytes(process)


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
