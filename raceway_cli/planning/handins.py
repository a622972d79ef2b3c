"""Choosing among the files that entrants handed in."""

import glob
import os
import re
from collections.abc import Sequence
from fnmatch import fnmatchcase
from pathlib import Path

from raceway_cli.bots.archive import archive_ending
from raceway_cli.bots.build import sources
from raceway_cli.bots.layout import is_document
from raceway_cli.errors import BadInput, BrokenBot
from raceway_cli.text import quoted

_MAX_PATTERN = 10_000
_MAX_DEPTH = 100


def matching(pattern: str, folder: Path) -> list[Path]:
    """What a glob matches. A path that exists stands for itself, whatever is in its name."""
    if "\0" in pattern:
        raise BadInput(f"the pattern {quoted(pattern)} has a NUL character")
    if len(pattern) > _MAX_PATTERN or pattern.count("/") > _MAX_DEPTH:
        raise BadInput(
            f"the pattern {quoted(pattern)} is over the limit of {_MAX_PATTERN:,} characters or "
            f"{_MAX_DEPTH} folders"
        )
    if os.path.lexists(folder / pattern):
        return [folder / pattern]
    matches = glob.glob(os.path.expanduser(pattern), root_dir=folder)
    return [folder / match for match in sorted(matches)]


def newest(paths: Sequence[Path]) -> Path:
    """The file or folder that changed last; of equals, the one whose name counts highest.

    A report that was handed in beside the bot is passed over."""
    bots = [path for path in paths if archive_ending(path) or not is_document(path.name)]
    return max(bots or paths, key=lambda path: (_changed_at(path), _counting_order(path)))


def _changed_at(path: Path) -> int:
    """In whole seconds, since copying a batch of files gives them times in any order."""
    try:
        files = sources(path).values() if path.is_dir() else [path]
        return max((int(file.stat().st_mtime) for file in files), default=0)
    except (OSError, BrokenBot):
        return 0


def _counting_order(path: Path) -> list[str]:
    """A key by which `bot` comes before `bot-2`, and that before `bot-10`."""
    stem = path.name.removesuffix(archive_ending(path) or path.suffix)
    return [part.zfill(40) if part.isdecimal() else part for part in re.split(r"(\d+)", stem)]


class NamePattern:
    """A glob for a file's name, in which `{name}` stands for the entrant's."""

    def __init__(self, text: str) -> None:
        if text.count("{name}") != 1:
            raise BadInput(f"name_pattern: {quoted(text)} needs one `{{name}}`, as in '{{name}}_*'")
        self._before, self._after = text.split("{name}")

    def name_in(self, file_name: str) -> str | None:
        """The first and shortest part of the file's name that can stand for `{name}`."""
        places = range(len(file_name) + 1)
        ends = [end for end in places if fnmatchcase(file_name[end:], self._after)]
        starts = (start for start in places if fnmatchcase(file_name[:start], self._before))
        return next((file_name[start:end] for start in starts for end in ends if start < end), None)
