"""A group on Windows.

The program is put in a Job Object before it runs, and so is all that it starts. Only we hold the
job, and Windows kills its processes when we let go, however we end. The pipes are named pipes,
since only those can be read and written without blocking ("overlapped").
"""

import _winapi
import ctypes
import msvcrt
import os
import re
import subprocess
import sys
from contextlib import ExitStack, suppress
from ctypes import wintypes
from functools import cache
from typing import Any

import psutil

from raceway_cli.errors import BrokenBot
from raceway_cli.system.family import Family
from raceway_cli.system.group import Group
from raceway_cli.system.shell import in_double_quotes
from raceway_cli.text import quoted

assert sys.platform == "win32"

_CHUNK = 1 << 16
_CREATE_SUSPENDED = 0x4
_VIRTUAL_TERMINAL_PROCESSING = 0x4
_PIPE_ACCESS_OUTBOUND = 0x2
_PROCESS_SET_QUOTA_AND_TERMINATE = 0x101
_KILL_ON_JOB_CLOSE = 0x2000
_DIE_ON_UNHANDLED_EXCEPTION = 0x400  # or else a crash waits behind a dialog box

_kernel32 = ctypes.WinDLL("kernel32", use_last_error=True)
_kernel32.CreateJobObjectW.restype = wintypes.HANDLE


class WindowsGroup(Group):
    def __init__(self, argv: list[str], env: dict[str, str], folder: str) -> None:
        executable, command_line = _command_line(argv)
        with ExitStack() as ours, ExitStack() as theirs:
            self._job = JobObject()
            ours.callback(self._job.close)
            pipes = []
            for we_write in (True, False, False):
                pipes.append(pipe := _Pipe(we_write))
                ours.callback(pipe.close)
                theirs.callback(os.close, pipe.their_end)
            self._stdin, self._stdout, self._stderr = pipes
            self._process = subprocess.Popen(
                command_line,
                executable=executable,
                stdin=self._stdin.their_end,
                stdout=self._stdout.their_end,
                stderr=self._stderr.their_end,
                cwd=folder,
                env=env,
                # A process group of its own keeps our Ctrl-C from it.
                creationflags=_CREATE_SUSPENDED | subprocess.CREATE_NEW_PROCESS_GROUP,
            )
            ours.callback(self._process.wait)
            ours.callback(self._process.kill)
            self._job.add(self._process.pid)
            psutil.Process(self._process.pid).resume()
            self._resources = ours.pop_all()
        super().__init__(self._job)
        self._stdout.begin_read()
        self._stderr.begin_read()

    def write(self, data: bytes) -> None:
        self._stdin.begin_write(data)
        self._finish_write()

    def _finish_write(self) -> None:
        if self._stdin.is_done():
            self._stdin.finish()
        self.writing = self._stdin.operation is not None
        self.stdin_closed = self._stdin.broken

    def wait(self, milliseconds: int) -> bool:
        pipes = self._stdin, self._stdout, self._stderr
        events = [pipe.operation.event for pipe in pipes if pipe.operation]
        if events:
            outcome = _winapi.WaitForMultipleObjects(events, False, milliseconds)
            ready = outcome != _winapi.WAIT_TIMEOUT
        else:
            with suppress(subprocess.TimeoutExpired):
                self._process.wait(milliseconds / 1000)
            ready = False
        if ready:
            self._finish_write()
            self.stdout += self._stdout.take_chunk()
            self.stderr += self._stderr.take_chunk()
        self.stdout_closed = self._stdout.broken
        return ready

    def close_stdin(self) -> None:
        self._stdin.close()
        self.writing = False

    def exit_status(self) -> int | None:
        return self._process.poll()

    def kill(self) -> None:
        self._job.kill()
        self._resources.close()


def _command_line(argv: list[str]) -> tuple[str, str]:
    """The file to start, and the one text in which Windows gives a program its arguments."""
    if not argv[0].lower().endswith((".bat", ".cmd")):
        return argv[0], subprocess.list2cmdline(argv)
    # cmd.exe runs a batch file. Between quotes, it leaves alone all but these.
    for word in argv:
        if re.search(r'["%\r\n]', word):
            raise BrokenBot(
                f"Windows cannot give a batch file {quoted(word)} as text, since it has a quote, "
                "a % or a line break; run the bot's program directly"
            )
    words = (
        word if re.fullmatch(r"[\w.:/\\-]+", word) else in_double_quotes(word) for word in argv
    )
    cmd = os.path.join(os.environ["SYSTEMROOT"], "System32", "cmd.exe")
    return cmd, f'cmd.exe /d /v:off /s /c "{" ".join(words)}"'


class _Pipe:
    """Our end of a pipe, on which one read or write at a time is under way."""

    def __init__(self, we_write: bool) -> None:
        self.operation: _winapi.Overlapped | None = None
        self.broken = False
        name = rf"\\.\pipe\raceway-{os.urandom(16).hex()}"
        access = _PIPE_ACCESS_OUTBOUND if we_write else _winapi.PIPE_ACCESS_INBOUND
        mode = access | _winapi.FILE_FLAG_OVERLAPPED | _winapi.FILE_FLAG_FIRST_PIPE_INSTANCE
        self._handle = _winapi.CreateNamedPipe(name, mode, 0, 1, _CHUNK, _CHUNK, 0, _winapi.NULL)
        # Runtimes query and set the attributes of their standard pipes, which needs these rights.
        read_attributes, write_attributes = 0x80, 0x100
        rights = _winapi.GENERIC_READ if we_write else _winapi.GENERIC_WRITE
        rights |= read_attributes | write_attributes
        theirs = _winapi.CreateFile(name, rights, 0, 0, _winapi.OPEN_EXISTING, 0, _winapi.NULL)
        self.their_end = msvcrt.open_osfhandle(theirs, 0)

    def begin_read(self) -> None:
        try:
            self.operation, _ = _winapi.ReadFile(self._handle, _CHUNK, overlapped=True)
        except BrokenPipeError:
            self.broken = True

    def begin_write(self, data: bytes) -> None:
        try:
            self.operation, _ = _winapi.WriteFile(self._handle, data, overlapped=True)
        except BrokenPipeError:
            self.broken = True

    def is_done(self) -> bool:
        if self.operation is None:
            return False
        return _winapi.WaitForSingleObject(self.operation.event, 0) == _winapi.WAIT_OBJECT_0

    def finish(self) -> bytes:
        """Conclude the operation that is done, and return what it read."""
        operation, self.operation = self.operation, None
        assert operation
        try:
            operation.GetOverlappedResult(True)
        except BrokenPipeError:
            self.broken = True
            return b""
        return operation.getbuffer() or b""

    def take_chunk(self) -> bytes:
        """What has been read, if anything. The next read begins at once."""
        if not self.is_done():
            return b""
        chunk = self.finish()
        if not self.broken:
            self.begin_read()
        return chunk

    def close(self) -> None:
        if self.operation:
            self.operation.cancel()
            with suppress(OSError):
                self.finish()
        if self._handle:
            _winapi.CloseHandle(self._handle)
            self._handle = _winapi.NULL


class _Accounting(ctypes.Structure):
    """JOBOBJECT_BASIC_ACCOUNTING_INFORMATION. Times are in units of 100 ns."""

    CLASS = 1
    _fields_ = (
        ("user_time", ctypes.c_int64),
        ("kernel_time", ctypes.c_int64),
        ("period_times", ctypes.c_int64 * 2),
        ("counts", wintypes.DWORD * 4),
    )


class _ProcessIds(ctypes.Structure):
    """JOBOBJECT_BASIC_PROCESS_ID_LIST."""

    CLASS = 3
    _fields_ = (
        ("assigned", wintypes.DWORD),
        ("listed", wintypes.DWORD),
        ("ids", ctypes.c_size_t * 4096),
    )


class _ExtendedLimits(ctypes.Structure):
    """JOBOBJECT_EXTENDED_LIMIT_INFORMATION."""

    CLASS = 9
    _fields_ = (
        ("time_limits", ctypes.c_int64 * 2),
        ("flags", wintypes.DWORD),
        ("working_set_limits", ctypes.c_size_t * 2),
        ("process_limit", wintypes.DWORD),
        ("affinity", ctypes.c_size_t),
        ("priorities", wintypes.DWORD * 2),
        ("io_counters", ctypes.c_uint64 * 6),
        ("memory_limits_and_peaks", ctypes.c_size_t * 4),
    )


class JobObject(Family):
    """A family that Windows itself keeps track of."""

    def __init__(self) -> None:
        super().__init__()
        self._handle = wintypes.HANDLE(_checked(_kernel32.CreateJobObjectW(None, None)))
        limits = _ExtendedLimits(flags=_KILL_ON_JOB_CLOSE | _DIE_ON_UNHANDLED_EXCEPTION)
        _checked(
            _kernel32.SetInformationJobObject(
                self._handle, limits.CLASS, ctypes.byref(limits), ctypes.sizeof(limits)
            )
        )

    def add(self, pid: int) -> None:
        process = _winapi.OpenProcess(_PROCESS_SET_QUOTA_AND_TERMINATE, False, pid)
        try:
            _checked(_kernel32.AssignProcessToJobObject(self._handle, wintypes.HANDLE(process)))
        finally:
            _winapi.CloseHandle(process)

    def close(self) -> None:
        with self._lock:
            _kernel32.TerminateJobObject(self._handle, 1)
            _kernel32.CloseHandle(self._handle)
            self._handle = wintypes.HANDLE()

    def _query(self, answer: _Accounting | _ProcessIds) -> None:
        if self._handle:  # a null handle would name the job that we ourselves are in
            _kernel32.QueryInformationJobObject(
                self._handle, answer.CLASS, ctypes.byref(answer), ctypes.sizeof(answer), None
            )

    def _find_members(self) -> None:
        self._query(listing := _ProcessIds())
        known, self._members = self._members, {}
        for pid in listing.ids[: listing.listed]:
            with suppress(psutil.Error, OSError):
                self._members[pid] = known.get(pid) or psutil.Process(pid)

    def _cpu_by_the_system(self) -> float:
        self._query(accounting := _Accounting())
        return float(accounting.user_time + accounting.kernel_time) / 1e7


@cache
def end_children_with_us() -> JobObject:
    """Join a job, so that even a bot that has yet to join its own cannot outlive this process."""
    job = JobObject()
    job.add(os.getpid())
    return job


def ignore_ctrl_c(ignore: bool) -> None:
    """Set whether this process, and those that it starts from now on, are deaf to Ctrl-C."""
    _kernel32.SetConsoleCtrlHandler(None, ignore)


def obey_escape_codes(descriptor: int) -> None:
    """Have a console take the codes for colors and the cursor, as other terminals do."""
    console, mode = wintypes.HANDLE(msvcrt.get_osfhandle(descriptor)), wintypes.DWORD()
    if _kernel32.GetConsoleMode(console, ctypes.byref(mode)):
        _kernel32.SetConsoleMode(console, mode.value | _VIRTUAL_TERMINAL_PROCESSING)


def _checked(result: Any) -> Any:
    if not result:
        raise ctypes.WinError(ctypes.get_last_error())
    return result
