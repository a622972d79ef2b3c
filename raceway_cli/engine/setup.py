"""A set-up: resolved rules and a board, from which any number of games can start.

Each game has a subclass, which is all that the rest of raceway knows of it.
"""

import operator
from abc import ABC, abstractmethod
from collections.abc import Collection, Mapping, Sequence
from functools import cached_property, lru_cache
from hashlib import sha256
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, Self

import msgspec
from msgspec import Struct

from raceway_cli.config.nodes import Node, Origin, Problem, from_python
from raceway_cli.engine.decision import Decision, TurnKeys
from raceway_cli.engine.events import Observer
from raceway_cli.engine.game import Game
from raceway_cli.engine.position import Policy, Position, Watcher, watching_states
from raceway_cli.engine.rules import Seats
from raceway_cli.errors import BadInput, cause_of
from raceway_cli.text import printable, quoted, suggest

if TYPE_CHECKING:
    from raceway_cli.engine.actions import Actions
    from raceway_cli.engine.evaluator import Evaluator, Solver
    from raceway_cli.engine.features import Features
    from raceway_cli.engine.view import BoardUse, BoardView, Menu


class Setup(ABC):
    """Resolved rules and a board. Equal set-ups have the same `digest`."""

    game: ClassVar[str]
    rules_type: ClassVar[type[Struct]]
    state_type: ClassVar[type[Struct]]
    move_types: ClassVar[Mapping[str, type[Struct]]]
    """The type of the legal moves, for each kind of decision."""
    board_type: ClassVar[type[Struct] | None] = None
    """Of the board as bots see it. A game need not have a board."""
    board_file_type: ClassVar[type[Struct] | None] = None
    board_key: ClassVar[str] = ""
    """The list in a board file by which the file is known as this game's."""
    board_looks: ClassVar[Sequence[str]] = ()
    """Keys of a board file that change only how it is shown, and so not the hash."""
    bot_checks: ClassVar[Sequence[tuple[str, Mapping[str, Any], int]]] = ()
    """Rule sets, with overrides and a seat count, that between them ask every kind of decision."""

    rules: Any
    """Every option, as bots see it."""
    board: Any = None
    """The board, as bots see it."""
    board_file: Any = None
    """The board, as a file spells it."""
    board_path: Path | None = None
    """The file that the board was read from, if it was."""

    def start(self, players: int) -> Position:
        """The position before any dice."""
        return self.opening(players)

    def position(self, turn: Mapping[str, Any] | Decision | Position) -> Position:
        """The position of a `turn` message or of a decision. Raises BadInput if it cannot be."""
        checked = self._read_turn(turn)
        self.check_players(self.players_in(checked.state))
        try:
            position = self.resume(checked)
        except Problem as problem:
            where = ".".join(map(str, ("state", *problem.path)))
            raise _impossible(f"{where}: {problem.cause}") from None
        asked = position.seat, position.kind
        if asked != (checked.seat, checked.decision):
            raise _impossible(f"in this state, seat {asked[0]} is asked `{asked[1]}`")
        if position.choices < 2:
            raise _impossible("there is only one legal move, so nobody would be asked")
        return position

    def new_game(
        self,
        players: int,
        seed: str | int,
        absent: Collection[int] = (),
        watch: Observer | None = None,
    ) -> Game:
        """Start a game. The `absent` seats have forfeited before it; `watch` hears every event."""
        return Game(self.opening(players, absent, watch and watching_states(watch)), seed)

    def opening(
        self, players: int, absent: Collection[int] = (), watch: Watcher | None = None
    ) -> Position:
        """The position before any dice, without the `absent` seats."""
        if absent or watch:
            return self._begin(players, absent, watch)
        if players not in self._openings:
            self._openings[players] = self._begin(players, (), None)
        return self._openings[players].copy()

    @cached_property
    def _openings(self) -> dict[int, Position]:
        return {}

    def _begin(self, players: int, absent: Collection[int], watch: Watcher | None) -> Position:
        self.check_players(players)
        position = self.line_up(operator.index(players))
        position.watch = watch
        position.begin([*map(operator.index, absent)])
        position.settle()
        return position

    def _read_turn(self, turn: Mapping[str, Any] | Decision | Position) -> TurnKeys:
        if isinstance(turn, Decision | Position):
            turn = {"seat": turn.seat, "decision": turn.kind, "state": turn.state}
        try:
            # A live state becomes plain data, and numpy's integers become Python's.
            plain = msgspec.to_builtins(_as_dict(turn), enc_hook=operator.index)
            read = msgspec.convert(plain, TurnKeys)
            state = msgspec.convert(read.state, self.state_type)
        except TypeError:
            raise _impossible("it holds something that JSON cannot") from None
        except (msgspec.ValidationError, RecursionError) as error:
            raise _impossible(cause_of(error)) from None
        if read.decision not in self.move_types:
            hint = suggest(read.decision, self.move_types)
            raise _impossible(f"{self.game} has no decision {quoted(read.decision)}; {hint}")
        return TurnKeys(read.seat, read.decision, state)

    @property
    def title(self) -> str:
        """The game and its board, such as `monza on oval`."""
        return self.game if self.board is None else f"{self.game} on {self.board.name}"

    @property
    def usual_players(self) -> int:
        """Two, or as near to it as the rules allow."""
        seats: Seats = self.rules.players
        return min(max(2, seats.min), seats.max)

    def check_players(self, players: int) -> None:
        """Raise BadInput unless the rules seat that many."""
        seats: Seats = self.rules.players
        if not seats.min <= players <= seats.max:
            bound = "min" if players < seats.min else "max"
            span = seats.min if seats.min == seats.max else f"{seats.min} to {seats.max}"
            raise BadInput(
                f"these rules seat {span} players, not {players}"
                + (f"; `--set players.{bound}={players}` changes that" if players > 0 else "")
            )

    def needed_features(self, players: int, by: str) -> "Features":
        """The game's features. Raises BadInput if it has none, saying what they are needed `by`."""
        features = self.features(players)
        if features is None:
            raise BadInput(f"{self.game} has no features, which {by} needs")
        return features

    def as_files(self) -> dict[str, Any]:
        """The rules and the board as plain data, which `loading.restore` reads back."""
        files: dict[str, Any] = msgspec.json.decode(
            msgspec.json.encode({"rules": self.rules, "board": self.board_file or {}})
        )
        return files

    @cached_property
    def digest(self) -> str:
        """A hash of the rules and the board, as far as they decide the game."""
        files = self.as_files()
        for key in self.board_looks:
            files["board"].pop(key, None)
        return sha256(msgspec.json.encode(files, order="sorted")).hexdigest()[:32]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Setup) and self.digest == other.digest

    def __hash__(self) -> int:
        return hash(self.digest)

    def __copy__(self) -> Self:
        return self  # it never changes

    def __deepcopy__(self, memo: object) -> Self:
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        return _unpickle, (type(self), msgspec.json.encode(self.as_files()))

    def __repr__(self) -> str:
        return f"<Setup of {self.title}: {self.digest}>"

    # What every game provides.

    @classmethod
    @abstractmethod
    def read(cls, rules: Node, board: Node) -> Self:
        """Check a rules file and a board file, each alone and against the other."""

    @abstractmethod
    def line_up(self, players: int) -> Position:
        """A new position, on which `begin` or `load` is still to be called."""

    @abstractmethod
    def players_in(self, state: Any) -> int:
        """The number of seats in a state."""

    @abstractmethod
    def resume(self, turn: TurnKeys) -> Position:
        """The position of a message, if the rules allow one like it. Raises Problem."""

    # What a game may provide. Commands fall back on something generic, or say what is missing.

    @classmethod
    def board_file_of(cls, board: Any) -> Any:
        """The file that gives a board as bots see it. A game with a board must provide it."""
        raise NotImplementedError

    def describe(self, move: Any, names: Sequence[str]) -> str:
        """A legal move in a few words. `names` are the players', by seat."""
        return " ".join(f"{key} {value}" for key, value in msgspec.to_builtins(move).items())

    def move_kind(self, move: Any, legal: Sequence[Any]) -> str:
        """What kind of move this is among the `legal` ones, in words that like moves share."""
        return self.describe(move, [f"seat {seat}" for seat in range(self.rules.players.max)])

    def explain(self, position: Any, played: int, better: int, names: Sequence[str]) -> str:
        """What the `better` move leads to that the one `played` does not, in whole sentences."""
        return ""

    def car_color(self, seat: int) -> str | None:
        """The color of a seat's car, where the rules give it one."""
        return None

    def progress(self, position: Position, seat: int) -> int:
        """How far a seat has come, which says who leads and by how much."""
        return position.score(seat)

    def flaws(self) -> list[str]:
        """What `validate` warns of, such as a game that cannot be finished."""
        return []

    def greedy(self) -> Policy | None:
        """How the built-in `greedy` plays."""
        return None

    def evaluator(self, players: int, cache: Path | None) -> "Evaluator | None":
        """An estimate of winning chances, which takes a few seconds at most to make."""
        return None

    def features(self, players: int) -> "Features | None":
        """How positions are shown to what learns from them."""
        return None

    def lookahead(self, players: int, cache: Path | None) -> "Evaluator | None":
        """A `Lookahead` over a trained network that suits the game better than the general one."""
        return None

    def actions(self, players: int) -> "Actions | None":
        """How moves are numbered in the training environments."""
        return None

    def most_moves(self, players: int) -> int:
        """A bound on the legal moves of a decision, for the training environments."""
        return 5000

    def solver(self, cache: Path | None) -> "Solver | None":
        """What works out exact figures. `cache` is a folder to keep them in."""
        return None

    def view(self) -> "BoardView | None":
        """How the board and the pieces are drawn."""
        return None

    def menu(self, names: Sequence[str]) -> "Menu | None":
        """How a person is offered the moves, and may type them."""
        return None

    def board_use(self) -> "BoardUse | None":
        """What counts the use of spaces and cards for `stats`."""
        return None


def _as_dict(turn: object) -> object:
    """The keys of a message that fix its position. What is no mapping is left to be refused."""
    if not isinstance(turn, Mapping):
        return turn
    return {key: turn[key] for key in TurnKeys.__struct_fields__ if key in turn}


def _impossible(cause: str) -> BadInput:
    return BadInput(f"not a possible position: {printable(cause)}")


@lru_cache(16)  # so that many positions share one set-up, and its tables
def _unpickle(game: type[Setup], files: bytes) -> Setup:
    node = from_python(msgspec.json.decode(files), Origin("a pickled set-up"))
    assert isinstance(node.value, dict)
    return game.read(node.value["rules"], node.value["board"])


def view_of(setup: Setup) -> "BoardView":
    """How the set-up is drawn. Raises BadInput if its game has no drawing."""
    view = setup.view()
    if view is None:
        raise BadInput(f"{setup.game} has no drawing, so it can only be told in words")
    return view
