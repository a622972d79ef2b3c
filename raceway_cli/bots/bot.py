"""A bot that has been found, and the `bot.yaml` that describes a folder."""

from collections.abc import Iterable
from pathlib import Path
from typing import Annotated, Literal

from msgspec import Meta, Struct, structs

from raceway_cli.bots.names import name_from, name_problem
from raceway_cli.bots.requirements import file_within, read_requirements
from raceway_cli.config.convert import convert
from raceway_cli.config.nodes import Node, Origin, Problem
from raceway_cli.config.parse import read_yaml
from raceway_cli.engine.loading import load
from raceway_cli.errors import BadInput
from raceway_cli.players.wire import OwnLimits
from raceway_cli.system.shell import split_command
from raceway_cli.text import listed, quoted

BOT_FILES = ("bot.yaml", "bot.yml")

Command = str | Annotated[tuple[str, ...], Meta(min_length=1)]
Kind = Literal["builtin", "submitted", "folder", "file", "command"]


class BotFile(Struct, frozen=True, forbid_unknown_fields=True):
    """Commands are lists, or text split as a shell would. They run in the bot's folder."""

    run: Command
    build: Command | None = None
    name: str | None = None
    author: Annotated[str, Meta(max_length=200)] | None = None
    requirements: str | None = None
    rules: Annotated[str, Meta(max_length=1000)] | None = None


class Bot(Struct, frozen=True):
    """Where a bot is, and how it is built and run. `prepare` makes a program of it."""

    name: str
    kind: Kind
    source: str
    """Names this bot as BOT does on the command line."""
    folder: str = ""
    run: tuple[str, ...] = ()
    build: tuple[str, ...] = ()
    author: str | None = None
    args: tuple[str, ...] = ()
    env: dict[str, str] = {}
    requirements: str | None = None
    """Its own requirements file, by its path within the folder."""
    shared_requirements: str | None = None
    """The full path of the one that a tournament gives to all its entries."""
    rules: str | None = None
    """Those that it is written for: a built-in's name, or a file by its path from the folder."""
    limits: OwnLimits = {}
    handin: str | None = None
    """The kept copy of what was handed in, if the bot is the entry of a roster or a glob."""
    note: str | None = None
    """What its author says of this version."""

    @property
    def has_own_folder(self) -> bool:
        """Whether all of the folder is the bot's, as it is not for a script or a command line."""
        return self.kind in ("folder", "submitted")


def is_bot_file(name: str) -> bool:
    return name.lower() in BOT_FILES


def bot_file_in(folder: Path) -> Path:
    """Find a folder's bot.yaml, in any case and under either ending."""
    names = sorted(path.name for path in folder.iterdir() if path.is_file())
    for name in (*BOT_FILES, *filter(is_bot_file, names)):
        if name in names:
            return folder / name
    hint = "the least it needs is a line such as `run: python3 bot.py`"
    for name in names:
        if is_bot_file(Path(name).stem):  # Notepad adds .txt, and Explorer hides it
            hint = f"rename {quoted(name)}"
    raise BadInput(f"{folder}: the folder has no bot.yaml; {hint}")


def read_bot_file(path: Path, usual_name: str = "") -> Bot:
    node = read_yaml(path)
    folder = path.parent.resolve()
    with node.locating():
        file = convert(node, BotFile)
        if file.name and (problem := name_problem(file.name)):
            raise Problem(problem, "name")
        run = split(file.run, "run")
        build = () if file.build is None else split(file.build, "build")
        requirements = _checked_requirements(folder, file.requirements)
    name = file.name or name_from(usual_name or folder.name)
    where = str(folder)
    bot = Bot(name, "folder", where, where, run, build, file.author)
    return structs.replace(bot, requirements=requirements, rules=file.rules or None)


def _checked_requirements(folder: Path, name: str | None) -> str | None:
    """The path of a good requirements file from the folder, as it holds in any copy."""
    if not name:
        return None
    try:
        path = file_within(folder, name)
    except BadInput as error:
        raise Problem(str(error), "requirements") from None
    read_requirements(path)
    return path.resolve().relative_to(folder).as_posix()


def split(command: Command, key: str) -> tuple[str, ...]:
    """Split the value of the YAML `key` into words. Only `args` may be empty. Raises Problem.

    No shell runs a command, so a shell's operators are refused.
    """
    try:
        words = tuple(split_command(command)) if isinstance(command, str) else command
    except ValueError:
        raise Problem("the command has a quote that is not closed, or ends in `\\`", key) from None
    if key != "args" and not any(words[:1]):
        raise Problem("the command is empty", key)
    for operator in ("&&", "||", "|", ">", "<"):
        if isinstance(command, str) and operator in words and operator in command.split():
            raise Problem(f"no shell runs the command, so for `{operator}` write sh -c '…'", key)
    return words


def own_rules(bots: Iterable[Bot]) -> Node | None:
    """The rules that these bots are written for, if any of them says."""
    stated = {
        bot.source: Node(bot.rules, Origin(f"{bot.source}: rules", None, Path(bot.folder)))
        for bot in bots
        if bot.rules
    }
    if len(stated) > 1 and len({load(rules).digest for rules in stated.values()}) > 1:
        raise BadInput(f"{listed([*stated])} are written for different rules; choose with --rules")
    return next(iter(stated.values()), None)
