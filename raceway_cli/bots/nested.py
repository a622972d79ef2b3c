"""Finding a bot that lies in an archive within an entry, as a platform's download has it."""

import hashlib
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path, PurePosixPath
from typing import NamedTuple

import msgspec

from raceway_cli.bots.archive import archive_ending, check_sizes, pack, unpack, unpack_file
from raceway_cli.bots.bot import BotFile
from raceway_cli.bots.copies import ensure_copy
from raceway_cli.bots.files import hash_files, list_files
from raceway_cli.bots.home import Home
from raceway_cli.bots.layout import locate, stated_bot
from raceway_cli.errors import BadInput
from raceway_cli.text import quoted

MAX_NESTING = 3


class Located(NamedTuple):
    """A folder, the names of its files, and what `locate` has found among them."""

    folder: Path
    names: Collection[str]
    found: PurePosixPath


def locate_within(
    folder: Path, names: Collection[str], defaults: BotFile | None, home: Home, depth: int = 0
) -> Located:
    """Find the bot among a folder's files, or in the archives there. Raises BadInput.

    An archive beside a script may be its data. The script plays, unless that states a bot."""
    if stated_bot(names, defaults) or not _archives(names):
        return Located(folder, names, locate(names, defaults))
    outside = None
    with suppress(BadInput):
        outside = Located(folder, names, locate(names, defaults))
    try:
        if depth == MAX_NESTING:
            raise BadInput(f"its archives are nested deeper than the limit of {MAX_NESTING}")
        inside = locate_within(*_opened(folder, names, home), defaults, home, depth + 1)
        return outside if outside and not stated_bot(inside.names, defaults) else inside
    except BadInput:
        if outside:
            return outside
        raise


def _archives(names: Collection[str]) -> list[str]:
    return [n for n in names if archive_ending(Path(n)) and not Path(n).name.startswith("._")]


def _opened(folder: Path, names: Collection[str], home: Home) -> tuple[Path, Collection[str]]:
    """A copy of the files in which each archive has become a folder of the same name."""
    files = {name: folder / name for name in names}
    digest = hashlib.sha256(msgspec.json.encode(hash_files(files))).hexdigest()[:16]
    copy = home.builds / f"{digest}-opened" / "entry"

    def make() -> None:
        unpack(pack(files), copy)
        for name in _archives(names):
            _replace_by_contents(copy, name)

    return copy, ensure_copy(copy, make)


def _replace_by_contents(folder: Path, name: str) -> None:
    path, contents = folder / name, folder / ".raceway-contents"
    try:
        unpack_file(path, contents)
    except BadInput as error:
        raise BadInput(f"{quoted(name)}: {error}") from None
    path.unlink()
    contents.rename(path)
    check_sizes(list_files(folder))  # the limits hold for all the archives together
