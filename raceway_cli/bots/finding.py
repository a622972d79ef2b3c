"""Finding what BOT names: a built-in, a submitted bot, a folder, a file or a command line."""

import hashlib
import os
import shutil
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path, PurePosixPath

import msgspec
from msgspec import structs

from raceway_cli.bots.archive import archive_ending, check_links, pack, unpack, unpack_file
from raceway_cli.bots.bot import (
    BOT_FILES,
    Bot,
    BotFile,
    bot_file_in,
    is_bot_file,
    read_bot_file,
    split,
)
from raceway_cli.bots.build import sources
from raceway_cli.bots.copies import ensure_copy
from raceway_cli.bots.fingerprint import INTERPRETERS, is_source, list_files
from raceway_cli.bots.home import Home
from raceway_cli.bots.layout import is_document, locate
from raceway_cli.bots.names import distinct, name_from, name_problem
from raceway_cli.bots.submissions import SubmissionStore
from raceway_cli.config.nodes import Problem
from raceway_cli.errors import BadInput, BrokenBot
from raceway_cli.players.builtin import BUILTINS, MASTER
from raceway_cli.system.file_names import escaped, is_portable
from raceway_cli.system.files import unreadable
from raceway_cli.system.programs import first_line, has_run_bit, usual_python
from raceway_cli.text import nearest, quoted

HUMAN = "human"

_OTHER_ARCHIVES = (".7z", ".rar", ".gz", ".bz2", ".xz", ".zst")


def find_bot(text: str, home: Home, folder: Path = Path()) -> Bot:
    """Find the bot that `BOT` or `NAME=BOT` names. Paths and commands start from `folder`."""
    label, rest = split_label(text, folder)
    bot = _find(rest, home, folder)
    return bot if label is None else named(bot, label)


def split_label(text: str, folder: Path = Path()) -> tuple[str | None, str]:
    """`NAME=BOT` as its two parts. A `=` within a path or a command line gives no name."""
    label, equals, rest = text.partition("=")
    if not equals or " " in label or os.path.dirname(label) or os.path.exists(folder / text):
        return None, text
    return label, rest


def named(bot: Bot, name: str) -> Bot:
    if problem := name_problem(name):
        raise BadInput(problem)
    return structs.replace(bot, name=name)


def is_human(bot: Bot) -> bool:
    return bot.kind == "builtin" and bot.source == HUMAN


def refuse_human(bot: Bot) -> None:
    if is_human(bot):
        raise BadInput("`human` can take a seat only in `raceway play`")


def with_distinct_names(bots: Iterable[Bot]) -> list[Bot]:
    bots = list(bots)
    names = distinct(bot.name for bot in bots)
    return [structs.replace(bot, name=name) for bot, name in zip(bots, names, strict=True)]


def is_reserved(name: str) -> bool:
    """Whether a name always means a built-in. `master` may be a user's own bot."""
    return name == HUMAN or (name in BUILTINS and name != MASTER)


def _find(text: str, home: Home, folder: Path) -> Bot:
    if is_reserved(text):
        return Bot(text, "builtin", text)
    if " " not in text and (bot := SubmissionStore(home).find(text)):
        return bot
    path = folder / os.path.expanduser(text)
    if text and os.path.exists(path):
        return bot_at(path, home)
    if text == MASTER:
        return Bot(text, "builtin", text)
    return _command_line(text, home, folder)


def bot_at(path: Path, home: Home, usual_name: str = "") -> Bot:
    """Find the bot in a folder, a file or an archive. Its bot.yaml may give it another name."""
    with _reading(path):
        return _bot_at(path, home, usual_name)


@contextmanager
def _reading(path: Path) -> Iterator[None]:
    try:
        os.path.realpath(path).encode()
        yield
    except UnicodeEncodeError:
        raise BadInput(f"{path}: the path is not UTF-8; rename it") from None
    except OSError as error:
        raise unreadable(path, error) from None


def _bot_at(path: Path, home: Home, usual_name: str) -> Bot:
    if path.is_dir():
        return read_bot_file(bot_file_in(path), usual_name)
    if is_bot_file(path.name):
        return read_bot_file(path, usual_name)
    if archive_ending(path) and path.is_file():
        return _in_archive(path, home)
    if path.suffix.lower() in _OTHER_ARCHIVES:
        raise BadInput(f"{path}: this kind of archive cannot be read; use .zip or .tar.gz")
    interpreter: tuple[str, ...] = INTERPRETERS.get(path.suffix.lower(), ())
    if interpreter and _runs_by_itself(path):
        interpreter = ()
    elif interpreter == ("python3",):
        interpreter = (usual_python(),)
    elif not interpreter and is_source(path.name):
        raise BadInput(f"{path}: this must be compiled; name a folder whose bot.yaml has `build`")
    folder = path.parent.resolve()
    run = (*interpreter, f"./{path.name}")
    return Bot(
        name_from(usual_name or path.stem), "file", str(folder / path.name), str(folder), run
    )


def _runs_by_itself(script: Path) -> bool:
    first = first_line(script) if script.is_file() and has_run_bit(script) else b""
    return first.startswith(b"#!") and not first.endswith(b"\r\n")


def path_stem(path: Path) -> str:
    """Return a folder's name, or a file's without its ending, which may be `.tar.gz`."""
    if path.is_dir():
        return path.name
    return path.name[: -len(ending)] if (ending := archive_ending(path)) else path.stem


def entry_at(path: Path, home: Home, defaults: BotFile | None = None) -> Bot:
    """Find the bot in what an entrant handed in, however deep it lies. With no bot.yaml, it is
    the only script there, or is run by the `defaults`."""
    with _reading(path):
        if archive_ending(path) and path.is_file():
            return _in_archive(path, home, defaults)
        if path.is_dir():
            folder, names = path, list(sources(path, [str(home.path)]))
        elif is_document(path.name):
            raise BadInput(f"{path}: this is a document, and no bot")
        elif defaults and is_source(path.name) and path.suffix.lower() not in INTERPRETERS:
            folder, names = path.parent, [path.name]
        else:
            return _by_itself(_bot_at(path, home, ""), home)
        try:
            found = locate(names, defaults)
        except BadInput as error:
            raise BadInput(f"{path}: {error}") from None
        return _located(folder, names, found, home, path_stem(path), defaults)


def _by_itself(bot: Bot, home: Home) -> Bot:
    """A script in a folder of its own, where it cannot import the entries that lay beside it."""
    script = Path(bot.source)
    if bot.kind != "file" or not script.is_file():
        return bot
    try:
        zipped = pack({script.name: script})
        copy = home.builds / f"{hashlib.sha256(zipped).hexdigest()[:16]}-script"
        ensure_copy(copy, partial(unpack, zipped, copy))
    except BadInput as error:
        raise BadInput(f"{script}: {error}") from None
    return structs.replace(bot, folder=str(copy.resolve()))


def _in_archive(path: Path, home: Home, defaults: BotFile | None = None) -> Bot:
    with open(path, "rb") as file:
        digest = hashlib.file_digest(file, "sha256").hexdigest()[:16]
    folder = home.builds / f"{digest}-unzipped" / _folder_name(path_stem(path))
    try:
        unpack_there = partial(unpack_file, path, folder)
        names = ensure_copy(folder, unpack_there, may_change=partial(_build_products, folder))
        found = locate(names, defaults)
        bot = _located(folder, names, found, home, path_stem(path), defaults)
    except BadInput as error:
        raise BadInput(f"{path}: {str(error).replace(str(folder), 'in the archive')}") from None
    # The archive alone does not name a bot that needs the defaults.
    return bot if (folder / found).is_dir() else structs.replace(bot, source=str(path.resolve()))


def _located(
    folder: Path,
    names: Collection[str],
    found: PurePosixPath,
    home: Home,
    name: str,
    defaults: BotFile | None,
) -> Bot:
    """The bot for what `locate` has found among a folder's files."""
    path = folder / found
    root = found if path.is_dir() else found.parent
    inside = [file for file in map(PurePosixPath, names) if root in file.parents]
    files = {
        str(file.relative_to(root)): folder / file
        for file in inside
        if file == found or not (is_document(file.name) or file.name.startswith("._"))
    }
    if not is_bot_file(found.name):
        check_links(folder / root, {name: (folder / root).resolve() / name for name in files})
    if defaults and path.is_dir():
        return _with_bot_file(files, defaults, home, name)
    bot = _bot_at(path, home, name)
    if bot.kind == "file" and len(files) > 1:  # the script comes with data
        return _with_bot_file(files, BotFile(bot.run), home, name)
    return bot


def _with_bot_file(files: dict[str, Path], bot_file: BotFile, home: Home, name: str) -> Bot:
    """Make a copy of some files with the bot.yaml that they lack, and return its bot."""
    zipped, commands = pack(files), msgspec.json.encode(bot_file)
    digest = hashlib.sha256(commands + zipped).hexdigest()[:16]
    copy = home.builds / f"{digest}-entry" / _folder_name(name)

    def make() -> None:
        unpack(zipped, copy)
        (copy / BOT_FILES[0]).write_bytes(commands)

    ensure_copy(copy, make, may_change=partial(_build_products, copy))
    return read_bot_file(copy / BOT_FILES[0], name)


def _folder_name(text: str) -> str:
    """The name for the folder of a bot's copy, which is the bot's own if it can be."""
    name = name_from(text)
    return name if is_portable(name) else escaped(name)


def _build_products(folder: Path, names: Collection[str]) -> list[str]:
    """List what was built in a copy of a bot, which may have come with an older build."""
    roots = {Path(name).parent for name in names if is_bot_file(Path(name).name)}
    return [
        (root / name).as_posix()
        for root in roots
        for name in list_files(folder / root).keys() - sources(folder / root).keys()
    ]


def _taking_arguments(word: str, home: Home, folder: Path) -> Bot | None:
    """Find the submitted bot, folder or archive that a command line begins with, if it does."""
    if not os.path.dirname(word) and shutil.which(word):
        return None  # a bot that is called `node` does not take over `node bot.js`
    if bot := SubmissionStore(home).find(word):
        return bot
    path = folder / os.path.expanduser(word)
    is_packed = os.path.isfile(path) and (archive_ending(path) or is_bot_file(path.name))
    return bot_at(path, home) if is_packed or os.path.isdir(path) else None


def _command_line(text: str, home: Home, folder: Path) -> Bot:
    try:
        run = split(text, "run")
    except Problem as problem:
        raise BadInput(f"the bot {quoted(text)}: {problem.cause}") from None
    if len(run) > 1 and (bot := _taking_arguments(run[0], home, folder)):
        return structs.replace(bot, args=run[1:])
    if len(run) == 1 and not shutil.which(run[0]):
        known = [*BUILTINS, HUMAN, *SubmissionStore(home).names()]
        if not os.path.dirname(text) and (match := nearest(text, known, 0.7)):
            raise BadInput(f"unknown bot {quoted(text)}; did you mean {match!r}?")
        if run[0] == text:
            raise BrokenBot(
                f"the bot {quoted(text, 200)} cannot be started: there is no such file, folder "
                f"or program, and it is none of {', '.join(known[:20])}"
            )
    script = next((word for word in run if is_source(word)), run[0])
    return Bot(name_from(Path(script).stem), "command", text, str(folder.resolve()), run)
