"""Finding what BOT names: a built-in, a submitted bot, a folder, a file or a command line."""

import hashlib
import os
import re
import shutil
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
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
from raceway_cli.bots.files import INTERPRETERS, is_source
from raceway_cli.bots.home import Home
from raceway_cli.bots.layout import OTHER_ARCHIVES, is_document
from raceway_cli.bots.names import distinct, name_from, name_problem
from raceway_cli.bots.nested import Located, locate_within
from raceway_cli.bots.submissions import SubmissionStore
from raceway_cli.bots.version import version_of
from raceway_cli.config.nodes import Problem
from raceway_cli.errors import BadInput, BrokenBot
from raceway_cli.players.builtin import BUILTINS, MASTER
from raceway_cli.reporter import warn
from raceway_cli.system.file_names import escaped, is_portable
from raceway_cli.system.files import unreadable
from raceway_cli.system.programs import first_line, has_run_bit, usual_python
from raceway_cli.text import nearest, quoted

HUMAN = "human"

_PROGRAMS = (b"#!", b"\x7fELF", b"MZ", b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe")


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
    names = distinct(variant_names(bots))
    return [structs.replace(bot, name=name) for bot, name in zip(bots, names, strict=True)]


def variant_names(bots: Sequence[Bot]) -> list[str]:
    """The bots' names, but where namesakes differ in their settings, each is named for its own."""
    settings: dict[str, set[str]] = defaultdict(set)
    for bot in bots:
        settings[bot.name].add(_settings(bot))
    return [
        name_from(bot.name + _settings(bot)) if len(settings[bot.name]) > 1 else bot.name
        for bot in bots
    ]


def _settings(bot: Bot) -> str:
    """The bot's arguments and limits as the end of a name, such as `-depth-3`."""
    limits = (f"{key} {'off' if value is None else value}" for key, value in bot.limits.items())
    words = re.findall(r"[\w.]+", " ".join([*bot.args, *limits]))
    return "".join(f"-{word}" for word in words)


def is_reserved(name: str) -> bool:
    """Whether a name always means a built-in. `master` may be a user's own bot."""
    return name == HUMAN or (name in BUILTINS and name != MASTER)


def _find(text: str, home: Home, folder: Path) -> Bot:
    if is_reserved(text):
        return Bot(text, "builtin", text)
    if " " not in text and (bot := _submitted(text, home, folder)):
        return bot
    path = folder / os.path.expanduser(text)
    if text and os.path.exists(path):
        return bot_at(path, home)
    if text == MASTER:
        return Bot(text, "builtin", text)
    return _command_line(text, home, folder)


def _submitted(text: str, home: Home, folder: Path) -> Bot | None:
    """The submitted bot that the text names. A bare name may be meant for an edited folder."""
    store = SubmissionStore(home)
    bot = store.find(text)
    if bot and (listed := store.versions(text)):
        current = listed.get(listed.current)
        origin = Path(current.origin or folder / text)
        if _has_changed(origin, current.digest, home):
            warn(
                f"{text} is the submitted version {current.number}, and {as_typed(origin)} has "
                "changed since. To play that, name it by its path, or submit it again."
            )
    return bot


def _has_changed(origin: Path, digest: str, home: Home) -> bool:
    """Whether what a bot was submitted from, in the sandbox or not, is now another version."""
    with suppress(BadInput, BrokenBot):
        if os.path.exists(origin):
            bot, private = bot_at(origin, home), [str(home.path)]
            return all(version_of(bot, private, alone).digest != digest for alone in (False, True))
    return False


def as_typed(path: Path) -> str:
    """A bot's path as a user would type it here, so that it is not taken for a name."""
    is_near = path.absolute().is_relative_to(Path.cwd())
    return os.path.join(".", os.path.relpath(path)) if is_near else str(path)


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
    if path.suffix.lower() in OTHER_ARCHIVES:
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


def could_be_bot(path: Path) -> bool:
    """Whether a file or folder may be meant as a bot, as a report or a picture is not."""
    if path.is_dir() or is_named_as_bot(path.name):
        return True
    # Some file systems call every file executable, so a program must also begin as one.
    return not is_document(path.name) and first_line(path).startswith(_PROGRAMS)


def is_named_as_bot(name: str) -> bool:
    """Whether a file's name is that of an archive, a source file, a program or a bot.yaml."""
    ending = Path(name).suffix.lower()
    is_program = ending in ("", ".bat", ".cmd") and not is_document(name)
    is_archive = bool(archive_ending(Path(name))) or ending in OTHER_ARCHIVES
    return is_program or is_archive or is_source(name) or is_bot_file(name)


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
        elif not could_be_bot(path):
            raise BadInput(f"{path}: this is no script, program or archive, and so no bot")
        elif defaults and is_source(path.name) and path.suffix.lower() not in INTERPRETERS:
            folder, names = path.parent, [path.name]
        else:
            return _bot_at(path, home, "")
        try:
            located = locate_within(folder, names, defaults, home)
        except BadInput as error:
            raise BadInput(f"{path}: {error}") from None
        return _located(located, home, path_stem(path), defaults)


def _in_archive(path: Path, home: Home, defaults: BotFile | None = None) -> Bot:
    with open(path, "rb") as file:
        digest = hashlib.file_digest(file, "sha256").hexdigest()[:16]
    folder = home.builds / f"{digest}-unzipped" / _folder_name(path_stem(path))
    try:
        names = ensure_copy(folder, partial(unpack_file, path, folder))
        folder, _, found = located = locate_within(folder, names, defaults, home)
        bot = _located(located, home, path_stem(path), defaults)
    except BadInput as error:
        raise BadInput(f"{path}: {str(error).replace(str(folder), 'in the archive')}") from None
    # The archive alone does not name a bot that needs the defaults.
    return bot if (folder / found).is_dir() else structs.replace(bot, source=str(path.resolve()))


def _located(located: Located, home: Home, name: str, defaults: BotFile | None) -> Bot:
    folder, names, found = located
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

    ensure_copy(copy, make)
    return read_bot_file(copy / BOT_FILES[0], name)


def _folder_name(text: str) -> str:
    """The name for the folder of a bot's copy, which is the bot's own if it can be."""
    name = name_from(text)
    return name if is_portable(name) else escaped(name)


def _taking_arguments(word: str, home: Home, folder: Path) -> Bot | None:
    """Find the submitted bot, folder or archive that a command line begins with, if it does."""
    if not os.path.dirname(word) and shutil.which(word):
        return None  # a bot that is called `node` does not take over `node bot.js`
    if bot := _submitted(word, home, folder):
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
