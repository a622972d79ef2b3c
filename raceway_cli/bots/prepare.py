"""Turning a bot that has been found into a program that can be started.

A user's own bot runs where it is. Any other, and one in the sandbox or on another machine, runs in
a copy that is built once. The copy is named after every byte in it, so no bot gets another's files.
"""

import hashlib
import os
import shutil
import tempfile
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path

from msgspec import Struct

from raceway_cli.bots.archive import check_links, pack, unpack
from raceway_cli.bots.bot import Bot
from raceway_cli.bots.build import build_if_changed, run_build
from raceway_cli.bots.copies import ensure_copy
from raceway_cli.bots.files import list_folders
from raceway_cli.bots.home import Home
from raceway_cli.bots.own_files import own_files
from raceway_cli.bots.requirements import Requirements, read_requirements
from raceway_cli.bots.version import command_in_copy
from raceway_cli.errors import BadInput, BrokenBot, MachineError
from raceway_cli.system.files import raise_if_machine_failed, writing
from raceway_cli.system.programs import SYSTEM
from raceway_cli.system.sandbox import Program, PythonEnvironment, Sandbox

_ROOM_FOR_ANY_BUILD = 1 << 30
_ROOM_FOR_THE_SMALLEST_BUILD = 1 << 20
_OUT_OF_SPACE = ("no space left on device", "disk quota exceeded", "not enough space on the disk")


class BotBundle(Struct, frozen=True):
    """All that it takes to make a copy of a bot, here or on another machine."""

    run: tuple[str, ...]
    build: tuple[str, ...]
    env: dict[str, str]
    zipped: bytes
    requirements: Requirements | None = None


def is_stored_copy(bot: Bot, home: Home) -> bool:
    """Whether the bot's files are ours, and must never change. It then plays in a copy of them."""
    is_unpacked = bot.kind != "command" and Path(bot.folder).is_relative_to(home.builds.resolve())
    return bot.kind == "submitted" or bool(bot.handin) or is_unpacked


def _requirements_of(bot: Bot) -> Requirements | None:
    """What the bot's environment is to hold, or None if it has none."""
    files = [Path(bot.folder, name) for name in (bot.requirements, bot.shared_requirements) if name]
    try:
        return read_requirements(*files) if files else None
    except BadInput as error:
        raise BrokenBot(str(error)) from None


def _environment(
    wanted: Requirements | None, home: Home, sandbox: Sandbox | None
) -> PythonEnvironment | None:
    if wanted is None:
        return None
    from raceway_cli.bots.environments import environment_for  # which is slow to import

    with _blaming_a_full_disk(home.environments):
        return environment_for(wanted, home, sandboxed=sandbox is not None)


def bundle(bot: Bot, private: Collection[str] = (), sandboxed: bool = False) -> BotBundle:
    """Pack the bot for `install`, less the `private` paths. Raises BrokenBot."""
    files, folders = own_files(bot, private, sandboxed), []
    try:
        if bot.has_own_folder:
            check_links(Path(bot.folder), files)
            folders = list_folders(Path(bot.folder), private)
        zipped = pack(files, folders)
        return BotBundle(command_in_copy(bot), bot.build, bot.env, zipped, _requirements_of(bot))
    except (BadInput, OSError) as error:
        raise_if_machine_failed(Path(bot.folder), error)
        raise BrokenBot(f"it cannot be copied: {error}", "unreadable") from None


def prepare(
    bot: Bot,
    home: Home,
    sandbox: Sandbox | None,
    memory_mb: int | None,
    private: Collection[str] = (),
) -> Program:
    """Build the bot if need be. The `private` paths are no part of it. Raises BrokenBot."""
    private = [str(path) for path in (home.path, *private)]
    if sandbox or is_stored_copy(bot, home):
        sandbox = sandbox and Sandbox((*sandbox.hidden, *private, bot.folder, os.getcwd()))
        return install(bundle(bot, private, sandbox is not None), home, sandbox, memory_mb)
    python = _environment(_requirements_of(bot), home, None)
    if bot.build:
        try:
            with _blaming_a_full_disk(Path(bot.folder)):
                build_if_changed(Program(bot.build, bot.folder, python=python), memory_mb, private)
        except PermissionError as error:
            raise BrokenBot(f"it cannot be built in {bot.folder}: {error.strerror}") from None
    return Program(bot.run + bot.args, bot.folder, bot.env, python=python)


def install(bot: BotBundle, home: Home, sandbox: Sandbox | None, memory_mb: int | None) -> Program:
    """Return the bot in its built copy, which is made if it is missing or damaged."""
    python = _environment(bot.requirements, home, sandbox)
    digest = hashlib.sha256(repr((bot.build, sandbox is None, SYSTEM)).encode() + bot.zipped)
    if python:
        digest.update(os.fsencode(python.folder))  # a build may depend on what is installed
    folder = (home.builds / digest.hexdigest()[:32]).resolve()

    def make() -> None:
        try:
            unpack(bot.zipped, folder)
        except BadInput as error:
            raise BrokenBot(f"it cannot be copied: {error}", "unreadable") from None
        if bot.build:
            run_build(Program(bot.build, str(folder), sandbox=sandbox, python=python), memory_mb)

    # A failed copy is gone before the disk is judged, so a build that fills it is itself blamed.
    with _blaming_a_full_disk(home.builds, sandboxed=sandbox is not None):
        ensure_copy(folder, make)
    return Program(bot.run, str(folder), bot.env, sandbox, python)


@contextmanager
def _blaming_a_full_disk(folder: Path, sandboxed: bool = False) -> Iterator[None]:
    """Turn a failed build into MachineError if it had no room, in `folder` or for temporary files.

    A compiler deletes what it could not finish, so the disk need not be quite full afterwards. But
    any build can print that it is, so its word counts only if little room is left.
    """
    try:
        yield
    except BrokenBot as error:
        says_full = any(words in str(error).lower() for words in _OUT_OF_SPACE)
        for place in [folder] if sandboxed else [folder, Path(tempfile.gettempdir())]:
            free = shutil.disk_usage(place).free
            if free < (_ROOM_FOR_ANY_BUILD if says_full else _ROOM_FOR_THE_SMALLEST_BUILD):
                raise MachineError(
                    f"the disk that holds {place} is too full to build a bot, with "
                    f"{free >> 20:,} MiB free: {error}"
                ) from None
            if says_full:
                # A quota, or a lack of inodes, shows only when we write.
                with writing(place), tempfile.TemporaryFile(dir=place) as trial:
                    trial.write(bytes(_ROOM_FOR_THE_SMALLEST_BUILD))
        raise
