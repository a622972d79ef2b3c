"""A lock between processes, which the system releases however its holder ends."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path


@contextmanager
def locked(path: Path, wait: bool = True) -> Iterator[None]:
    """Hold the lock file `path`. Without `wait`, raise BlockingIOError if another holds it."""
    from filelock import FileLock, Timeout

    path.parent.mkdir(parents=True, exist_ok=True)
    lock = FileLock(path)
    try:
        lock.acquire(blocking=wait)
    except Timeout:
        raise BlockingIOError(f"{path} is locked") from None
    try:
        yield
    finally:
        # Lock files lie among the user's own, so none is left. filelock does that on Windows, and
        # elsewhere it knows to start again when the file that it waited for has been removed.
        if sys.platform != "win32":
            with suppress(OSError):
                path.unlink()
        lock.release()
