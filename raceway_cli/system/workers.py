"""Starting another Python of our own, which must not import anything from the current folder.

Python searches the current folder before its own library. Bots are kept there, so a stranger's
`random.py` would run as part of raceway, outside the sandbox.
"""

import os
import sys
import sysconfig
import threading
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager, suppress
from importlib import import_module
from importlib.machinery import ModuleSpec, PathFinder
from pathlib import Path
from typing import Any

from raceway_cli.errors import MachineError
from raceway_cli.system import signals

_READY = b"ready"
_MOST_IN_A_WAIT = 60 if sys.platform == "win32" else sys.maxsize  # Windows takes 63 handles
_starting = threading.Lock()


def import_path() -> list[str]:
    """Where we find modules, less the current folder, unless Python or raceway is in it."""
    installed = {os.path.realpath(folder) for folder in sysconfig.get_paths().values()}
    unsafe = {os.path.realpath(os.curdir)} - installed
    folders = [folder for folder in sys.path if os.path.realpath(folder) not in unsafe]
    ours = str(Path(__file__).parents[2])
    return folders if ours in folders else [*folders, ours]


class _ModulesHere:
    """Lets a worker import from the current folder what we have imported there, and nothing else.

    That is how it finds an added game in that game's own folder."""

    def __init__(self) -> None:
        self._folder = os.path.realpath(os.curdir)
        is_searched = self._folder in map(os.path.realpath, sys.path)
        self._names = set(filter(self._is_from_here, list(sys.modules) if is_searched else ()))

    def _is_from_here(self, name: str) -> bool:
        found = None if "." in name else PathFinder.find_spec(name, [self._folder])
        ours = getattr(sys.modules.get(name), "__file__", None)
        return bool(found and found.origin and ours and os.path.samefile(found.origin, ours))

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        return PathFinder.find_spec(name, [self._folder]) if name in self._names else None

    def find_distributions(self, context: Any) -> Iterable[Any]:
        """The folder's distributions, whose entry points name the games."""
        from importlib.metadata import distributions

        is_search = self._names and context.path is sys.path
        return distributions(name=context.name, path=[self._folder]) if is_search else ()


class WorkerProcess:
    """A process that calls `serve(pipe)` of a module, and the pipe to it."""

    _one_has_started = False

    def __init__(self, module: str) -> None:
        import multiprocess

        signals.keep_exit_statuses()
        context = multiprocess.get_context("spawn")
        self._ready = False
        self._unsent: list[bytes] = []
        try:
            self._pipe, theirs = context.Pipe()
            arguments = theirs, module, _ModulesHere()
            self._process = context.Process(target=_start, args=arguments, daemon=True)
            with _isolated_spawning():
                self._process.start()
        except OSError as error:
            raise MachineError(f"cannot start a worker: {error.strerror}") from None
        theirs.close()

    def send(self, message: bytes) -> None:
        """Send a message, or hold it until the worker has started, so as never to block."""
        if not self._ready:
            self._unsent.append(message)
            return
        with suppress(OSError):  # `receive` will find it dead
            self._pipe.send_bytes(message)

    @staticmethod
    def with_news(workers: "Collection[WorkerProcess]", timeout: float) -> "list[WorkerProcess]":
        """Wait for some of the workers to send a message or die, and return those."""
        from multiprocess.connection import wait

        # On Windows the pipe of a worker that dies while starting stays open, so watch both.
        signs = {sign: w for w in workers for sign in (w._pipe, w._process.sentinel)}
        handles, most = list(signs), _MOST_IN_A_WAIT
        if len(handles) <= most:
            ready = wait(handles, timeout)
        else:
            lots = [handles[start : start + most] for start in range(0, len(handles), most)]
            patience = min(timeout, 0.02) / len(lots)  # the caller will ask again
            ready = [sign for lot in lots for sign in wait(lot, patience)]
        return list(dict.fromkeys(signs[sign] for sign in ready))

    def receive(self) -> bytes | None:
        """Read the message that waits in the pipe. None stands for the worker's greeting.

        Raises EOFError if the worker died, and MachineError if it could not start.
        """
        try:
            if not self._pipe.poll():
                raise EOFError
            message: bytes = self._pipe.recv_bytes()
        except (EOFError, OSError):
            self._process.join(1)
            status = self._process.exitcode
            if not self._ready and status is not None and not self._was_killed(status):
                raise MachineError(
                    f"a worker cannot start: {sys.executable} exited with status {status}"
                ) from None
            raise EOFError from None
        if self._ready:
            return message
        if message != _READY:
            raise MachineError(f"a worker cannot start: {message.decode()}")
        self._ready = WorkerProcess._one_has_started = True
        while self._unsent:
            self.send(self._unsent.pop(0))
        return None

    def _was_killed(self, status: int) -> bool:
        """Whether a worker that ended while starting was killed, and so may be replaced."""
        if sys.platform == "win32":  # where the killer chooses the status
            return self._one_has_started
        return status <= 0

    def ask_to_stop(self) -> None:
        self._process.terminate()

    def reap(self, patience: float) -> None:
        """Wait so many seconds for the process to exit, then kill it."""
        self._pipe.close()
        self._process.join(max(patience, 0))
        self._process.kill()
        self._process.join()
        self._process.close()


def parent_is_alive() -> bool:
    """Whether the process that started this worker still runs."""
    import multiprocess

    parent = multiprocess.parent_process()
    if sys.platform != "win32" and os.getppid() != parent.pid:
        return False  # `is_alive` watches a pipe, which a fork of the parent may still hold
    return bool(parent.is_alive())


@contextmanager
def _isolated_spawning() -> Iterator[None]:
    """Have multiprocess start Python with -P and our import path, and not rerun the user's script.

    It has no options for these, so two of its functions are replaced for the moment. Setting
    PYTHONSAFEPATH instead would reach the bots, which do import from their own folders.
    """
    from multiprocess import resource_tracker, spawn, util

    with _starting:
        usual_flags, usual_data = util._args_from_interpreter_flags, spawn.get_preparation_data

        def preparation_data(name: str) -> dict[str, Any]:
            data = {k: v for k, v in usual_data(name).items() if not k.startswith("init_main")}
            return data | {"sys_path": import_path()}

        util._args_from_interpreter_flags = lambda: [*usual_flags(), "-P"]
        spawn.get_preparation_data = preparation_data
        try:
            if sys.platform != "win32":
                resource_tracker.ensure_running()  # first, since starting it unblocks Ctrl-C
            with signals.ctrl_c_postponed():
                yield
        finally:
            util._args_from_interpreter_flags, spawn.get_preparation_data = usual_flags, usual_data


def _start(pipe: Any, module: str, modules_here: _ModulesHere) -> None:
    """The first thing that a worker runs."""
    try:
        try:
            signals.handle_as_worker()
            sys.meta_path.append(modules_here)
            serve = import_module(module).serve
        except Exception as error:
            pipe.send_bytes(f"{type(error).__name__}: {error}".encode(errors="replace"))
        else:
            pipe.send_bytes(_READY)
            serve(pipe)
    except (EOFError, ConnectionError, SystemExit):
        pass
    os._exit(0)  # the bots are gone, and tearing down the caches would only take time
