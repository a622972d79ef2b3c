"""A program and all that it starts, which cannot outlive us.

The program joins the process group of a tiny watcher that reads a pipe from us. However we end,
even by SIGKILL, the pipe closes and the watcher kills the group. It first kills those that left
the group, as `timeout` does, which it knows by a mark in their environment.
"""

import errno
import os
import select
import signal
import subprocess
from contextlib import suppress
from contextvars import ContextVar
from pathlib import Path
from subprocess import DEVNULL, PIPE
from threading import Event

from raceway_cli.errors import BrokenBot, MachineError
from raceway_cli.players.sandbox import Program, command

_WATCHER = """
trap '' HUP INT TERM
read _
for found in $(grep -ls "RACEWAY_GROUP=$1" /proc/[0-9]*/environ); do
    found=${found#/proc/}
    kill -s KILL "${found%/environ}"
done
kill -s KILL 0
"""
_OUR_FAULT = (errno.EMFILE, errno.ENFILE, errno.ENOMEM, errno.EAGAIN)

stop_flag: ContextVar[Event | None] = ContextVar("stop_flag", default=None)
"""Stands in for Ctrl-C in a thread, which no signal reaches."""


class Stopped(Exception):
    """This thread's stop flag is set."""


def heed_stop_flag() -> None:
    if (flag := stop_flag.get()) and flag.is_set():
        raise Stopped


class Group:
    """Starts `program` with three pipes, whose descriptors do not block. Raises BrokenBot."""

    def __init__(self, program: Program, memory_mb: int | None, writable: bool = False) -> None:
        argv, env = command(program, memory_mb, writable)
        mark = env["RACEWAY_GROUP"] = os.urandom(8).hex()
        self.cpu = 0.0
        try:
            self._watcher = subprocess.Popen(
                ["/bin/sh", "-c", _WATCHER, "watcher", mark],
                stdin=PIPE,
                stdout=DEVNULL,
                stderr=DEVNULL,
                env={"PATH": os.defpath},
                process_group=0,
            )
            try:
                self._process = process = subprocess.Popen(
                    argv,
                    stdin=PIPE,
                    stdout=PIPE,
                    stderr=PIPE,
                    cwd=program.folder,
                    env=env,
                    process_group=self._watcher.pid,
                )
            except BaseException:
                self._watcher.communicate()
                raise
        except OSError as error:
            raise _cannot_start(program.argv[0], error) from None
        assert process.stdin and process.stdout and process.stderr
        self._pipes = process.stdin, process.stdout, process.stderr
        self.stdin, self.stdout, self.stderr = (pipe.fileno() for pipe in self._pipes)
        for descriptor in (self.stdin, self.stdout, self.stderr):
            os.set_blocking(descriptor, False)

    def exit_status(self, wait: bool = False) -> int | None:
        """The program's status, negative for a signal, or None while it runs."""
        process = self._process
        if process.returncode is None:
            pid, status, usage = os.wait4(process.pid, 0 if wait else os.WNOHANG)
            if pid:
                process.returncode = os.waitstatus_to_exitcode(status)
                self.cpu = max(self.cpu, usage.ru_utime + usage.ru_stime)
        return process.returncode

    def close_input(self) -> None:
        self._pipes[0].close()

    def count_cpu(self) -> None:
        """Count the CPU time of the program's live family, which no one may wait to collect."""
        children: dict[int, list[tuple[int, int]]] = {}
        for path in Path("/proc").glob("[0-9]*"):
            with suppress(OSError, IndexError):
                fields = (path / "stat").read_bytes().rpartition(b")")[2].split()
                ticks = sum(map(int, fields[11:15]))
                children.setdefault(int(fields[1]), []).append((int(path.name), ticks))
        family = [child for child in children.get(os.getpid(), []) if child[0] == self._process.pid]
        for pid, _ in family:
            family += children.get(pid, [])
        self.cpu = max(self.cpu, sum(ticks for _, ticks in family) / os.sysconf("SC_CLK_TCK"))

    def kill(self) -> None:
        """End the whole group now, and release its descriptors."""
        if self._watcher.returncode is not None:
            return
        if self.exit_status() is None:
            self.count_cpu()
            os.kill(self._process.pid, signal.SIGKILL)
            self.exit_status(wait=True)
        if self._pipes_are_held():
            with suppress(subprocess.TimeoutExpired):
                self._watcher.communicate(timeout=1)
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(self._watcher.pid, signal.SIGKILL)
        self._watcher.wait()
        for pipe in (*self._pipes, self._watcher.stdin):
            if pipe:
                pipe.close()

    def _pipes_are_held(self) -> bool:
        """Whether the program left a process behind, which is then worth the watcher's search."""
        poll = select.poll()
        for descriptor in (self.stdout, self.stderr):
            poll.register(descriptor, select.POLLHUP)
        return len(poll.poll(0)) < 2


def _cannot_start(name: str, error: OSError) -> MachineError | BrokenBot:
    if error.errno in _OUR_FAULT:
        return MachineError(f"this machine cannot start another process: {error.strerror}")
    hint = {
        errno.ENOEXEC: "; a script needs a first line such as #!/bin/sh",
        errno.ENOENT: "; check its #! line, which must not end in CRLF",
    }.get(error.errno or 0, "")
    return BrokenBot(f"cannot run {name!r}: {error.strerror}{hint}")


def tell_exit(status: int) -> str:
    names = {number.value: number.name for number in signal.Signals}
    if status < 0:
        return f"was killed by signal {-status} ({names.get(-status, 'unnamed')})"
    # A shell, and the sandbox, pass a signal on as 128 plus its number.
    passed_on = f" (as for {names[status - 128]})" if status - 128 in names else ""
    return f"exited with status {status}{passed_on}"
