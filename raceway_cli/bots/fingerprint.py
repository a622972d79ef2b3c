"""Listing and hashing a bot's files, to copy the bot and to tell when it has changed."""

import hashlib
import os
from collections.abc import Collection, Mapping
from fnmatch import fnmatchcase
from pathlib import Path

import msgspec
from msgspec import Struct

from raceway_cli.errors import BrokenBot
from raceway_cli.system.files import raise_if_machine_failed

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

# Keys under which a fingerprint's `env` holds the requirements. No variable can have such a name.
OWN_REQUIREMENTS = "=requirements"
SHARED_REQUIREMENTS = "=shared requirements"

Hashes = dict[str, str]
"""Files' hashes, by their paths in the bot's folder."""


class Fingerprint(Struct, frozen=True):
    """All that decides how a bot plays. A built-in has only its name, in `run`."""

    run: tuple[str, ...]
    build: tuple[str, ...] = ()
    env: dict[str, str] = {}
    files: Hashes = {}

    @property
    def digest(self) -> str:
        return hashlib.sha256(msgspec.json.encode(self, order="sorted")).hexdigest()[:16]

    def changes_since(self, old: "Fingerprint", keeps_notes: bool = True) -> list[str]:
        """List what differs. Unless the bot `keeps_notes` in its folder, any new file counts."""
        settings = {key for key, _ in self.env.items() ^ old.env.items()}
        requirements = settings & {OWN_REQUIREMENTS, SHARED_REQUIREMENTS}
        commands = {
            "its command": _with_interpreter(self.run) != _with_interpreter(old.run),
            "its build command": self.build != old.build,
            "its env": bool(settings - requirements),
            "its requirements": bool(requirements),
        }
        changes = [what for what, differs in commands.items() if differs]
        added = [] if keeps_notes else [n for n in self.files if n not in old.files]
        return changes + sorted({*changed_files(old.files, self.files), *added})


def _with_interpreter(run: tuple[str, ...]) -> tuple[str, ...]:
    """A script's command as it is without its run bit, which Windows does not keep."""
    return INTERPRETERS.get(Path(run[0]).suffix.lower(), ()) + run if run else run


def changed_files(old: Hashes, new: Hashes) -> list[str]:
    """List files edited or removed, and new sources. Other new files are the bot's own notes."""
    edited = [name for name in old if new.get(name) != old[name]]
    return edited + [name for name in new if name not in old and is_source(name)]


def is_source(name: str) -> bool:
    return Path(name).suffix.lower() in SOURCE_ENDINGS


def is_ignored(name: str) -> bool:
    return any(fnmatchcase(name, pattern) for pattern in _IGNORED_NAMES)


def list_files(folder: Path, private: Collection[str] = ()) -> dict[str, Path]:
    """List the files and links under `folder`, in order, less the `private` files and folders."""
    return {n: path for n, path in _walk(folder, private) if path.is_symlink() or path.is_file()}


def list_folders(folder: Path, private: Collection[str] = ()) -> list[str]:
    return [
        name for name, path in _walk(folder, private) if not path.is_symlink() and path.is_dir()
    ]


def _walk(folder: Path, private: Collection[str]) -> list[tuple[str, Path]]:
    folder = folder.resolve()
    hidden = {Path(path).resolve() for path in private}
    found: list[Path] = []
    try:
        for parent, folders, files in os.walk(folder):
            for names in (folders, files):
                names[:] = [n for n in names if not is_ignored(n) and Path(parent, n) not in hidden]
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
