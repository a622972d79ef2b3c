"""Noticing that a bot is edited during a run, so that two versions are not stored as one.

A bot that runs in its own folder is started afresh for each block, from whatever is there then.
Files are only `stat`ed here, and hashed again when that shows a change.
"""

import os
from collections.abc import Collection, Iterator
from contextlib import suppress
from pathlib import Path

from raceway_cli.bots.bot import Bot
from raceway_cli.bots.fingerprint import Fingerprint, hash_files, is_ignored, is_source, list_files
from raceway_cli.errors import BadInput, BrokenBot
from raceway_cli.reporter import warn
from raceway_cli.text import abridged

_Stamp = tuple[int, ...]


def refuse_edits_since(bot: Bot, before: Fingerprint, now: Fingerprint) -> None:
    """Stop if a source was edited while the bots were built: the build may be of the old one."""
    for name, digest in before.files.items():
        rebuilt = name.endswith(".jar")
        if is_source(name) and not rebuilt and now.files.get(name, digest) != digest:
            raise _edited(bot, name)


class EditWatcher:
    """Watches the files of one bot. A change to its code stops the run. A change to another file
    gets one warning, since the bot may be keeping notes there."""

    def __init__(self, bot: Bot, content: Fingerprint, private: Collection[str]) -> None:
        self._bot, self._hashes, self._private = bot, content.files, private
        self._warned = False
        self._stamps: dict[Path, _Stamp] = {}
        folder = Path(bot.folder).resolve()
        self._folder = folder
        self._listings: dict[Path, set[str]] = {}
        if bot.has_own_folder:
            self._files = {name: folder / name for name in content.files}
            for parent in {folder, *(path.parent for path in self._files.values())}:
                self._listings[parent] = _names_in(parent)
        else:
            named = {Path(word).name: folder / word for word in bot.run}
            self._files = {name: named[name] for name in content.files}
        # A name that is not UTF-8 does not lead back to its file.
        self._files = {name: path for name, path in self._files.items() if "\ufffd" not in name}
        self._code = {name for name, path in self._files.items() if self._is_code(name, path)}

    def check(self) -> None:
        """Raise BadInput unless the bot's code is still what it was when the run began."""
        edited, added = list(self._edited_files()), list(self._added_files())
        if code := [*(name for name in edited if name in self._code), *filter(is_source, added)]:
            raise _edited(self._bot, code[0])
        if (edited or added) and not self._warned:
            self._warned = True
            self._files = {name: self._files[name] for name in sorted(self._code)}
            warn(
                f"files of {self._bot.name} have changed during the run: "
                f"{abridged(sorted(edited + added))}. If it reads them, its games are of more "
                "than one version; `raceway submit` keeps a copy that cannot change."
            )

    def _is_code(self, name: str, path: Path) -> bool:
        # Some file systems call every file executable, so a program must also lack an ending.
        is_program = not path.suffix and os.access(path, os.X_OK)
        is_run = any(path == self._folder / word for word in self._bot.run[:1])
        return is_source(name) or is_program or is_run or not self._bot.has_own_folder

    def _edited_files(self) -> Iterator[str]:
        for name, path in self._files.items():
            if self._was_touched(path) and _hash(name, path) != self._hashes[name]:
                yield name

    def _added_files(self) -> Iterator[str]:
        for parent, known in self._listings.items():
            if not self._was_touched(parent):
                continue
            for name in _names_in(parent) - known:
                known.add(name)
                path = parent / name
                if is_ignored(name) or name.startswith(".") or str(path) in self._private:
                    continue
                with suppress(BrokenBot):  # a temporary folder that is already gone
                    files = list_files(path, self._private).values() if _is_folder(path) else [path]
                    yield from (file.relative_to(self._folder).as_posix() for file in files)

    def _was_touched(self, path: Path) -> bool:
        """Whether the file may have changed since this was last asked, or was never asked."""
        try:
            status = path.stat()
            stamp: _Stamp = (status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns)
        except OSError:
            stamp = ()
        before, self._stamps[path] = self._stamps.get(path), stamp
        return stamp != before


def _hash(name: str, path: Path) -> str | None:
    try:
        return hash_files({name: path})[name]
    except BrokenBot:
        return None


def _is_folder(path: Path) -> bool:
    return path.is_dir() and not path.is_symlink()


def _names_in(folder: Path) -> set[str]:
    try:
        return set(os.listdir(folder))
    except OSError:
        return set()


def _edited(bot: Bot, name: str) -> BadInput:
    return BadInput(
        f"{name} of the bot {bot.name} changed during the run; no game was stored after that. "
        f"Undo the change and resume, or add --replay-bot {bot.name} to start that bot over. "
        "To edit a bot while it plays, enter a copy made by `raceway submit`"
    )
