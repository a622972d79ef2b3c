"""Reading text files, writing files whole, and telling a bad file from a failing machine."""

import errno
import io
import json
import os
import sys
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from raceway_cli.errors import BadInput, MachineError
from raceway_cli.text import suggest

STDIN = Path("/dev/stdin")
"""Stands for standard input, also on Windows, which has no such file."""
MAX_LINE = 1 << 20
UNDECODABLE = "\ufffd"
SAVE_AS_UTF8 = "this is not UTF-8 text; save the file as UTF-8"

_PATIENCE = 3.0
_PRIVATE = 0o600
_MACHINE_FAILURES = (
    errno.ENOSPC,
    errno.EDQUOT,
    errno.EIO,
    errno.EMFILE,
    errno.ENFILE,
    errno.ENOMEM,
)


def raise_if_machine_failed(path: Path, error: BaseException) -> None:
    """Raise MachineError if `error` is the machine's fault, so that no file or bot is blamed."""
    if isinstance(error, OSError) and error.errno in _MACHINE_FAILURES:
        raise MachineError(f"{path}: {error.strerror}") from None


@contextmanager
def writing(path: Path) -> Iterator[None]:
    """Report a failure to write at or under `path` as the machine's."""
    try:
        yield
    except OSError as error:
        raise MachineError(f"cannot write {path}: {error.strerror}") from None


def unreadable(path: Path, error: OSError) -> BadInput:
    """Say why a file cannot be opened, with its neighbour's name if it looks like a typo."""
    raise_if_machine_failed(path, error)
    if os.path.isdir(path) and sys.platform == "win32":  # which says "Permission denied"
        return BadInput(f"{path}: {os.strerror(errno.EISDIR)}")
    if not isinstance(error, FileNotFoundError):
        return BadInput(f"{path}: {error.strerror}")
    try:
        hint = suggest(path.name, os.listdir(path.parent))
    except OSError:
        hint = ""
    return BadInput(f"{path}: no such file" + (f"; {hint}" if hint.endswith("?") else ""))


def is_stream(path: Path) -> bool:
    """Whether this can be read only once, like a pipe."""
    if path == STDIN and sys.platform != "linux":  # only Linux opens a redirected file afresh
        return True
    return path.exists() and not path.is_file() and not path.is_dir()


@contextmanager
def _opened(path: Path) -> Iterator[io.TextIOWrapper]:
    """Open a text file. Any line end reads as `\\n`, and a bad byte as UNDECODABLE."""
    try:
        with open(0 if path == STDIN else path, "rb", closefd=path != STDIN) as file:
            yield io.TextIOWrapper(file, json.detect_encoding(file.peek(4)), errors="replace")
    except OSError as error:
        raise unreadable(path, error) from None


def read_beginning(path: Path, characters: int) -> str:
    with _opened(path) as file:
        return file.read(characters)


def read_text(path: Path, limit: int) -> str:
    """Read a whole file of at most `limit` characters."""
    text = read_beginning(path, limit + 1)
    if len(text) > limit:
        raise BadInput(f"{path}: the file is larger than the limit of {limit >> 10:,} KiB")
    return text


def read_lines(path: Path) -> Iterator[tuple[int, str]]:
    """Yield the numbered lines that are not blank, one at a time, from a file of any size."""
    with _opened(path) as file:
        for number, line in enumerate(iter(lambda: file.readline(MAX_LINE + 1), ""), 1):
            if len(line) > MAX_LINE:
                raise BadInput(f"{path}:{number}: the line is longer than the limit of 1 MiB")
            if UNDECODABLE in line:
                raise BadInput(f"{path}:{number}: {SAVE_AS_UTF8}")
            # Joined files have a BOM in the middle, and DOS ends a file with Ctrl-Z.
            if line := line.strip(" \t\n\xa0\ufeff\x1a"):
                yield number, line


def replace(draft: Path, path: Path) -> None:
    """Move a file over another. Windows refuses while that is open, so there we wait a little."""
    deadline = time.monotonic() + _PATIENCE
    while True:
        try:
            draft.replace(path)
            return
        except PermissionError:
            if sys.platform != "win32":
                raise
            if time.monotonic() > deadline:
                raise MachineError(
                    f"cannot replace {path}: another program has it open, or it is read-only"
                ) from None
            time.sleep(0.05)


def allow_removal(files: Iterable[Path]) -> None:
    """Windows removes no file that is read-only. Elsewhere, only its folder's mode counts."""
    if sys.platform == "win32":
        for file in files:
            file.chmod(0o600)


def make_private(path: Path) -> None:
    """Let only its owner read a file, if it is there, is ours, and its file system has modes."""
    with suppress(OSError):
        path.chmod(_PRIVATE)


def create(path: Path, private: bool) -> None:
    """Make an empty file. Only its owner may ever read one that is `private`."""
    path.touch(_PRIVATE if private else 0o666, exist_ok=False)


@contextmanager
def folder_if_used(folder: Path) -> Iterator[None]:
    """Make a folder and its parents, and remove again those that are new and were left empty."""
    new = [path for path in (folder, *folder.parents) if not path.exists()]
    try:
        with writing(folder):
            folder.mkdir(parents=True, exist_ok=True)
        yield
    finally:
        for path in new:
            with suppress(OSError):
                path.rmdir()


def write_whole(path: Path, data: bytes, private: bool = False) -> None:
    with replacing(path, private) as file:
        file.write(data)


@contextmanager
def replacing(path: Path, private: bool = False) -> Iterator[BinaryIO]:
    """Write a file so that a reader, or a crash, sees the old content or the new."""
    draft = path.parent / f".raceway-{os.urandom(6).hex()}"
    try:
        if path.is_dir():
            raise IsADirectoryError(errno.EISDIR, os.strerror(errno.EISDIR))
        if is_stream(path):  # /dev/stdout or a pipe must not be replaced
            with open(path, "wb") as file:
                yield file
            return
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            create(draft, private)
            with open(draft, "wb") as file:
                yield file
            replace(draft, path)
        finally:
            draft.unlink(missing_ok=True)
    except (IsADirectoryError, NotADirectoryError, FileExistsError) as error:
        raise BadInput(f"{path}: cannot write a file there: {error.strerror}") from None
    except OSError as error:
        raise MachineError(f"cannot write {path}: {error.strerror}") from None
