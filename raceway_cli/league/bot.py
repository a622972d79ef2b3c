"""A bot that has been found, and the `bot.yaml` that describes a folder."""

import shlex
from pathlib import Path
from typing import Annotated, Literal

from msgspec import Meta, Struct

from raceway_cli.files.convert import convert
from raceway_cli.files.nodes import Problem
from raceway_cli.files.parse import read_yaml
from raceway_cli.league.names import name_from, name_problem

Command = str | Annotated[tuple[str, ...], Meta(min_length=1)]
Kind = Literal["builtin", "submitted", "folder", "file", "command"]


class BotFile(Struct, frozen=True, forbid_unknown_fields=True):
    """Commands are lists, or text split as a shell would. They run in the bot's folder."""

    run: Command
    build: Command | None = None
    name: str | None = None
    author: Annotated[str, Meta(max_length=200)] | None = None


class Bot(Struct, frozen=True):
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

    @property
    def has_own_folder(self) -> bool:
        """A script or a command line shares its folder with who knows what."""
        return self.kind in ("folder", "submitted")


def read_bot_file(path: Path, usual_name: str = "") -> Bot:
    node = read_yaml(path)
    folder = path.parent.resolve()
    with node.locating():
        file = convert(node, BotFile)
        if file.name is not None and (problem := name_problem(file.name)):
            raise Problem(problem, "name")
        run = split(file.run, "run")
        build = () if file.build is None else split(file.build, "build")
    name = file.name or name_from(usual_name or folder.name)
    return Bot(name, "folder", str(folder), str(folder), run, build, file.author)


def split(command: Command, key: str) -> tuple[str, ...]:
    """A command's words. No shell runs it, so a shell's operators would be silently misread."""
    try:
        words = tuple(shlex.split(command)) if isinstance(command, str) else command
    except ValueError as error:
        raise Problem(f"cannot split the command into words: {error}", key) from None
    if key != "args" and not any(words[:1]):
        raise Problem("the command is empty", key)
    for operator in ("&&", "||", "|", ">", "<"):
        if isinstance(command, str) and operator in words and operator in command.split():
            raise Problem(f"no shell runs the command, so for `{operator}` write sh -c '…'", key)
    return words
