"""Giving a stored version's files back."""

import os
import shutil
import tempfile
from collections.abc import Callable
from pathlib import Path

import yaml

from raceway_cli.bots.archive import archive_ending, unpack, unpack_file
from raceway_cli.bots.bot import BOT_FILES, Bot, is_bot_file
from raceway_cli.bots.files import list_files
from raceway_cli.bots.home import Home
from raceway_cli.bots.kept import kept_copy
from raceway_cli.bots.prepare import bundle
from raceway_cli.bots.starters import require_empty
from raceway_cli.bots.version import Version, version_of
from raceway_cli.errors import BadInput, BrokenBot
from raceway_cli.reporter import warn
from raceway_cli.system.files import folder_if_used, writing
from raceway_cli.text import abridged

Changes = Callable[[Version], list[str]]


def export_bot(bot: Bot, folder: Path, home: Home, changes: Changes = lambda now: []) -> int:
    """Write a bot's files into a new or empty folder, and count them. Raises BadInput.

    `changes` says how a version differs from the one that is wanted."""
    if bot.kind == "builtin":
        raise BadInput(f"{bot.source} is built in, and has no files")
    require_empty(folder)
    with (
        writing(folder),
        folder_if_used(folder),
        tempfile.TemporaryDirectory(prefix=".raceway-", dir=folder) as drafts,
    ):
        draft = Path(drafts, "bot")
        if bot.handin:
            _write_handin(Path(bot.handin), draft, home)
        else:
            _write_unchanged(bot, draft, home, changes)
        for name in os.listdir(draft):
            (draft / name).rename(folder / name)
    if bot.rules and os.path.isabs(bot.rules):
        warn(f"its rules are in {bot.rules}; see that `rules` in its bot.yaml leads there.")
    return len(list_files(folder))


def _write_handin(kept: Path, folder: Path, home: Home) -> None:
    """Write what was handed in, unpacked. It is in this home, or in the one that it played from."""
    homes = home, Home(kept.parent.parent.parent)
    copy = next(
        filter(None, (kept_copy(kept.name, kept.parent.name, each) for each in homes)), None
    )
    if copy is None:
        raise BadInput(
            f"{home.handins} has no sound copy of {kept.name}; give the tournament's --home"
        )
    if copy.is_dir():
        shutil.copytree(copy, folder)
    elif archive_ending(copy):
        unpack_file(copy, folder)
    else:
        folder.mkdir()
        shutil.copy(copy, folder)


def _write_unchanged(bot: Bot, folder: Path, home: Home, changes: Changes) -> None:
    private = [str(home.path)]
    try:
        differences = {alone: changes(version_of(bot, private, alone)) for alone in (False, True)}
        if all(differences.values()):
            raise BrokenBot(f"since then, {abridged(differences[False])} changed")
        unpack(bundle(bot, private, sandboxed=bool(differences[False])).zipped, folder)
    except BrokenBot as error:
        raise BadInput(
            f"that version played from {bot.source}, and {error}. Only submitted bots and "
            "hand-ins are kept"
        ) from None
    if bot.kind == "submitted" and not any(map(is_bot_file, os.listdir(folder))):
        # A script needs its command, to be named by its new folder.
        (folder / BOT_FILES[0]).write_text(yaml.safe_dump({"run": list(bot.run)}), "utf-8")
