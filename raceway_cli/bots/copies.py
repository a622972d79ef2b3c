"""The copies of bots in a home, each made once and made again if it is damaged.

Beside a finished copy lies its manifest, which lists the size, time and mode of every file. It is
outside the copy, where a bot's build cannot write it.
"""

import os
import shutil
from collections.abc import Callable, Collection
from contextlib import suppress
from pathlib import Path

import msgspec

from raceway_cli.bots.files import list_files
from raceway_cli.errors import BrokenBot
from raceway_cli.system.files import allow_removal, write_whole, writing
from raceway_cli.system.locks import locked

Manifest = dict[str, tuple[int, int, int]]


def ensure_copy(folder: Path, make: Callable[[], None]) -> Collection[str]:
    """Call `make` to create `folder`, unless it is there as `make` left it, and list its files.

    New files are the bot's own notes.
    """
    path = folder.with_name(f"{folder.name}.done")
    with writing(folder.parent), locked(folder.with_name(f"{folder.name}.lock")):
        with suppress(FileNotFoundError, ValueError, RecursionError, BrokenBot):
            manifest, now = msgspec.json.decode(path.read_bytes(), type=Manifest), _describe(folder)
            if folder.is_dir() and manifest.items() <= now.items():
                return manifest
        path.unlink(missing_ok=True)
        _remove_folder(folder)
        try:
            make()
            manifest = _describe(folder)
            write_whole(path, msgspec.json.encode(manifest))
        except BaseException:
            with suppress(OSError, RecursionError):
                _remove_folder(folder)
            raise
        return manifest


def _remove_folder(folder: Path) -> None:
    """Remove a copy, even if its build took away the right to."""
    if folder.exists():
        folder.chmod(0o700)
        for parent, folders, files in os.walk(folder):
            for path in (Path(parent, name) for name in folders):
                if not path.is_symlink():
                    path.chmod(0o700)
            allow_removal(Path(parent, name) for name in files)
        shutil.rmtree(folder)


def _describe(folder: Path) -> Manifest:
    files = list_files(folder)
    # A .venv is no part of a bot's sources, but a build may make one that the bot needs.
    if not (venv := folder / ".venv").is_symlink():
        files |= {f".venv/{name}": path for name, path in list_files(venv).items()}
    statuses = {name: path.lstat() for name, path in files.items()}
    return {name: (s.st_size, s.st_mtime_ns, s.st_mode) for name, s in statuses.items()}
