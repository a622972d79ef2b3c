"""A set-up: resolved rules and a board, from which any number of games can start."""

import unicodedata
from abc import ABC, abstractmethod
from collections.abc import Collection, Sequence
from functools import cached_property
from hashlib import sha256
from typing import Annotated, Any, ClassVar, Self

import msgspec
from msgspec import Meta, Struct

from raceway_cli.errors import BadInput, quoted
from raceway_cli.files.nodes import Node, Problem
from raceway_cli.games.game import Game, Observer

MAX_SPACES = 2000

Name = Annotated[str, Meta(min_length=1, max_length=64)]
MAX_WORD = 32
"""Of a color or a kind of card, which a message can repeat thousands of times."""
Rounds = Annotated[int, Meta(ge=1, le=100_000)]


class Seats(Struct, frozen=True, forbid_unknown_fields=True):
    min: Annotated[int, Meta(ge=1)] = 2
    max: Annotated[int, Meta(ge=1)] = 4

    def check(self, limit: int, why: str) -> None:
        if self.min > self.max:
            raise Problem(f"min is {self.min}, which is more than max, {self.max}", "players")
        if self.max > limit:
            raise Problem(f"{self.max} is over the limit of {limit}{why}", "players", "max")


def check_name(name: str, *path: str | int, limit: int = 64) -> str:
    """A name in one form. Names reach terminals and pages, so they hold no control characters."""
    tidy = unicodedata.normalize("NFC", name).strip(" ")
    # Emoji and some scripts are written with joiners.
    visible = tidy.replace("\u200c", "").replace("\u200d", "")
    if not visible or not visible.isprintable():
        raise Problem(f"{quoted(name)} is no name: use printable characters", *path)
    if len(tidy) > limit:
        raise Problem(f"{quoted(name)} is longer than the limit of {limit} characters", *path)
    return tidy


class Setup(ABC):
    """Resolved rules and a board. Equal set-ups have the same `digest`."""

    game: ClassVar[str]
    rules_type: ClassVar[type[Struct]]
    board_file_type: ClassVar[type[Struct]]
    board_type: ClassVar[type[Struct]]
    state_type: ClassVar[type[Struct]]
    move_types: ClassVar[dict[str, type[Struct]]]
    """The type of the legal moves, for each kind of decision."""

    rules: Any
    """Every option, as bots see it."""
    board: Any
    """The board, as bots see it."""
    board_file: Any
    """The board, as a file spells it."""

    @classmethod
    @abstractmethod
    def read(cls, rules: Node, board: Node) -> Self:
        """Check a rules file and a board file, each alone and against the other."""

    @classmethod
    @abstractmethod
    def board_file_of(cls, board: Any) -> Struct:
        """The file that gives a board as bots see it."""

    @abstractmethod
    def _new_game(
        self, players: int, seed: str, absent: Collection[int], watch: Observer | None
    ) -> Game[Any]: ...

    @abstractmethod
    def describe(self, move: Any, names: Sequence[str]) -> str:
        """A legal move in a few words. `names` are the players', by seat."""

    def car_color(self, seat: int) -> str | None:
        """The color of a seat's car, where the rules give it one."""
        return None

    def new_game(
        self, players: int, seed: str, absent: Collection[int] = (), watch: Observer | None = None
    ) -> Game[Any]:
        """Start a game. The `absent` seats have forfeited before it; `watch` hears every event."""
        self.check_players(players)
        return self._new_game(players, seed, absent, watch)

    @property
    def usual_players(self) -> int:
        """Two, or as near to it as the rules allow."""
        seats: Seats = self.rules.players
        return min(max(2, seats.min), seats.max)

    def check_players(self, players: int) -> None:
        seats: Seats = self.rules.players
        if not seats.min <= players <= seats.max:
            bound = "min" if players < seats.min else "max"
            span = seats.min if seats.min == seats.max else f"{seats.min} to {seats.max}"
            raise BadInput(
                f"these rules seat {span} players, not {players}"
                + (f"; `--set players.{bound}={players}` changes that" if players > 0 else "")
            )

    def as_files(self) -> dict[str, Any]:
        """The rules and the board as plain data, which `loading.restore` reads back."""
        files: dict[str, Any] = msgspec.json.decode(
            msgspec.json.encode({"rules": self.rules, "board": self.board_file})
        )
        return files

    @cached_property
    def digest(self) -> str:
        return sha256(msgspec.json.encode(self.as_files(), order="sorted")).hexdigest()[:32]
