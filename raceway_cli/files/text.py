"""Bytes to text, whichever editor saved them, and text back to disk in one piece."""

import codecs
import io
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from raceway_cli.errors import BadInput, MachineError, suggest

MAX_LINE = 1 << 20
UNDECODABLE = "\ufffd"
SAVE_AS_UTF8 = "this is not UTF-8 text; save the file as UTF-8"

_BOMS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)


def _encoding(head: bytes) -> str:
    for bom, encoding in _BOMS:
        if head.startswith(bom):
            return encoding
    if len(head) >= 2 and head[:2].count(0) == 1:
        return "utf-16-le" if head[0] else "utf-16-be"
    return "utf-8-sig"


def unreadable(path: Path, error: OSError) -> BadInput:
    """Why a file cannot be opened, with its neighbour's name if it looks like a typo."""
    if not isinstance(error, FileNotFoundError):
        return BadInput(f"{path}: {error.strerror}")
    try:
        hint = suggest(path.name, os.listdir(path.parent))
    except OSError:
        hint = ""
    return BadInput(f"{path}: no such file" + (f"; {hint}" if hint.endswith("?") else ""))


@contextmanager
def _opened(path: Path) -> Iterator[io.TextIOWrapper]:
    """A file with any line ends as `\\n`, and bytes that do not decode as UNDECODABLE."""
    try:
        with open(path, "rb") as file:
            yield io.TextIOWrapper(file, _encoding(file.peek(4)), errors="replace")
    except OSError as error:
        raise unreadable(path, error) from None


def read_text(path: Path, limit: int) -> str:
    """A whole file of at most `limit` characters."""
    with _opened(path) as file:
        text = file.read(limit + 1)
    if len(text) > limit:
        raise BadInput(f"{path}: the file is larger than the limit of {limit >> 10:,} KiB")
    return text


def read_lines(path: Path) -> Iterator[tuple[int, str]]:
    """The numbered lines that are not blank, one at a time, from a file of any size."""
    with _opened(path) as file:
        for number, line in enumerate(iter(lambda: file.readline(MAX_LINE + 1), ""), 1):
            if len(line) > MAX_LINE:
                raise BadInput(f"{path}:{number}: the line is longer than the limit of 1 MiB")
            if UNDECODABLE in line:
                raise BadInput(f"{path}:{number}: {SAVE_AS_UTF8}")
            # Joined files have a BOM in the middle, and DOS ends a file with Ctrl-Z.
            if line := line.strip(" \t\n\xa0\ufeff\x1a"):
                yield number, line


def write_whole(path: Path, data: bytes) -> None:
    """Write a file so that a reader, or a crash, sees the old content or the new."""
    draft = path.parent / f".raceway-{os.urandom(6).hex()}"
    try:
        if path.exists() and not path.is_file():
            path.write_bytes(data)  # /dev/stdout or a pipe must not be replaced
            return
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            draft.write_bytes(data)
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
    except (IsADirectoryError, NotADirectoryError, FileExistsError) as error:
        raise BadInput(f"{path}: cannot write a file there: {error.strerror}") from None
    except OSError as error:
        raise MachineError(f"cannot write {path}: {error.strerror}") from None
