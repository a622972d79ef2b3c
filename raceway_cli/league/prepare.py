"""From a bot that has been found to a program that can be started.

A bot runs where it is. A submitted or sandboxed bot, or one on another machine, runs in a copy
that is named after its content and built once.
"""

import os
import shutil
from collections.abc import Callable, Collection
from pathlib import Path

from raceway_cli.errors import BadInput, BrokenBot
from raceway_cli.files.lock import locked
from raceway_cli.league.archive import check_links, pack, unpack
from raceway_cli.league.bot import Bot
from raceway_cli.league.build import build_if_changed, run_build, sources
from raceway_cli.league.contents import Content, hash_files, is_source
from raceway_cli.league.home import Home
from raceway_cli.players.sandbox import Program, Sandbox, is_shown

BOT_FILES = ("bot.yaml", "bot.yml")


def own_files(bot: Bot, private: Collection[str] = ()) -> dict[str, Path]:
    """A folder's sources, or the scripts and programs that a command line names."""
    folder = Path(bot.folder)
    if bot.kind in ("folder", "submitted"):
        return sources(folder, private)
    return {(folder / word).name: folder / word for word in bot.run if _is_own_file(bot, word)}


def _is_own_file(bot: Bot, word: str) -> bool:
    path = Path(bot.folder, word)
    if not os.path.isfile(path):
        return False
    if bot.kind == "file":
        return word == bot.run[-1]
    if path.is_symlink() or (is_shown(path) and not is_source(word)):
        return False  # an interpreter
    return is_source(word) or os.access(path, os.X_OK)


def content(bot: Bot, private: Collection[str] = ()) -> Content:
    if bot.kind == "builtin":
        return Content((bot.source,))
    files = own_files(bot, private)
    # What matters in bot.yaml is its commands, and not how they are spelt or who wrote them.
    hashes = hash_files({name: path for name, path in files.items() if name not in BOT_FILES})
    return Content(command_in_copy(bot), bot.build, bot.env, hashes)


def command_in_copy(bot: Bot) -> tuple[str, ...]:
    if bot.kind in ("folder", "submitted"):
        return bot.run + bot.args
    words = (f"./{Path(word).name}" if _is_own_file(bot, word) else word for word in bot.run)
    return (*words, *bot.args)


def archive(bot: Bot, private: Collection[str] = ()) -> bytes:
    files = own_files(bot, private)
    try:
        if bot.kind in ("folder", "submitted"):
            check_links(Path(bot.folder), files)
        return pack(files)
    except BadInput as error:
        raise BrokenBot(f"it cannot be copied: {error}") from None


def prepare(
    bot: Bot, home: Home, sandboxed: bool, memory_mb: int | None, private: Collection[str] = ()
) -> Program:
    """Build the bot if need be. It must not see the `private` paths. Raises BrokenBot."""
    private = [str(path) for path in (home.path, *private)]
    if sandboxed or bot.kind == "submitted":
        sandbox = Sandbox((*private, bot.folder, os.getcwd())) if sandboxed else None
        made_of = content(bot, private)
        return install(made_of, lambda: archive(bot, private), home, sandbox, memory_mb)
    if bot.build:
        try:
            build_if_changed(Program(bot.build, bot.folder), memory_mb, private)
        except PermissionError as error:
            raise BrokenBot(f"it cannot be built in {bot.folder}: {error.strerror}") from None
    return Program(bot.run + bot.args, bot.folder, bot.env)


def install(
    made_of: Content,
    zipped: Callable[[], bytes],
    home: Home,
    sandbox: Sandbox | None,
    memory_mb: int | None,
) -> Program:
    """The bot in its built copy, which is made from the `zipped` files if it is not there."""
    name = Content((), made_of.build, {}, made_of.files).digest + ("-sandboxed" if sandbox else "")
    folder = (home.builds / name).resolve()
    # The mark is outside the copy, where the bot's build cannot write it.
    done = folder.with_suffix(".done")
    with locked(folder.with_suffix(".lock")):
        if not (done.exists() and folder.is_dir()) or _lacks_run_bit(folder, made_of):
            done.unlink(missing_ok=True)
            shutil.rmtree(folder, ignore_errors=True)
            unpack(zipped(), folder)
            if made_of.build:
                run_build(Program(made_of.build, str(folder), sandbox=sandbox), memory_mb)
            done.touch()
    return Program(made_of.run, str(folder), made_of.env, sandbox)


def _lacks_run_bit(folder: Path, made_of: Content) -> bool:
    """A run bit is no part of the content, so the author may since have added it."""
    return made_of.run[0].startswith("./") and not os.access(folder / made_of.run[0], os.X_OK)
