"""A program and all that it starts, which cannot outlive us.

The program joins the process group of a tiny watcher that reads a pipe from us. However we end,
even by SIGKILL, the pipe closes and the watcher kills the group.
"""

import errno
import os
import signal
import subprocess
from contextlib import suppress
from contextvars import ContextVar
from pathlib import Path
from subprocess import DEVNULL, PIPE
from threading import Event

from raceway_cli.errors import BrokenBot, MachineError
from raceway_cli.players.sandbox import Program, command

_WATCHER = ["/bin/sh", "-c", "trap '' HUP INT TERM; read _; kill -s KILL 0"]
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
        self.cpu = 0.0
        try:
            self._watcher = subprocess.Popen(
                _WATCHER, stdin=PIPE, stdout=DEVNULL, stderr=DEVNULL, env={}, process_group=0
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

    def descendants(self) -> list[int]:
        """The program's live family. Counts their CPU time, which no one may wait to collect."""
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
        return [pid for pid, _ in family]

    def kill(self) -> None:
        """End the whole group now, and release its descriptors."""
        if self._watcher.returncode is not None:
            return
        # A descendant may have left the group.
        strays = [self._process.pid, *self.descendants()] if self.exit_status() is None else []
        for target in (-self._watcher.pid, *strays):
            with suppress(ProcessLookupError, PermissionError):
                os.kill(target, signal.SIGKILL)
        self.exit_status(wait=True)
        self._watcher.communicate()
        for pipe in self._pipes:
            pipe.close()


def _cannot_start(name: str, error: OSError) -> MachineError | BrokenBot:
    if error.errno in _OUR_FAULT:
        return MachineError(f"this machine cannot start another process: {error.strerror}")
    hint = {
        errno.ENOEXEC: "; a script needs a first line such as #!/bin/sh",
        errno.ENOENT: "; check its #! line, which must not end in CRLF",
    }.get(error.errno or 0, "")
    return BrokenBot(f"cannot run {name!r}: {error.strerror}{hint}")


def tell_exit(status: int) -> str:
    if status >= 0:
        return f"exited with status {status}"
    name = signal.Signals(-status).name if -status in set(signal.Signals) else "unnamed"
    return f"was killed by signal {-status} ({name})"
