"""A group on Linux and macOS.

The program joins the process group of a tiny watcher that reads a pipe from us. However we end,
even by SIGKILL, the pipe closes and the watcher kills the group. It first kills those that left
the group, as `timeout` and `setsid` do, which it knows by a mark in their environment.
"""

import os
import select
import signal
import subprocess
import sys
from contextlib import suppress
from functools import partial
from subprocess import DEVNULL, PIPE
from threading import Event
from typing import Final

import psutil

from raceway_cli.system.family import Family
from raceway_cli.system.group import Group
from raceway_cli.system.machine import LINUX_SHORTCUTS
from raceway_cli.system.signals import keep_exit_statuses
from raceway_cli.system.threads import in_lasting_thread

assert sys.platform != "win32"

_CHUNK: Final = 1 << 16
_read: Final = os.read  # compiled code finds a Final without a lookup
_write: Final = os.write
_MARK: Final = "RACEWAY_GROUP"
_KILL_MARKED_BY_PROC: Final = f"""
for found in $(grep -ls "{_MARK}=$1" /proc/[0-9]*/environ); do
    found=${{found#/proc/}}
    kill -s KILL "${{found%/environ}}"
done
"""
_KILL_MARKED_BY_PS: Final = f"""
ps axeww -o pid= -o command= | while read -r pid rest; do
    case $rest in *"{_MARK}=$1"*) kill -s KILL "$pid" ;; esac
done
"""
_WATCHER: Final = f"""
trap '' HUP INT TERM
read _
{_KILL_MARKED_BY_PROC if LINUX_SHORTCUTS else _KILL_MARKED_BY_PS}
kill -s KILL 0
"""


class PosixGroup(Group):
    def __init__(self, argv: list[str], env: dict[str, str], folder: str) -> None:
        keep_exit_statuses()
        mark = os.urandom(8).hex()
        self._watcher = subprocess.Popen(
            ["/bin/sh", "-c", _WATCHER, "watcher", mark],
            stdin=PIPE,
            stdout=DEVNULL,
            stderr=DEVNULL,
            env={"PATH": os.defpath},
            process_group=0,
        )
        try:
            self._family = PosixFamily(self._watcher.pid, mark)
            self._killed = Event()
            start = partial(
                subprocess.Popen,
                argv,
                stdin=PIPE,
                stdout=PIPE,
                stderr=PIPE,
                cwd=folder,
                env=env | {_MARK: mark},
                process_group=self._watcher.pid,
            )
            # A sandbox dies with its parent, which to Linux is the thread that started it.
            self._process = process = in_lasting_thread(start, until=self._killed)
        except BaseException:
            self._watcher.communicate()
            raise
        super().__init__(self._family)
        self._family.add(process.pid)
        assert process.stdin and process.stdout and process.stderr
        self._pipes = [process.stdin, process.stdout, process.stderr]
        self._stdin_fd = process.stdin.fileno()
        self._stdout_fd = process.stdout.fileno()
        self._stderr_fd = process.stderr.fileno()
        for pipe in self._pipes:
            os.set_blocking(pipe.fileno(), False)
        self._poll = select.poll()
        self._poll.register(self._stdout_fd, select.POLLIN)
        self._poll.register(self._stderr_fd, select.POLLIN)
        self._unsent = b""

    def write(self, data: bytes) -> None:
        try:
            sent = _write(self._stdin_fd, data)
        except BlockingIOError:
            sent = 0
        except BrokenPipeError:
            self.stdin_closed = True
            sent = len(data)
        if sent < len(data):
            self._unsent, self.writing = data[sent:], True
            self._poll.register(self._stdin_fd, select.POLLOUT)

    def wait(self, milliseconds: int) -> bool:
        ready: list[tuple[int, int]] = self._poll.poll(milliseconds)
        for descriptor, _ in ready:
            if descriptor == self._stdin_fd:
                self._stop_writing()
                self.write(self._unsent)
                continue
            chunk = _read(descriptor, _CHUNK)
            if not chunk:
                self._poll.unregister(descriptor)
                if descriptor == self._stdout_fd:
                    self.stdout_closed = True
            elif descriptor == self._stdout_fd:
                self.stdout += chunk
            else:
                self.stderr += chunk
        return len(ready) > 0

    def _stop_writing(self) -> None:
        if self.writing:
            self.writing = False
            self._poll.unregister(self._stdin_fd)

    def close_stdin(self) -> None:
        self._stop_writing()
        self._pipes[0].close()

    def exit_status(self) -> int | None:
        self._reap(os.WNOHANG)
        return self._process.returncode

    def _reap(self, options: int) -> None:
        process = self._process
        if process.returncode is None:
            pid, status, usage = os.wait4(process.pid, options)
            if pid:
                process.returncode = os.waitstatus_to_exitcode(status)
                self._family.reaped_cpu = usage.ru_utime + usage.ru_stime

    def kill(self) -> None:
        if self._watcher.returncode is not None:
            return
        self._family.kill()
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(self._watcher.pid, signal.SIGKILL)
        if self.exit_status() is None:
            os.kill(self._process.pid, signal.SIGKILL)
            self._reap(0)
        self._killed.set()
        self._watcher.communicate()
        for pipe in self._pipes:
            pipe.close()


class PosixFamily(Family):
    """Knows a member by its parent, its process group, or the mark in its environment."""

    def __init__(self, process_group: int, mark: str) -> None:
        super().__init__()
        self.reaped_cpu = 0.0
        """The CPU time of the program and the children that it waited for, once it has exited."""
        self._process_group = process_group
        self._mark = mark
        self._seen = set(psutil.pids())

    def add(self, pid: int) -> None:
        with suppress(psutil.Error):
            self._members[pid] = psutil.Process(pid)

    def _find_members(self) -> None:
        # Each process is examined once, so this stays quick on a machine that has thousands.
        running = set(psutil.pids())
        newcomers = running - self._seen - self._members.keys()
        self._seen = running
        for pid in self._members.keys() - running:
            del self._members[pid]
        while found := {pid for pid in newcomers if self._belongs(pid)}:
            for pid in found:
                self.add(pid)
            newcomers -= found

    def _belongs(self, pid: int) -> bool:
        try:
            if os.getpgid(pid) == self._process_group:
                return True
            process = psutil.Process(pid)
            return process.ppid() in self._members or process.environ().get(_MARK) == self._mark
        except (psutil.Error, OSError):
            return False

    def _cpu_by_the_system(self) -> float:
        total = self.reaped_cpu
        for member in self._members.values():
            with suppress(psutil.Error):
                times = member.cpu_times()
                total += times.user + times.system + times.children_user + times.children_system
        return total
