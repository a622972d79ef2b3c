"""Tables that take seconds to build, kept for the process and on disk.

A file is a checksum followed by numpy's archive of plain arrays. It is written whole, under a lock
that makes other processes wait for it. Whatever goes wrong on disk costs time and nothing else.
Once the folder is full, the files that have not been used for longest are removed.
"""

import os
from collections.abc import Callable, Hashable, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from contextvars import copy_context
from functools import lru_cache
from hashlib import sha256
from io import BytesIO
from pathlib import Path
from threading import Timer
from typing import Any, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from raceway_cli.engine.evaluator import Unsolved
from raceway_cli.errors import RacewayError
from raceway_cli.reporter import end_progress, note, show_progress
from raceway_cli.system.files import write_whole
from raceway_cli.system.locks import locked

TABLES_VERSION = 3
"""Raise it when any table's content or shape changes."""

Tables = dict[str, NDArray[Any]]
T = TypeVar("T")

MAX_BYTES = 2_000_000_000
_LONG = 2  # seconds
_REFUSAL = "unsolved"
_CHECKSUM_BYTES = sha256().digest_size


def remembered(key: Hashable, make: Callable[[], T]) -> T:
    """`make()`, or what it gave for this key, if that is among the last few."""
    slot: list[T] = _slot(key)
    if not slot:
        slot.append(make())
    return slot[0]


@lru_cache(16)
def _slot(key: Hashable) -> list[Any]:
    return []


class TableCache(NamedTuple):
    """The tables of the set-up that has this `digest`. With no `folder`, none is kept on disk."""

    folder: Path | None
    digest: str

    def tables(self, name: str, build: Callable[[], Tables]) -> Tables:
        """The tables of that name. If `build` raises Unsolved, that is kept as well."""
        folder, file = self.folder, f"{name}-{TABLES_VERSION}-{self.digest}.tables"

        def fetch() -> Tables:
            if folder is None:
                return _attempt(build)
            if tables := _read(folder / file):
                return tables
            with _told_if_long(folder), _locked_if_possible(folder / f"{file}.lock"):
                return _read(folder / file) or _write(folder / file, _attempt(build))

        tables = remembered((file, folder), fetch)
        if _REFUSAL in tables:
            raise Unsolved(str(tables[_REFUSAL]))
        return tables


def in_steps(steps: Iterable[T], total: int | None = None) -> Iterator[T]:
    """The steps of a loop that builds tables, whose progress is shown."""
    try:
        for done, step in enumerate(steps):
            show_progress(done, total, "working out tables", unit="steps")
            yield step
    finally:
        end_progress()


@contextmanager
def _told_if_long(folder: Path) -> Iterator[None]:
    text = f"Working out tables for these rules. That is done once, and they are kept in {folder}."
    timer = Timer(_LONG, copy_context().run, (note, text, True))
    timer.start()
    try:
        yield
    finally:
        timer.cancel()


def _attempt(build: Callable[[], Tables]) -> Tables:
    try:
        return build()
    except Unsolved as why:
        return {_REFUSAL: np.array(str(why))}


@contextmanager
def _locked_if_possible(path: Path) -> Iterator[None]:
    with ExitStack() as stack:
        with suppress(OSError, RacewayError):
            stack.enter_context(locked(path))
        yield


def _read(path: Path) -> Tables | None:
    try:
        with path.open("rb", buffering=0) as file:
            checksum, archive = file.read(_CHECKSUM_BYTES), file.read()
    except OSError:
        return None
    if checksum != _checksum(path, archive):
        return None
    with suppress(OSError):
        os.utime(path)
    with np.load(BytesIO(archive), allow_pickle=False) as tables:
        return dict(tables)


def _write(path: Path, tables: Tables) -> Tables:
    buffer = BytesIO()
    arrays: dict[str, Any] = tables
    np.savez(buffer, **arrays)
    archive = buffer.getvalue()
    with suppress(OSError, RacewayError):
        write_whole(path, _checksum(path, archive) + archive)
        _make_room(path.parent)
    return tables


def _make_room(folder: Path) -> None:
    files = [(file.stat(), file) for file in folder.glob("*.tables")]
    files.sort(key=lambda entry: entry[0].st_mtime, reverse=True)
    kept = 0
    for facts, file in files:
        if (kept := kept + facts.st_size) > MAX_BYTES:
            file.unlink()


def _checksum(path: Path, archive: bytes) -> bytes:
    """It covers the name too, so that one set-up's file cannot pass for another's."""
    hasher = sha256(path.name.encode())
    hasher.update(archive)
    return hasher.digest()
