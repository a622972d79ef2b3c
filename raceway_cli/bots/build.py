"""Building a bot in its folder, when its sources have changed.

A stamp in the folder remembers the files as the last build left them, and which of them it made.
"""

from collections.abc import Collection
from pathlib import Path
from time import monotonic

import msgspec
from msgspec import Struct

from raceway_cli.bots.files import Hashes, Skip, hash_files, is_output, is_source, list_files
from raceway_cli.errors import BrokenBot
from raceway_cli.system.files import write_whole
from raceway_cli.system.group import heed_stop_flag, start_group
from raceway_cli.system.locks import locked
from raceway_cli.system.programs import SYSTEM
from raceway_cli.system.sandbox import Program
from raceway_cli.system.shell import join_command
from raceway_cli.text import printable

MAX_SECONDS = 600
MIN_MEMORY_MB = 2048
"""Under a memory limit a build gets at least this, since compilers need more than bots."""

_STAMP = ".raceway-build"


class _Stamp(Struct):
    command: tuple[str, ...] = ()
    files: Hashes = {}
    products: list[str] = []
    system: str = "linux"


def _read_stamp(folder: Path) -> _Stamp:
    path = folder / _STAMP
    try:
        return msgspec.json.decode(path.read_bytes() if path.is_file() else b"{}", type=_Stamp)
    except (OSError, ValueError, RecursionError):
        return _Stamp()


def sources(
    folder: Path, private: Collection[str] = (), skip: Skip = lambda path: False
) -> dict[str, Path]:
    """The folder's files, less those that a build or raceway made."""
    products = set(_read_stamp(folder).products)
    files = list_files(folder, private, lambda path: skip(path) or is_output(path))
    return {name: path for name, path in files.items() if name not in products}


def build_if_changed(build: Program, memory_mb: int | None, private: Collection[str] = ()) -> None:
    """Run a build in its folder, unless the stamp there is current. Raises BrokenBot."""
    folder = Path(build.folder)

    def is_current() -> bool:
        stamp, now = _read_stamp(folder), hash_files(list_files(folder, private))
        is_same_build = (stamp.command, stamp.system) == (build.argv, SYSTEM)
        has_new_source = any(map(is_source, now.keys() - stamp.files.keys()))
        return is_same_build and stamp.files.items() <= now.items() and not has_new_source

    if is_current():
        return
    with locked(folder / ".raceway-lock"):
        if is_current():
            return
        stamp = _Stamp(products=_read_stamp(folder).products, system=SYSTEM)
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


def run_build(build: Program, memory_mb: int | None, called: str = "") -> None:
    """Run a build command to its end. Raises BrokenBot with the end of its output."""
    group = start_group(build, memory_mb and max(memory_mb, MIN_MEMORY_MB), writable=True)
    output, deadline = b"", monotonic() + MAX_SECONDS
    try:
        group.close_stdin()
        while monotonic() < deadline:
            heed_stop_flag()
            status = group.exit_status()
            group.wait(20 if status is None else 0)
            output = (output + group.stdout + group.stderr)[-3000:]
            group.stdout = group.stderr = b""
            if status is not None:
                break
        else:
            status = None
    finally:
        group.kill()
    if status != 0:
        how = (
            f"took over the limit of {MAX_SECONDS} s" if status is None else group.tell_exit(status)
        )
        lines = output.decode(errors="replace").splitlines()
        called = called or f"its build, `{printable(join_command(build.argv))}`,"
        raise BrokenBot(
            f"{called} {how}" + "".join(f"\n    {printable(line.expandtabs())}" for line in lines)
        )
