"""A bot's version: all that it plays by.

"Has this bot changed?" is always `Version.changes_since`. It is asked when a run resumes, before
games are stored, between the trials of `tune`, and of a submitted bot's folder.
"""

import hashlib
from collections.abc import Collection
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct

from raceway_cli.bots.bot import Bot, is_bot_file
from raceway_cli.bots.files import INTERPRETERS, Hashes, hash_files, list_folders
from raceway_cli.bots.own_files import is_own_program, own_files
from raceway_cli.bots.requirements import read_requirements
from raceway_cli.errors import BadInput, BrokenBot
from raceway_cli.players.builtin import MASTER
from raceway_cli.players.wire import OwnLimits
from raceway_cli.text import abridged


class Fingerprint(Struct, frozen=True):
    """A version as it is hashed and stored. Results files and homes depend on this spelling."""

    run: tuple[str, ...]
    build: tuple[str, ...]
    env: dict[str, str]
    files: Hashes


# Where a fingerprint has what is neither a variable nor a file. No variable can have such a name.
_IN_ENV = {"requirements": "=requirements", "shared_requirements": "=shared requirements"}
_LIMITS, _WEIGHTS = "=limits", "its weights"


class Version(Struct, frozen=True):
    """All that decides how a bot plays. A built-in has its name in `run`, and perhaps weights."""

    run: tuple[str, ...]
    build: tuple[str, ...] = ()
    env: dict[str, str] = {}
    files: Hashes = {}
    requirements: str | None = None
    """The name of its own file of them, which is among the `files`."""
    shared_requirements: str | None = None
    """The hash of those that a tournament gives to all its entries."""
    limits: OwnLimits = {}
    weights: str | None = None

    @classmethod
    def of(cls, stored: Fingerprint) -> "Version":
        env, files = dict(stored.env), dict(stored.files)
        more: dict[str, Any] = {field: env.pop(key, None) for field, key in _IN_ENV.items()}
        more["limits"] = msgspec.json.decode(env.pop(_LIMITS, "{}"), type=OwnLimits)
        more["weights"] = files.pop(_WEIGHTS, None) if stored.run == (MASTER,) else None
        return cls(stored.run, stored.build, env, files, **more)

    @property
    def fingerprint(self) -> Fingerprint:
        env = {key: value for field, key in _IN_ENV.items() if (value := getattr(self, field))}
        if self.limits:
            env[_LIMITS] = msgspec.json.encode(self.limits, order="sorted").decode()
        files = {_WEIGHTS: self.weights} if self.weights else self.files
        return Fingerprint(self.run, self.build, self.env | env, files)

    @property
    def digest(self) -> str:
        spelt = msgspec.json.encode(self.fingerprint, order="sorted")
        return hashlib.sha256(spelt).hexdigest()[:16]

    def changes_since(self, old: "Version") -> list[str]:
        """What differs, in words or as names of files. If nothing does, it is the same version."""
        differences = {
            "its command": _with_interpreter(self.run) != _with_interpreter(old.run),
            "its build command": self.build != old.build,
            "its env": self.env != old.env,
            "its requirements": any(getattr(self, key) != getattr(old, key) for key in _IN_ENV),
            "its limits": self.limits != old.limits,
            "its weights": self.weights != old.weights,
        }
        files = {name for name, _ in self.files.items() ^ old.files.items()}
        return [what for what, differs in differences.items() if differs] + sorted(files)


def _with_interpreter(run: tuple[str, ...]) -> tuple[str, ...]:
    """A script's command as it is without its run bit, which Windows does not keep."""
    return INTERPRETERS.get(Path(run[0]).suffix.lower(), ()) + run if run else run


def version_of(
    bot: Bot, private: Collection[str] = (), sandboxed: bool = False, weights: str | None = None
) -> Version:
    """The version that the bot is now. Raises BrokenBot.

    The `private` paths are no part of it. `weights` is the hash of those that `master` plays by."""
    if bot.kind == "builtin":
        return Version((bot.source,), weights=weights if bot.source == MASTER else None)
    shared = bot.shared_requirements
    return Version(
        command_in_copy(bot),
        bot.build,
        bot.env,
        hash_played_files(own_files(bot, private, sandboxed)),
        bot.requirements,
        read_requirements(Path(shared)).digest if shared else None,
        bot.limits,
    )


def hash_played_files(files: dict[str, Path]) -> Hashes:
    # What matters in bot.yaml is its commands, and not how they are spelt or who wrote them.
    return hash_files({name: path for name, path in files.items() if not is_bot_file(name)})


def command_in_copy(bot: Bot) -> tuple[str, ...]:
    if bot.has_own_folder:
        return bot.run + bot.args
    words = (f"./{Path(word).name}" if is_own_program(bot, word) else word for word in bot.run)
    return (*words, *bot.args)


class Edited(BadInput):
    """A bot changed while a run was using it."""

    def __init__(self, bot: Bot, changes: list[str]) -> None:
        super().__init__(
            f"{abridged(changes)} of the bot {bot.name} changed during the run; no game was stored "
            "after that. Undo the change and resume, or go on with the new version, for which "
            "`tournament` needs --replay-changed. To edit a bot while it plays, enter a copy made "
            "by `raceway submit`. A file that the bot itself writes must end in .log"
        )


class Watch:
    """Holds a bot that plays from the user's own files to one version.

    It is started afresh for each block, from whatever is there then. Its files are only `stat`ed
    here, and its version is worked out again when that shows a change."""

    def __init__(self, bot: Bot, private: Collection[str]) -> None:
        self._bot, self._private = bot, private
        self._files = [*own_files(bot, private, sandboxed=False).values()]
        self._stamps = self._stamp_all()
        self.version = version_of(bot, private)

    def touched(self) -> set[Path]:
        """The files that were written to since the last time, but hold what they held before.

        Raises Edited if the bot is another version now."""
        before = self._stamps
        if all(_stamp(path) == stamp for path, stamp in before.items()):
            return set()
        try:
            self._stamps = self._stamp_all()
            changes = version_of(self._bot, self._private).changes_since(self.version)
        except BrokenBot:
            changes = ["a file"]
        if changes:
            raise Edited(self._bot, changes)
        files = (path for path in self._files if not is_bot_file(path.name))
        return {path for path in files if self._stamps[path] != before[path]}

    def _stamp_all(self) -> dict[Path, tuple[int, ...]]:
        """A folder's stamp changes when a file is added to it."""
        folder = Path(self._bot.folder)
        folders = {folder, *(path.parent for path in self._files)}
        if self._bot.has_own_folder:
            folders.update(folder / name for name in list_folders(folder, self._private))
        return {path: _stamp(path) for path in (*self._files, *folders)}


def _stamp(path: Path) -> tuple[int, ...]:
    try:
        status = path.stat()
    except OSError:
        return ()
    return status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns
