"""What BOT names: a built-in, a submitted bot, a folder, a file or a command line."""

import errno
import hashlib
import os
import shutil
import sys
from collections.abc import Iterable
from pathlib import Path

from msgspec import structs

from raceway_cli.errors import BadInput, BrokenBot, nearest, quoted
from raceway_cli.files.lock import locked
from raceway_cli.files.nodes import Problem
from raceway_cli.files.text import unreadable
from raceway_cli.league.archive import unpack
from raceway_cli.league.bot import Bot, read_bot_file, split
from raceway_cli.league.contents import INTERPRETERS, is_source
from raceway_cli.league.home import Home
from raceway_cli.league.names import distinct, name_from, name_problem
from raceway_cli.league.prepare import BOT_FILES
from raceway_cli.league.register import Register
from raceway_cli.players.builtin.registry import BUILTINS

HUMAN = "human"


def find_bot(text: str, home: Home, folder: Path = Path()) -> Bot:
    """The bot that `BOT` or `NAME=BOT` names. Paths and commands start from `folder`."""
    label, rest = split_label(text, folder)
    bot = _find(rest, home, folder)
    return bot if label is None else named(bot, label)


def split_label(text: str, folder: Path = Path()) -> tuple[str | None, str]:
    label, equals, rest = text.partition("=")
    if not equals or " " in label or "/" in label or os.path.exists(folder / text):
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


def _find(text: str, home: Home, folder: Path) -> Bot:
    if text in BUILTINS or text == HUMAN:
        return Bot(text, "builtin", text)
    if bot := Register(home).find(text):
        return bot
    path = folder / os.path.expanduser(text)
    if text and os.path.exists(path):
        return bot_at(path, home)
    return _command_line(text, home, folder)


def bot_at(path: Path, home: Home, usual_name: str = "") -> Bot:
    """The bot in a folder, a file or a zip archive. Its bot.yaml may give it another name."""
    try:
        os.path.realpath(path).encode()
        return _bot_at(path, home, usual_name)
    except UnicodeEncodeError:
        raise BadInput(f"{path}: the path is not UTF-8; rename it") from None
    except OSError as error:
        if error.errno == errno.ENOSPC:
            raise
        raise unreadable(path, error) from None


def _bot_at(path: Path, home: Home, usual_name: str) -> Bot:
    if path.is_dir():
        for name in BOT_FILES:
            if (path / name).is_file():
                return read_bot_file(path / name, usual_name)
        raise BadInput(
            f"{path}: the folder has no bot.yaml; the least it needs is a line such as "
            "`run: python3 bot.py`"
        )
    if path.name in BOT_FILES:
        return read_bot_file(path, usual_name)
    if path.suffix.lower() == ".zip" and path.is_file():
        return _zipped(path, home)
    interpreter: tuple[str, ...] = INTERPRETERS.get(path.suffix.lower(), ())
    if interpreter and _runs_by_itself(path):
        interpreter = ()
    elif interpreter == ("python3",) and not shutil.which("python3"):
        interpreter = (sys.executable,)
    elif not interpreter and is_source(path.name):
        raise BadInput(f"{path}: this must be compiled; name a folder whose bot.yaml has `build`")
    folder = path.parent.resolve()
    run = (*interpreter, f"./{path.name}")
    return Bot(
        name_from(usual_name or path.stem), "file", str(folder / path.name), str(folder), run
    )


def _runs_by_itself(script: Path) -> bool:
    if not script.is_file() or not os.access(script, os.X_OK | os.R_OK):
        return False
    with open(script, "rb") as file:
        first = file.readline(256)
    return first.startswith(b"#!") and not first.endswith(b"\r\n")


def _zipped(path: Path, home: Home) -> Bot:
    with open(path, "rb") as file:
        digest = hashlib.file_digest(file, "sha256").hexdigest()[:16]
    folder = home.builds / f"{digest}-unzipped" / name_from(path.stem)
    with locked(folder.parent.with_suffix(".lock")):
        if not folder.exists():
            draft = folder.with_name(".draft")
            try:
                shutil.rmtree(draft, ignore_errors=True)
                unpack(path, draft)
                draft.rename(folder)
            except BadInput as error:
                raise BadInput(f"{path}: {error}") from None
            finally:
                shutil.rmtree(draft, ignore_errors=True)
    # People zip the folder as often as what is in it.
    inside = list(folder.iterdir())
    root = inside[0] if len(inside) == 1 and inside[0].suffix.lower() != ".zip" else folder
    try:
        bot = bot_at(root, home, path.stem)
    except BadInput as error:
        raise BadInput(f"{path}: {str(error).replace(str(folder), 'in the archive')}") from None
    return structs.replace(bot, source=str(path.resolve()))


def _command_line(text: str, home: Home, folder: Path) -> Bot:
    try:
        run = split(text, "run")
    except Problem as problem:
        raise BadInput(f"the bot {quoted(text)}: {problem.cause}") from None
    if len(run) == 1 and not shutil.which(run[0]):
        known = [*BUILTINS, HUMAN, *Register(home).names()]
        if "/" not in text and (match := nearest(text, known, 0.7)):
            raise BadInput(f"unknown bot {quoted(text)}; did you mean {match!r}?")
        if run[0] == text:
            raise BrokenBot(
                f"the bot {quoted(text, 200)} cannot be started: there is no such file, folder "
                f"or program, and it is none of {', '.join(known[:20])}"
            )
    script = next((word for word in run if is_source(word)), run[0])
    return Bot(name_from(Path(script).stem), "command", text, str(folder.resolve()), run)
