"""The interface to a running program together with every process that it starts.

A group cannot outlive us, and nothing that it does can block us. `start_group` picks the body
for this operating system.
"""

import errno
import signal
import sys
from abc import ABC, abstractmethod
from contextvars import ContextVar
from threading import Event
from typing import TYPE_CHECKING, Final

from mypy_extensions import mypyc_attr

from raceway_cli.errors import BrokenBot, MachineError
from raceway_cli.system.sandbox import SCRATCH, Program, command

if TYPE_CHECKING:
    from raceway_cli.system.family import Family

TIMER_SLACK: Final = 0.016 if sys.platform == "win32" else 0.002
"""By how many seconds a wait may run over when all is well."""

_MACHINE_ERRORS: Final = (errno.EMFILE, errno.ENFILE, errno.ENOMEM, errno.EAGAIN)

stop_flag: ContextVar[Event | None] = ContextVar("stop_flag", default=None)
"""Stands in for Ctrl-C in a thread, which no signal reaches."""


class Stopped(Exception):
    """This thread's stop flag is set."""


def heed_stop_flag() -> None:
    if (flag := stop_flag.get()) and flag.is_set():
        raise Stopped


@mypyc_attr(allow_interpreted_subclasses=True)
class Group(ABC):
    """A running program, the pipes to it, and the family of its processes."""

    def __init__(self, family: "Family") -> None:
        self.family = family
        self.stdout = b""
        """What `wait` has read from the program's stdout. The caller removes what it has used."""
        self.stderr = b""
        self.writing = False
        """Whether some of the last `write` has yet to go into the pipe."""
        self.stdin_closed = False
        """Whether the program was found to have closed its input."""
        self.stdout_closed = False

    @abstractmethod
    def write(self, data: bytes) -> None:
        """Begin to send `data`. `wait` sends what the pipe does not take at once."""

    @abstractmethod
    def wait(self, milliseconds: int) -> bool:
        """Move bytes through the pipes, waiting so long for any. Says whether a pipe was ready."""

    @abstractmethod
    def close_stdin(self) -> None:
        """End the program's input."""

    @abstractmethod
    def exit_status(self) -> int | None:
        """The program's status, negative for a signal, or None while it runs."""

    @abstractmethod
    def kill(self) -> None:
        """Count the family's CPU time, end all of it now, and close the pipes."""

    def tell_exit(self, status: int) -> str:
        """How the program ended, as the rest of a sentence that begins with "it"."""
        if limit := self.family.exceeded_mb:
            return f"was stopped for using over {limit:,} MB of memory, the limit of --memory-mb"
        if sys.platform == "win32":
            return f"exited with status {status if status < 1 << 16 else hex(status)}"
        names = {number.value: number.name for number in signal.Signals}
        if status < 0:
            return f"was killed by signal {-status} ({names.get(-status, 'unnamed')})"
        # A shell, and the sandbox, pass a signal on as 128 plus its number.
        passed_on = f" (as for {names[status - 128]})" if status - 128 in names else ""
        return f"exited with status {status}{passed_on}"


def start_group(program: Program, memory_mb: int | None, writable: bool = False) -> Group:
    """Start `program`, or raise BrokenBot. `writable` lets it change its folder in the sandbox."""
    from raceway_cli.system.family import limit_memory

    if sys.platform == "win32":
        from raceway_cli.system.windows import WindowsGroup as Body
    else:
        from raceway_cli.system.posix import PosixGroup as Body

    argv, env = command(program, writable)
    try:
        group = Body(argv, env, program.folder)
    except OSError as error:
        if error.errno in _MACHINE_ERRORS:
            raise MachineError(
                f"this machine cannot start another process: {error.strerror}"
            ) from None
        hint = ""
        if error.errno == errno.ENOEXEC and sys.platform != "win32":
            hint = "; a script needs a first line such as #!/bin/sh"
        raise BrokenBot(f"cannot run {program.argv[0]!r}: {error.strerror}{hint}") from None
    if memory_mb is not None:
        group.family.scratch = SCRATCH if program.sandbox else ()
        limit_memory(group.family, memory_mb)
    return group
