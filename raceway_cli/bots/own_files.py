"""Which files are a bot's: all in its own folder, or those that its command and its code mention.

A script lies among other things. To find what it needs in any language, we count each file or
folder beside it whose name occurs as a word in a source file that is already counted. That errs
toward too many.
"""

import os
import re
from collections.abc import Collection, Iterator
from contextlib import suppress
from pathlib import Path

from raceway_cli.bots.archive import MAX_BYTES, MAX_FILES
from raceway_cli.bots.bot import Bot, is_bot_file
from raceway_cli.bots.build import sources
from raceway_cli.bots.files import is_ignored, is_output, is_source
from raceway_cli.errors import BrokenBot
from raceway_cli.system.programs import first_line, is_installed_on_windows, is_program
from raceway_cli.system.sandbox import is_shown
from raceway_cli.text import quoted

_WORD = re.compile(r"\w+")
_COMPILED_MODULES = (".so", ".pyd", ".dll", ".class", ".node", ".wasm")


def own_files(bot: Bot, private: Collection[str], sandboxed: bool) -> dict[str, Path]:
    """A bot's files, by the names that they have in a copy of it. Raises BrokenBot.

    A stranger's script has just itself, since it must not gain a file by mentioning it."""
    folder = Path(bot.folder)
    if bot.has_own_folder:
        return sources(folder, private)
    named = {(folder / word).name: folder / word for word in bot.run if is_own_program(bot, word)}
    if sandboxed or bot.handin:
        return named
    return _Mentions(private).follow(bot, named)


def is_own_program(bot: Bot, word: str) -> bool:
    """Whether a word of the bot's command names a script or a program of its own."""
    path = Path(bot.folder, word)
    if not os.path.isfile(path):
        return False
    if bot.kind == "file":
        return word == bot.run[-1]
    is_installed = is_shown(path) or is_installed_on_windows(path)
    if path.is_symlink() or (is_installed and not is_source(word)):
        return False  # an interpreter
    return is_source(word) or is_program(path)


class _Mentions:
    """Gathers the files that a command mentions, and those that they mention in turn."""

    def __init__(self, private: Collection[str]) -> None:
        self._private = private
        self._seen = {Path(path).resolve() for path in private}
        self._files: dict[str, Path] = {}
        self._unread: list[Path] = []
        self._size = 0

    def follow(self, bot: Bot, named: dict[str, Path]) -> dict[str, Path]:
        folder = Path(bot.folder)
        for name, path in named.items():
            self._count(name, path)
        for word in (*bot.run[1:], *bot.args, *bot.env.values()):
            path = folder / word.rpartition("=")[2]
            if os.path.isfile(path):
                self._add(path)
            else:  # as in `python3 -m mybot`
                self._add_mentioned(word, [folder])
        places = {path.parent for path in named.values()} or {folder}
        while self._unread:
            with suppress(OSError):  # hashing it will tell why
                text = self._unread.pop().read_text("utf-8", errors="replace")
                self._add_mentioned(text, sorted(places))
        return self._files

    def _add_mentioned(self, text: str, places: list[Path]) -> None:
        words = set(_WORD.findall(text))
        for path in (place / name for place in places for name in _names_in(place)):
            for name in _spellings(path.name):
                could_occur = words.issuperset(_WORD.findall(name))
                if could_occur and re.search(rf"(?<!\w){re.escape(name)}(?!\w)", text):
                    self._add(path)

    def _add(self, path: Path) -> None:
        real = path.resolve()
        if real in self._seen or is_ignored(path.name) or is_bot_file(path.name) or is_output(path):
            return
        if path.is_file():
            self._count(path.name, path)
        elif path.is_dir() and not (path / "pyvenv.cfg").exists():
            self._seen.add(real)
            for name, file in sources(path, self._private).items():
                if file.is_file():
                    self._count(f"{path.name}/{name}", file)

    def _count(self, name: str, path: Path) -> None:
        self._seen.add(path.resolve())
        while self._files.get(name, path) != path:  # a command may name files in several folders
            name = f"_/{name}"
        self._files[name] = path
        self._size += path.stat().st_size
        if len(self._files) > MAX_FILES or self._size > 16 * MAX_BYTES:
            raise BrokenBot(
                f"it mentions {quoted(name.partition('/')[0])}, which takes its files over the "
                f"limit of {MAX_FILES:,} files or {16 * MAX_BYTES >> 30} GiB; give it a folder of "
                "its own, with a bot.yaml",
                "unreadable",
            )
        if is_source(name) or first_line(path).startswith(b"#!"):
            self._unread.append(path)


def _names_in(folder: Path) -> list[str]:
    try:
        return sorted(os.listdir(folder))
    except OSError:
        return []


def _spellings(name: str) -> Iterator[str]:
    """The words by which a program can mean this file. A module needs no ending."""
    yield name
    is_module = is_source(name) or name.lower().endswith(_COMPILED_MODULES)
    if is_module and (stem := name.partition(".")[0]):
        yield stem
