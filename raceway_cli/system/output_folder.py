"""A folder that a command fills again and again, and in which its user may keep files too.

A hidden list in the folder names the files that the command wrote. Only those are ever replaced
or deleted.
"""

import errno
import os
import re
import shutil
import unicodedata
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from hashlib import sha256
from itertools import count
from pathlib import Path

from raceway_cli.errors import BadInput
from raceway_cli.system.files import (
    create,
    folder_if_used,
    read_lines,
    replace,
    write_whole,
    writing,
)
from raceway_cli.system.locks import locked
from raceway_cli.text import abridged

_PLAIN_NAME = re.compile(r"[A-Za-z0-9][\w.-]{0,63}", re.ASCII)
_WINDOWS_DEVICE = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\..*)?", re.IGNORECASE)
_LISTED_PATH = re.compile(r"(\w+/)?\w[\w.~-]*", re.ASCII)


def file_names(texts: Collection[str]) -> dict[str, str]:
    """For each text, a different name that is safe as a file's on any system, and in a URL.

    A plain text is its own name. Any other keeps its plain letters, and gains `~` and a digest.
    """
    spellings = Counter(text.lower() for text in texts)
    names = {}
    for text in texts:
        is_plain = _PLAIN_NAME.fullmatch(text) and not _WINDOWS_DEVICE.fullmatch(text)
        if is_plain and spellings[text.lower()] == 1:
            names[text] = text
        else:
            unaccented = unicodedata.normalize("NFKD", text).encode("ascii", "ignore").decode()
            letters = "-".join(re.findall("[A-Za-z0-9]+", unaccented))[:40]
            names[text] = f"{letters or 'x'}~{sha256(text.encode()).hexdigest()[:12]}"
    return names


def was_filled_by(command: str, folder: Path) -> bool:
    return os.path.isfile(_list_of(command, folder))


def fill(
    command: str,
    folder: Path,
    files: Iterable[tuple[str, bytes]],
    drafts_folder: Path,
    private: bool = False,
) -> int:
    """Replace what `command` last wrote in the folder by `files`, and return their size in bytes.

    A file is its path, such as `bots/ada.html`, and its content. The old files stay as they are
    until all the new ones have been made, under `drafts_folder`, which no web server shows. Only
    their owner may read `private` files.
    """
    if folder.exists() and not folder.is_dir():
        raise BadInput(f"{folder}: it is a file, where a folder is needed")
    listing = _list_of(command, folder)
    with writing(folder), _room_for_drafts(folder, drafts_folder) as room:
        numbers = count()

        def draft_of(content: bytes) -> Path:
            create(draft := room / str(next(numbers)), private)
            draft.write_bytes(content)
            return draft

        drafts = {name: draft_of(content) for name, content in files}
        old = _read_list(listing)
        _refuse_to_overwrite(folder, command, drafts.keys(), old)
        # Listed first, so that a run that is killed leaves no file that the next would keep.
        _move(draft_of(_as_list(old | drafts.keys())), listing, private)
        # Stale files go first: where case is ignored, Ada.html is also the new ada.html.
        for name in old - drafts.keys():
            _remove(folder, name)
        for name, draft in drafts.items():
            _move(draft, folder / name, private)
        _move(draft_of(_as_list(drafts)), listing, private)
        return sum((folder / name).stat().st_size for name in drafts)


@contextmanager
def _room_for_drafts(folder: Path, drafts_folder: Path) -> Iterator[Path]:
    """An empty folder, for one run at a time. Whatever a killed run left in it is removed."""
    room = drafts_folder / sha256(bytes(folder.resolve())).hexdigest()[:16]
    with ExitStack() as stack:
        stack.enter_context(folder_if_used(drafts_folder))
        with writing(drafts_folder):
            stack.enter_context(locked(room.with_suffix(".lock")))
            shutil.rmtree(room, ignore_errors=True)
            room.mkdir()
        stack.callback(shutil.rmtree, room, ignore_errors=True)
        yield room


def _move(draft: Path, path: Path, private: bool) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        replace(draft, path)
    except OSError as error:
        if error.errno != errno.EXDEV:
            raise
        write_whole(path, draft.read_bytes(), private)


def _list_of(command: str, folder: Path) -> Path:
    return folder / f".raceway-{command}"


def _read_list(listing: Path) -> set[str]:
    lines = list(read_lines(listing)) if listing.exists() else []
    for number, name in lines:
        if not _LISTED_PATH.fullmatch(name):
            raise BadInput(f"{listing}:{number}: this is no file that raceway writes")
    return {name for _, name in lines}


def _as_list(names: Iterable[str]) -> bytes:
    return "".join(f"{name}\n" for name in sorted(names)).encode()


def _refuse_to_overwrite(folder: Path, command: str, new: Iterable[str], old: set[str]) -> None:
    ours = {name.lower() for name in old}
    if taken := [name for name in new if name.lower() not in ours and (folder / name).exists()]:
        raise BadInput(
            f"{folder} has {abridged(taken)}, which `raceway {command}` did not write and would "
            "replace; move that away, or choose another --out"
        )


def _remove(folder: Path, name: str) -> None:
    """Remove a file, and its subfolder if that is then empty."""
    (folder / name).unlink(missing_ok=True)
    if "/" in name:
        with suppress(OSError):
            (folder / name).parent.rmdir()
