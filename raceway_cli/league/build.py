"""Building a bot in its folder, when its sources have changed.

A stamp in the folder remembers the files as the last build left them, and which of them it made.
"""

import os
import select
import shlex
from collections.abc import Collection
from pathlib import Path
from time import monotonic

import msgspec
from msgspec import Struct

from raceway_cli.errors import BrokenBot
from raceway_cli.files.lock import locked
from raceway_cli.files.text import write_whole
from raceway_cli.files.words import printable
from raceway_cli.league.contents import Hashes, changed_files, hash_files, is_source, list_files
from raceway_cli.players.group import Group, heed_stop_flag, tell_exit
from raceway_cli.players.sandbox import Program

MAX_SECONDS = 600
MIN_MEMORY_MB = 2048
"""Under a memory limit a build gets at least this, since compilers need more than bots."""

_STAMP = ".raceway-build"


class _Stamp(Struct):
    command: tuple[str, ...] = ()
    files: Hashes = {}
    products: list[str] = []


def _read_stamp(folder: Path) -> _Stamp:
    path = folder / _STAMP
    try:
        return msgspec.json.decode(path.read_bytes() if path.is_file() else b"{}", type=_Stamp)
    except (OSError, ValueError, RecursionError):
        return _Stamp()


def sources(folder: Path, private: Collection[str] = ()) -> dict[str, Path]:
    """The folder's files, less those that a build made."""
    products = set(_read_stamp(folder).products)
    return {n: path for n, path in list_files(folder, private).items() if n not in products}


def build_if_changed(build: Program, memory_mb: int | None, private: Collection[str] = ()) -> None:
    folder = Path(build.folder)

    def is_current() -> bool:
        stamp, now = _read_stamp(folder), hash_files(list_files(folder, private))
        return stamp.command == build.argv and not changed_files(stamp.files, now)

    if is_current():
        return
    with locked(folder / ".raceway-lock"):
        if is_current():
            return
        stamp = _Stamp(products=_read_stamp(folder).products)
        before = {n: path.lstat().st_mtime_ns for n, path in list_files(folder, private).items()}
        try:
            run_build(build, memory_mb)
            stamp.command = build.argv
        finally:
            after = list_files(folder, private)
            stamp.files = hash_files(after)
            stamp.products = [
                name
                for name, path in after.items()
                if name not in before
                or name in stamp.products
                or (path.lstat().st_mtime_ns != before[name] and not is_source(name))
            ]
            write_whole(folder / _STAMP, msgspec.json.encode(stamp))


def run_build(build: Program, memory_mb: int | None) -> None:
    """Run a build command to its end. Raises BrokenBot with the end of its output."""
    group = Group(build, memory_mb and max(memory_mb, MIN_MEMORY_MB), writable=True)
    output, deadline = b"", monotonic() + MAX_SECONDS
    poll = select.poll()
    for descriptor in (group.stdout, group.stderr):
        poll.register(descriptor, select.POLLIN)
    try:
        group.close_input()
        while monotonic() < deadline:
            heed_stop_flag()
            status = group.exit_status()
            for descriptor, _ in poll.poll(20 if status is None else 0):
                if chunk := os.read(descriptor, 1 << 16):
                    output = (output + chunk)[-3000:]
                else:
                    poll.unregister(descriptor)
            if status is not None:
                break
        else:
            status = None
    finally:
        group.kill()
    if status != 0:
        how = f"took over the limit of {MAX_SECONDS} s" if status is None else tell_exit(status)
        lines = output.decode(errors="replace").splitlines()
        raise BrokenBot(
            f"its build, `{printable(shlex.join(build.argv))}`, {how}"
            + "".join(f"\n    {printable(line.expandtabs())}" for line in lines)
        )
