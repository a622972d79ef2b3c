"""What a bot is made of, so that we can tell when it has changed, and copy it."""

import hashlib
import os
from collections.abc import Collection, Mapping
from fnmatch import fnmatch
from pathlib import Path

import msgspec
from msgspec import Struct

from raceway_cli.errors import BrokenBot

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

_NO_PART_OF_A_BOT = (
    *(".git", ".hg", ".venv", ".idea", ".vscode", ".*_cache", "__pycache__"),
    *(".DS_Store", "__MACOSX", "Thumbs.db", "*.swp", "*~"),
    *(".raceway*", "*.log", "*-wal", "*-shm"),
)

Hashes = dict[str, str]
"""Files' hashes, by their paths in the bot's folder."""


class Content(Struct, frozen=True):
    """All that decides how a bot plays. A built-in has only its name, in `run`."""

    run: tuple[str, ...]
    build: tuple[str, ...] = ()
    env: dict[str, str] = {}
    files: Hashes = {}

    @property
    def digest(self) -> str:
        return hashlib.sha256(msgspec.json.encode(self, order="sorted")).hexdigest()[:16]

    def changes_since(self, old: "Content", keeps_notes: bool = True) -> list[str]:
        """What differs. In a folder that the bot cannot write to, no new file is a note."""
        commands = {
            "its command": self.run != old.run,
            "its build command": self.build != old.build,
            "its env": self.env != old.env,
        }
        changes = [what for what, differs in commands.items() if differs]
        added = [] if keeps_notes else [n for n in self.files if n not in old.files]
        return changes + sorted({*changed_files(old.files, self.files), *added})


def changed_files(old: Hashes, new: Hashes) -> list[str]:
    """Files edited or removed, and new source files. Other new files are the bot's own notes."""
    edited = [name for name in old if new.get(name) != old[name]]
    return edited + [name for name in new if name not in old and is_source(name)]


def is_source(name: str) -> bool:
    return Path(name).suffix.lower() in SOURCE_ENDINGS


def is_ignored(name: str) -> bool:
    return any(fnmatch(name, pattern) for pattern in _NO_PART_OF_A_BOT)


def list_files(folder: Path, private: Collection[str] = ()) -> dict[str, Path]:
    """The files and links under `folder`, in order, less the `private` files and folders."""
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
        raise BrokenBot(f"cannot list {folder}: {str(error)[:200]}") from None
    return sorted((os.fsencode(p.relative_to(folder)).decode(errors="replace"), p) for p in found)


def hash_files(files: Mapping[str, Path]) -> Hashes:
    return {name: _hash(path) for name, path in files.items()}


def _hash(path: Path) -> str:
    try:
        if not path.is_file():
            return "link"
        with open(path, "rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()[:16]
    except OSError as error:
        raise BrokenBot(f"cannot read {path}: {error.strerror}") from None
