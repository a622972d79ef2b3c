"""A folder that a command fills again and again, and in which its user may keep files too.

A hidden list in the folder names the files that the command wrote. Only those are ever replaced
or deleted.
"""

import re
import shutil
import unicodedata
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager, suppress
from hashlib import sha256
from pathlib import Path

from raceway_cli.errors import BadInput
from raceway_cli.system.files import read_lines, replace, write_whole, writing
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
    return _list_of(command, folder).is_file()


def fill(
    command: str, folder: Path, files: Iterable[tuple[str, bytes]], private: bool = False
) -> int:
    """Replace what `command` last wrote in the folder by `files`, and return their size in bytes.

    A file is its path, such as `bots/ada.html`, and its content. The old files stay as they are
    until all the new ones have been made. Only their owner may read `private` files.
    """
    if folder.exists() and not folder.is_dir():
        raise BadInput(f"{folder}: it is a file, where a folder is needed")
    listing = _list_of(command, folder)
    with writing(folder), _room_for_drafts(command, folder) as room:
        drafts = {}
        for number, (name, content) in enumerate(files):
            drafts[name] = room / str(number)
            drafts[name].touch(0o600 if private else 0o666)
            drafts[name].write_bytes(content)
        old = _read_list(listing)
        _refuse_to_overwrite(folder, command, drafts.keys(), old)
        # Listed first, so that a run that is killed leaves no file that the next would keep.
        _write_list(listing, old | drafts.keys())
        # Stale files go first: where case is ignored, Ada.html is also the new ada.html.
        for name in old - drafts.keys():
            _remove(folder, name)
        for name, draft in drafts.items():
            (folder / name).parent.mkdir(exist_ok=True)
            replace(draft, folder / name)
        _write_list(listing, drafts.keys())
        return sum((folder / name).stat().st_size for name in drafts)


@contextmanager
def _room_for_drafts(command: str, folder: Path) -> Iterator[Path]:
    """An empty subfolder, for one run at a time. Whatever a killed run left in it is removed."""
    room = folder / f".raceway-{command}-drafts"
    with locked(folder / f".raceway-{command}-lock"):
        shutil.rmtree(room, ignore_errors=True)
        room.mkdir()
        try:
            yield room
        finally:
            shutil.rmtree(room, ignore_errors=True)


def _list_of(command: str, folder: Path) -> Path:
    return folder / f".raceway-{command}"


def _read_list(listing: Path) -> set[str]:
    lines = list(read_lines(listing)) if listing.exists() else []
    for number, name in lines:
        if not _LISTED_PATH.fullmatch(name):
            raise BadInput(f"{listing}:{number}: this is no file that raceway writes")
    return {name for _, name in lines}


def _write_list(listing: Path, names: Iterable[str]) -> None:
    write_whole(listing, "".join(f"{name}\n" for name in sorted(names)).encode())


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
