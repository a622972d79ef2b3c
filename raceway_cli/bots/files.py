"""Listing and hashing the files in a bot's folder."""

import hashlib
import os
import re
from collections.abc import Callable, Collection, Mapping
from fnmatch import fnmatchcase
from pathlib import Path

from raceway_cli.errors import BrokenBot
from raceway_cli.system.files import raise_if_machine_failed
from raceway_cli.system.outputs import is_our_output

INTERPRETERS = {
    ".py": ("python3",),
    ".js": ("node",),
    ".mjs": ("node",),
    ".cjs": ("node",),
    ".sh": ("sh",),
    ".bash": ("bash",),
    ".jq": ("jq", "--compact-output", "--unbuffered", "--from-file"),
    ".rb": ("ruby",),
    ".pl": ("perl",),
    ".php": ("php",),
    ".lua": ("lua",),
    ".jar": ("java", "-jar"),
}
SOURCE_ENDINGS = {*INTERPRETERS, ".c", ".h", ".cc", ".cpp", ".hpp", ".java", ".rs", ".go", ".ts"}

_IGNORED_NAMES = (
    *(".git", ".hg", ".venv", ".idea", ".vscode", ".*_cache", "__pycache__"),
    *(".DS_Store", "__MACOSX", "Thumbs.db", "*.swp", "*~"),
    *(".raceway*", "*.log", "*-wal", "*-shm"),
)
_CLUTTER = ("venv", ".ipynb_checkpoints")
_VENV_FILE = "pyvenv.cfg"
_LOG = re.compile(r"(.*[._-])?log(\.txt|\.\d+)?|nohup\.out", re.IGNORECASE)

Hashes = dict[str, str]
"""Files' hashes, by their paths in the bot's folder."""
Skip = Callable[[Path], bool]


def is_source(name: str) -> bool:
    return Path(name).suffix.lower() in SOURCE_ENDINGS


def is_ignored(name: str) -> bool:
    return any(fnmatchcase(name, pattern) for pattern in _IGNORED_NAMES)


def is_clutter(path: Path) -> bool:
    """Whether this is what students hand in by accident, such as a virtual environment."""
    return path.name in _CLUTTER or os.path.isfile(path / _VENV_FILE)


def without_clutter(names: Collection[str]) -> set[str]:
    """Those of these paths that do not lie in such a folder, and are not ignored."""
    parts = {name: tuple(name.split("/")) for name in names}
    venvs = {path[:-1] for path in parts.values() if path[-1] == _VENV_FILE} - {(), (".",)}
    depths = {len(venv) for venv in venvs}
    unwanted = {word for path in parts.values() for word in path}
    unwanted = {word for word in unwanted if word in _CLUTTER or is_ignored(word)}
    return {
        name
        for name, path in parts.items()
        if unwanted.isdisjoint(path) and not any(path[:depth] in venvs for depth in depths)
    }


def list_files(
    folder: Path, private: Collection[str] = (), skip: Skip = lambda path: False
) -> dict[str, Path]:
    """List the files and links under `folder`, in order, less the `private` files and folders."""
    found = _walk(folder, private, skip)
    return {name: path for name, path in found if path.is_symlink() or path.is_file()}


def list_folders(
    folder: Path, private: Collection[str] = (), skip: Skip = lambda path: False
) -> list[str]:
    found = _walk(folder, private, lambda p: p.is_dir() and (is_our_output(p) or skip(p)))
    return [name for name, path in found if not path.is_symlink() and path.is_dir()]


def is_output(path: Path) -> bool:
    """Whether this is a log, or raceway wrote it. Among a bot's files, it is no part of the bot."""
    if path.is_file() and not is_source(path.name):
        return bool(_LOG.fullmatch(path.name)) or is_our_output(path)
    return path.is_dir() and is_our_output(path)


def _walk(folder: Path, private: Collection[str], skip: Skip) -> list[tuple[str, Path]]:
    folder = folder.resolve()
    hidden = {Path(path).resolve() for path in private}
    found: list[Path] = []
    try:
        for parent, folders, files in os.walk(folder):
            for names in (folders, files):
                names[:] = [n for n in names if not is_ignored(n) and Path(parent, n) not in hidden]
                names[:] = [name for name in names if not skip(Path(parent, name))]
                found += (Path(parent, name) for name in names)
        for path in found:
            path.lstat()
    except (OSError, RecursionError) as error:
        raise_if_machine_failed(folder, error)
        raise BrokenBot(f"cannot list {folder}: {str(error)[:200]}", "unreadable") from None
    relative = {path: os.fsencode(path.relative_to(folder).as_posix()) for path in found}
    return sorted((name.decode(errors="replace"), path) for path, name in relative.items())


def hash_files(files: Mapping[str, Path]) -> Hashes:
    return {name: _hash(path) for name, path in files.items()}


def _hash(path: Path) -> str:
    try:
        if not path.is_file():
            return "link"
        with open(path, "rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()[:16]
    except OSError as error:
        raise_if_machine_failed(path, error)
        raise BrokenBot(f"cannot read {path}: {error.strerror}", "unreadable") from None
