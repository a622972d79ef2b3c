"""The submitted bots in a home, with their versions.

bots/NAME/versions.json lists a bot's versions, and bots/NAME/CONTENT/ holds each one's sources.
The list is replaced in one step, so a version is there whole or not at all.
"""

import shutil
from datetime import UTC, datetime
from pathlib import Path

import msgspec
from msgspec import Struct, structs

from raceway_cli.errors import BadInput, quoted, suggest
from raceway_cli.files.lock import locked
from raceway_cli.files.text import write_whole
from raceway_cli.league.archive import unpack
from raceway_cli.league.bot import Bot
from raceway_cli.league.home import Home
from raceway_cli.league.names import MAX_NAME, name_problem

FORMAT = 1


class Version(Struct, frozen=True):
    number: int
    content: str
    submitted: str
    run: tuple[str, ...]
    build: tuple[str, ...]
    author: str | None


class Versions(Struct):
    format: int
    current: int
    versions: list[Version]

    def get(self, number: int) -> Version:
        return self.versions[number - 1]


class Listed(Struct, frozen=True):
    """One version, as `bot list` shows it."""

    name: str
    version: int
    current: bool
    content: str
    submitted: str
    author: str | None


class Register:
    def __init__(self, home: Home) -> None:
        self._folder = home.bots

    def _list(self, name: str) -> Path:
        return self._folder / name / "versions.json"

    def names(self) -> list[str]:
        return sorted(path.parent.name for path in self._folder.glob("*/versions.json"))

    def versions(self, name: str) -> Versions | None:
        if name_problem(name) or not (path := self._list(name)).is_file():
            return None
        try:
            fields = msgspec.json.decode(path.read_bytes(), type=dict)
            if fields.get("format") != FORMAT:
                raise BadInput(f"{path}: a newer raceway wrote this; upgrade raceway")
            return msgspec.convert(fields, Versions)
        except msgspec.DecodeError as error:
            raise BadInput(f"{path}: the list of versions is damaged: {error}") from None

    def listing(self) -> list[Listed]:
        return [
            Listed(name, v.number, v.number == listed.current, v.content, v.submitted, v.author)
            for name in self.names()
            if (listed := self.versions(name))
            for v in listed.versions
        ]

    def find(self, text: str) -> Bot | None:
        """The bot that `NAME` or `NAME@VERSION` names, if NAME was submitted."""
        name, at, number = text.partition("@")
        listed = self.versions(name)
        if listed is None:
            return None
        if at and number not in [str(version.number) for version in listed.versions]:
            raise BadInput(f"unknown bot {quoted(text)}; {name} has 1 to {len(listed.versions)}")
        version = listed.get(int(number) if at else listed.current)
        label = f"{name[: MAX_NAME - len(number) - 2]}-v{number}" if at else name
        folder = str((self._folder / name / version.content).resolve())
        source = f"{name}@{version.number}"
        return Bot(label, "submitted", source, folder, version.run, version.build, version.author)

    def add(self, bot: Bot, content: str, zipped: bytes) -> tuple[Version, bool]:
        """Make this content the bot's current version, and say whether it is a new one."""
        with locked(self._folder / ".lock"):
            listed = self.versions(bot.name) or Versions(FORMAT, 0, [])
            known = next((v for v in listed.versions if v.content == content), None)
            now = datetime.now(UTC).strftime("%Y-%m-%d %H:%M UTC")
            number = len(listed.versions) + 1
            version = known or Version(number, content, now, bot.run, bot.build, bot.author)
            if known:
                listed.versions[known.number - 1] = structs.replace(known, author=bot.author)
            else:
                folder = self._folder / bot.name / content
                shutil.rmtree(folder, ignore_errors=True)
                unpack(zipped, folder)
                listed.versions.append(version)
            listed.current = version.number
            write_whole(self._list(bot.name), msgspec.json.format(msgspec.json.encode(listed)))
        return version, not known

    def remove(self, name: str) -> None:
        """Forget a bot and all its versions."""
        if name not in self.names():
            raise BadInput(f"no submitted bot {quoted(name)}; {suggest(name, self.names())}")
        with locked(self._folder / ".lock"):
            self._list(name).unlink(missing_ok=True)
            shutil.rmtree(self._folder / name, ignore_errors=True)
