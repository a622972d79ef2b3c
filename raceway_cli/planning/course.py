"""A tournament file as a course has it, whose roster and entries need not be there."""

import os
from pathlib import Path

from msgspec import Struct, structs

from raceway_cli.bots.archive import check_links, pack, unpack
from raceway_cli.bots.bot import Bot
from raceway_cli.bots.build import sources
from raceway_cli.bots.finding import entry_at, path_stem
from raceway_cli.bots.home import Home
from raceway_cli.bots.kept import keep, kept_copy
from raceway_cli.bots.names import name_from
from raceway_cli.bots.requirements import read_requirements
from raceway_cli.bots.starters import LANGUAGES, language_for, language_named, write_starter
from raceway_cli.config.nodes import Node
from raceway_cli.config.parse import read_yaml
from raceway_cli.engine.registry import builtin
from raceway_cli.engine.setup import Setup
from raceway_cli.errors import BadInput
from raceway_cli.planning.read_plan import checked_file
from raceway_cli.planning.roster import Roster, read_roster
from raceway_cli.planning.scheme import Scheme, read_scheme
from raceway_cli.planning.setups import Setups
from raceway_cli.planning.tournament_file import MarkingFile, RaceFile, TournamentFile
from raceway_cli.players.builtin import BUILTINS
from raceway_cli.players.wire import Limits
from raceway_cli.text import quoted, suggest


class Contested(Struct, frozen=True):
    """Something that the entries play: a race, the marking, or else what the file's top says."""

    name: str
    setup: Setup
    players: int
    limits: Limits
    secret: bool = False

    @property
    def played(self) -> tuple[str, int]:
        return self.setup.digest, self.players


def each_once(parts: list[Contested]) -> list[Contested]:
    """The first of those that have the same set-up and seats."""
    first: dict[tuple[str, int], Contested] = {}
    for part in parts:
        first.setdefault(part.played, part)
    return list(first.values())


class CourseFile:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.node: Node = read_yaml(path)
        self.file: TournamentFile = checked_file(self.node)
        self.scheme: Scheme | None = read_scheme(self.node, self.file)
        self.starter = self._starter()
        """What the students start from: one of our languages, or the teacher's own folder."""

    def beside(self, name: str) -> Path:
        return self.node.origin.folder / os.path.expanduser(name)

    def roster(self) -> Roster:
        if not self.file.roster:
            raise BadInput(f"{self.path} has no `roster`, so nobody has an id in a gradebook")
        return read_roster(self.beside(self.file.roster), needs_files=not self.file.downloads)

    @property
    def requirements(self) -> Path | None:
        if not self.file.requirements:
            return None
        read_requirements(path := self.beside(self.file.requirements))
        return path

    def contested(self) -> list[Contested]:
        """The marking first. It is secret also where it has only a secret race's set-up."""
        file, scheme, setups = self.file, self.scheme, Setups(self.node, self.file)
        parts = [Contested(r.name, r.setup, r.players, file.limits, r.secret) for r in setups.races]
        if not parts and (not scheme or self.node.get("rules") or file.board):
            setup = setups.first(None, None)
            players = file.players or setup.usual_players
            parts = [Contested("tournament", setup, players, file.limits)]
        if not scheme:
            return parts
        alike = [part.secret for part in parts if _may_reveal(scheme.setup, part.setup)]
        is_secret = scheme.secret or (bool(alike) and all(alike))
        marking = Contested("marking", scheme.setup, scheme.players, scheme.limits, is_secret)
        is_all_one = not file.races and all(part.played == marking.played for part in parts)
        return [marking] if is_all_one else [marking, *parts]

    def entry(self, path: Path, home: Home) -> Bot:
        """The bot in a file or folder, found and copied as it would be if it were handed in."""
        name = path.resolve().name
        copy = kept_copy(name, keep(path, name, home, [str(home.path)]), home)
        assert copy
        try:
            bot = entry_at(copy, home, self.file.defaults)
        except BadInput as error:
            raise BadInput(str(error).replace(str(copy), str(path))) from None
        named = structs.replace(bot, name=name_from(path_stem(path.resolve())), handin=str(copy))
        return self.with_requirements(named)

    def with_requirements(self, bot: Bot) -> Bot:
        path = self.requirements if bot.kind != "builtin" else None
        return structs.replace(bot, shared_requirements=os.path.abspath(path)) if path else bot

    def _starter(self) -> str | Path:
        text = self.file.starter or language_for(self.file.defaults)
        if self.file.starter and os.path.isdir(self.beside(text)):
            return self._own_starter(self.beside(text))
        if not (language := language_named(text)):
            hint = suggest(text, LANGUAGES)
            where = self.node.get("starter") or self.node
            raise where.error(f"{quoted(text)} is neither a folder nor a language; {hint}")
        return language

    def _own_starter(self, folder: Path) -> Path:
        """The teacher's folder, which all students get, and so must hold nothing private."""
        file, criteria = self.file, self.scheme.criteria if self.scheme else []
        bots = [bot for each in criteria for bot in each.yardsticks]
        bots += [each if isinstance(each, str) else each.bot or "" for each in file.bots]
        parts: list[RaceFile | MarkingFile] = [*file.races, *filter(None, [file.marking])]
        secret = [name for part in parts if part.secret for name in (part.rules, part.board)]
        words = [word for bot in bots if bot not in BUILTINS for word in (bot, *bot.split())]
        named = filter(None, [file.roster, file.groups, *file.downloads, *secret, *words])
        boards = [part.setup.board_path for part in self.contested() if part.secret]
        for path in (self.path, *map(self.beside, named), *filter(None, boards)):
            if os.path.exists(path) and folder.resolve() in path.resolve().parents:
                raise BadInput(f"{self.path}: the starter {folder} holds {path}, which is private")
        return folder


def copy_starter(starter: str | Path, folder: Path, private: list[str]) -> None:
    if isinstance(starter, str):
        write_starter(starter, folder)
    else:
        check_links(starter, files := sources(starter, private))
        unpack(pack(files), folder)


def _may_reveal(one: Setup, other: Setup) -> bool:
    """Whether they are the same, or share a board that is not built in."""
    is_own_board = one.board_path and one.board_path not in builtin("boards").values()
    return one.digest == other.digest or bool(is_own_board and one.board_file == other.board_file)
