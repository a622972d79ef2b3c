"""The home's copies of what entrants hand in, each under the hash of its name and content."""

import hashlib
import shutil
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import msgspec

from raceway_cli.bots.archive import (
    PackedFile,
    check_file_size,
    check_links,
    check_sizes,
    copy_packed,
    pack,
    unpack,
)
from raceway_cli.bots.build import sources
from raceway_cli.bots.files import hash_files, is_clutter, list_folders
from raceway_cli.bots.home import Home
from raceway_cli.errors import BadInput, BrokenBot
from raceway_cli.system.files import raise_if_machine_failed, unreadable, writing
from raceway_cli.system.locks import locked


def keep(path: Path, name: str, home: Home, private: list[str]) -> str:
    """Copy a hand-in into the home, unless it is there, and return its hash. Raises BadInput."""
    with _blaming(path, home):
        digest = _digest(path, name, private)
        if kept_copy(name, digest, home):
            return digest
        return _keep(partial(_copy, path, private=private), name, home)


def keep_gathered(files: list[PackedFile], where: Path, name: str, home: Home) -> str:
    """Keep these files from `where` as one folder, as `keep` would."""
    with _blaming(where, home):
        return _keep(partial(copy_packed, files), name, home)


def _keep(write: Callable[[Path], None], name: str, home: Home) -> str:
    with writing(home.handins):
        home.path.mkdir(parents=True, exist_ok=True)
        home.handins.mkdir(0o700, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".draft-", dir=home.handins) as draft:
        write(copy := Path(draft, "copy"))
        digest = _digest(copy, name, [])  # the original may have changed meanwhile
        _move_in(copy, name, digest, home)
    return digest


@contextmanager
def _blaming(path: Path, home: Home) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise_if_machine_failed(home.handins, error)
        raise unreadable(path, error) from None
    except (BadInput, BrokenBot) as error:
        cause = str(error)
        raise BadInput(cause if str(path) in cause else f"{path}: {cause}") from None


def kept_copy(name: str, digest: str, home: Home) -> Path | None:
    """The copy of a hand-in, if the home has it and it is as it was."""
    path = _place(name, digest, home)
    try:
        return path if _digest(path, name, []) == digest else None
    except (OSError, BadInput, BrokenBot):
        return None


def _place(name: str, digest: str, home: Home) -> Path:
    return home.handins.resolve() / digest / Path(name).name


def _digest(path: Path, name: str, private: list[str]) -> str:
    if path.is_dir():
        files = sources(path, private, is_clutter)
        check_links(path, files)
        check_sizes(files)
    elif path.is_file():
        files = {"": path}
        check_file_size(path)
    else:
        path.stat()
        raise BadInput("it is neither a file nor a folder")
    spelt = msgspec.json.encode([name, hash_files(files)])
    return hashlib.sha256(spelt).hexdigest()[:16]


def _copy(path: Path, copy: Path, private: list[str]) -> None:
    if path.is_dir():
        files, folders = sources(path, private, is_clutter), list_folders(path, private, is_clutter)
        unpack(pack(files, folders), copy)
    else:
        shutil.copyfile(path, copy)
        copy.chmod(0o755 if path.stat().st_mode & 0o100 else 0o644)


def _move_in(copy: Path, name: str, digest: str, home: Home) -> None:
    place = _place(name, digest, home)
    with locked(home.handins / ".lock"):
        if not kept_copy(name, digest, home):
            shutil.rmtree(place.parent, ignore_errors=True)
            place.parent.mkdir()
            copy.rename(place)
