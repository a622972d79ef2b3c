"""From a bot that has been found to a program that can be started.

A bot runs where it is. A submitted or sandboxed bot, or one on another machine, runs in a copy
that is built once. The copy is named after every byte in it, so no bot gets another's files.
"""

import hashlib
import os
from collections.abc import Collection
from pathlib import Path

from msgspec import Struct

from raceway_cli.errors import BadInput, BrokenBot
from raceway_cli.files.lock import locked
from raceway_cli.league.archive import check_links, pack, remove_folder, unpack
from raceway_cli.league.bot import Bot
from raceway_cli.league.build import build_if_changed, run_build, sources
from raceway_cli.league.contents import Content, hash_files, is_source, list_folders
from raceway_cli.league.home import Home
from raceway_cli.players.sandbox import Program, Sandbox, is_shown

BOT_FILES = ("bot.yaml", "bot.yml")


class Parcel(Struct, frozen=True):
    """All that it takes to make a copy of a bot, here or on another machine."""

    run: tuple[str, ...]
    build: tuple[str, ...]
    env: dict[str, str]
    zipped: bytes


def _own_files(bot: Bot, private: Collection[str]) -> dict[str, Path]:
    """A folder's sources, or the scripts and programs that a command line names."""
    folder = Path(bot.folder)
    if bot.has_own_folder:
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


def _command_in_copy(bot: Bot) -> tuple[str, ...]:
    if bot.has_own_folder:
        return bot.run + bot.args
    words = (f"./{Path(word).name}" if _is_own_file(bot, word) else word for word in bot.run)
    return (*words, *bot.args)


def content(bot: Bot, private: Collection[str] = ()) -> Content:
    if bot.kind == "builtin":
        return Content((bot.source,))
    files = _own_files(bot, private)
    # What matters in bot.yaml is its commands, and not how they are spelt or who wrote them.
    hashes = hash_files({name: path for name, path in files.items() if name not in BOT_FILES})
    return Content(_command_in_copy(bot), bot.build, bot.env, hashes)


def parcel(bot: Bot, private: Collection[str] = ()) -> Parcel:
    files, folders = _own_files(bot, private), []
    try:
        if bot.has_own_folder:
            check_links(Path(bot.folder), files)
            folders = list_folders(Path(bot.folder), private)
        return Parcel(_command_in_copy(bot), bot.build, bot.env, pack(files, folders))
    except (BadInput, OSError) as error:
        raise BrokenBot(f"it cannot be copied: {error}") from None


def prepare(
    bot: Bot,
    home: Home,
    sandbox: Sandbox | None,
    memory_mb: int | None,
    private: Collection[str] = (),
) -> Program:
    """Build the bot if need be. The `private` paths are no part of it. Raises BrokenBot."""
    private = [str(path) for path in (home.path, *private)]
    if sandbox or bot.kind == "submitted":
        sandbox = sandbox and Sandbox((*sandbox.hidden, *private, bot.folder, os.getcwd()))
        return install(parcel(bot, private), home, sandbox, memory_mb)
    if bot.build:
        try:
            build_if_changed(Program(bot.build, bot.folder), memory_mb, private)
        except PermissionError as error:
            raise BrokenBot(f"it cannot be built in {bot.folder}: {error.strerror}") from None
    return Program(bot.run + bot.args, bot.folder, bot.env)


def install(bot: Parcel, home: Home, sandbox: Sandbox | None, memory_mb: int | None) -> Program:
    """The bot in its built copy, which is made if it is not there."""
    digest = hashlib.sha256(repr((bot.build, sandbox is None)).encode() + bot.zipped)
    folder = (home.builds / digest.hexdigest()[:32]).resolve()
    # The mark is outside the copy, where the bot's build cannot write it.
    done = folder.with_suffix(".done")
    with locked(folder.with_suffix(".lock")):
        if not (done.exists() and folder.is_dir()):
            done.unlink(missing_ok=True)
            remove_folder(folder)
            try:
                unpack(bot.zipped, folder)
            except BadInput as error:
                raise BrokenBot(f"it cannot be copied: {error}") from None
            if bot.build:
                run_build(Program(bot.build, str(folder), sandbox=sandbox), memory_mb)
            done.touch()
    return Program(bot.run, str(folder), bot.env, sandbox)
