"""The submitted bots in a home, with their versions.

bots/NAME/versions.json lists a bot's versions, and bots/NAME/DIGEST/ holds each one's sources,
under the digest of its version. The list is replaced in one step, so a version is there whole
or not at all. A NAME that Windows reserves, or that differs from another only in case, is escaped.
"""

import os
import re
import shutil
from pathlib import Path

import msgspec
from msgspec import Struct

from raceway_cli.bots.archive import pack, unpack
from raceway_cli.bots.bot import Bot
from raceway_cli.bots.files import list_files, list_folders
from raceway_cli.bots.home import Home
from raceway_cli.bots.names import MAX_NAME, name_problem
from raceway_cli.bots.version import Version, hash_played_files
from raceway_cli.errors import BadInput, BrokenBot, DamagedFile, cause_of
from raceway_cli.system.file_names import escaped, folded, is_portable, unescaped
from raceway_cli.system.files import write_whole, writing
from raceway_cli.system.locks import locked
from raceway_cli.system.machine import timestamp
from raceway_cli.text import quoted, suggest

FORMAT = 1

_LOCK = ".lock"


class Submitted(Struct, frozen=True, omit_defaults=True):
    """One version of a submitted bot, as it is stored."""

    number: int
    digest: str = msgspec.field(name="content")
    submitted: str
    run: tuple[str, ...]
    build: tuple[str, ...]
    author: str | None
    requirements: str | None = None
    rules: str | None = None
    origin: str | None = None
    """The folder, file or archive that it was last submitted from."""


class Versions(Struct):
    """A bot's versions.json."""

    format: int
    current: int
    versions: list[Submitted]

    def get(self, number: int) -> Submitted:
        return self.versions[number - 1]

    def __post_init__(self) -> None:
        numbers = [version.number for version in self.versions]
        if self.format != FORMAT:
            raise ValueError(f"there is no format {self.format}")
        if numbers != list(range(1, len(numbers) + 1)):
            raise ValueError("its versions are not numbered 1, 2, 3 and so on")
        if self.current not in numbers:
            raise ValueError(f"the current version, {self.current}, is not in it")
        if not all(re.fullmatch("[0-9a-f]{16}", version.digest) for version in self.versions):
            raise ValueError("a version's `content` is not a digest")


class Listed(Struct, frozen=True):
    """One version, as `bot list` shows it."""

    name: str
    version: int
    current: bool
    content: str
    submitted: str
    author: str | None


class SubmissionStore:
    """Reads and changes the submitted bots of one home."""

    def __init__(self, home: Home) -> None:
        self._folder = home.bots

    def _folder_of(self, name: str) -> Path:
        """The folder that the bot has, or else the one that it would get."""
        # Asked for `ada`, the system might find `Ada`, so the names are compared here.
        taken = os.listdir(self._folder) if self._folder.is_dir() else []
        if name in taken:
            return self._folder / name
        is_free = is_portable(name) and folded(name) not in map(folded, [*taken, _LOCK])
        return self._folder / (name if is_free and escaped(name) not in taken else escaped(name))

    def folder_name(self, name: str) -> str:
        """A name for a folder of this bot's, which no other bot's can clash with."""
        return self._folder_of(name).name

    def _versions_file(self, name: str) -> Path:
        return self._folder_of(name) / "versions.json"

    def names(self) -> list[str]:
        return sorted(unescaped(path.parent.name) for path in self._folder.glob("*/versions.json"))

    def versions(self, name: str) -> Versions | None:
        if name_problem(name) or not (path := self._versions_file(name)).is_file():
            return None
        try:
            fields = msgspec.json.decode(path.read_bytes(), type=dict)
            if isinstance(fields.get("format"), int) and fields["format"] > FORMAT:
                raise DamagedFile(f"{path}: it is damaged, or a newer raceway wrote it; upgrade")
            return msgspec.convert(fields, Versions)
        except (ValueError, RecursionError) as error:
            raise DamagedFile(
                f"{path}: the list of versions is damaged: {cause_of(error)}; restore it, or run "
                f"`raceway bot remove {name}` and submit the bot again"
            ) from None

    def listing(self) -> list[Listed]:
        return [
            Listed(name, v.number, v.number == listed.current, v.digest, v.submitted, v.author)
            for name in self.names()
            if (listed := self.versions(name))
            for v in listed.versions
        ]

    def find(self, text: str) -> Bot | None:
        """Find the bot that `NAME` or `NAME@VERSION` names, if NAME was submitted."""
        name, at, number = text.partition("@")
        listed = self.versions(name)
        if listed is None:
            return None
        if at and number not in [str(version.number) for version in listed.versions]:
            raise BadInput(f"unknown bot {quoted(text)}; {name} has 1 to {len(listed.versions)}")
        version = listed.get(int(number) if at else listed.current)
        label = f"{name[: MAX_NAME - len(number) - 2]}-v{number}" if at else name
        folder = (self._folder_of(name) / version.digest).resolve()
        source = f"{name}@{version.number}"
        if not _is_as_submitted(version, folder):
            raise DamagedFile(
                f"{source} is damaged: its files in {folder}, or its commands in "
                f"{self._versions_file(name)}, are not those that were submitted; "
                "submit the same source again to restore it"
            )
        return Bot(
            label,
            "submitted",
            source,
            str(folder),
            version.run,
            version.build,
            version.author,
            requirements=version.requirements,
            rules=version.rules,
        )

    def add(self, bot: Bot, digest: str, zipped: bytes) -> tuple[Submitted, bool]:
        """Make these files the bot's current version, and say whether it is a new one."""
        with writing(self._folder), locked(self._folder / _LOCK):
            listed = self.versions(bot.name)
            versions = listed.versions if listed else []
            known = next((version for version in versions if version.digest == digest), None)
            number = known.number if known else len(versions) + 1
            when = known.submitted if known else timestamp()
            settings = bot.run, bot.build, bot.author, bot.requirements, _rules_in_copy(bot)
            version = Submitted(number, digest, when, *settings, origin=bot.source)
            folder = self._folder_of(bot.name) / digest
            if not _holds(folder, zipped):
                shutil.rmtree(folder, ignore_errors=True)
                unpack(zipped, folder)
            listed = Versions(
                FORMAT, number, [*versions[: number - 1], version, *versions[number:]]
            )
            text = msgspec.json.format(msgspec.json.encode(listed))
            write_whole(self._versions_file(bot.name), text)
        return version, not known

    def remove(self, name: str) -> None:
        """Forget a bot and all its versions."""
        if name not in self.names():
            raise BadInput(f"no submitted bot {quoted(name)}; {suggest(name, self.names())}")
        with locked(self._folder / _LOCK):
            self._versions_file(name).unlink(missing_ok=True)
            shutil.rmtree(self._folder_of(name), ignore_errors=True)


def _rules_in_copy(bot: Bot) -> str | None:
    """The bot's `rules` as they hold for a copy, which lacks any file outside the bot's folder."""
    path = Path(bot.folder, bot.rules or "").resolve()
    return str(path) if path.is_file() and not path.is_relative_to(bot.folder) else bot.rules


def _is_as_submitted(version: Submitted, folder: Path) -> bool:
    try:
        files = hash_played_files(list_files(folder))
    except BrokenBot:
        return False
    now = Version(version.run, version.build, files=files, requirements=version.requirements)
    return now.digest == version.digest


def _holds(folder: Path, zipped: bytes) -> bool:
    """Say whether `folder` holds just these files, down to their run bits."""
    try:
        return folder.is_dir() and pack(list_files(folder), list_folders(folder)) == zipped
    except (BadInput, BrokenBot, OSError):
        return False
