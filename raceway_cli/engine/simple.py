"""The short way to add a game: a state, and plain functions that change it."""

from abc import abstractmethod
from collections.abc import Sequence
from typing import Any, ClassVar, Self

from msgspec import Struct, structs

from raceway_cli.config.convert import convert
from raceway_cli.config.nodes import Node
from raceway_cli.engine.actions import Actions, ListedActions
from raceway_cli.engine.decision import Decision, TurnKeys
from raceway_cli.engine.features import Features, StateFeatures
from raceway_cli.engine.position import Position
from raceway_cli.engine.rules import MAX_SEATS, Rounds, Seats, require, require_within
from raceway_cli.engine.setup import Setup
from raceway_cli.engine.simple_position import SimplePosition


class Rules(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """The options that every game has. A game's own subclass adds to them, with defaults."""

    game: str
    players: Seats = Seats()
    max_rounds: Rounds = 1000


class Dice(Struct, frozen=True):
    """Dice that `seat` is about to roll. No two of its rolls in a round may share a `purpose`."""

    seat: int
    purpose: str
    count: int = 1
    sides: int = 6


class SimpleGame(Setup):
    """A game with no board, whose whole position is its state.

    The state is a msgspec Struct with `round`, from 1, and `out`, a list that says which seats have
    forfeited. raceway sets `out`, and ends the game at `max_rounds` or when one seat is left.
    """

    rules_type: ClassVar[type[Struct]] = Rules

    def __init__(self, rules: Any) -> None:
        self.rules = rules

    @abstractmethod
    def first_state(self, players: int) -> Any:
        """The state before any dice."""

    @abstractmethod
    def due(self, state: Any) -> Dice | Decision | None:
        """What the game waits for, or None if it is over. A seat that is out is never asked."""

    @abstractmethod
    def after_roll(self, state: Any, pips: tuple[int, ...]) -> None:
        """Change the state for the dice that were due. The pips are sorted, and count from 1."""

    @abstractmethod
    def after_move(self, state: Any, move: Any) -> None:
        """Change the state for one of the legal moves."""

    @abstractmethod
    def after_forfeit(self, state: Any, seat: int) -> None:
        """Change the state so that the others play on without a seat that is now out."""

    @abstractmethod
    def score(self, state: Any, seat: int) -> int:
        """What ranks a seat at the end: the higher the better."""

    def check_state(self, state: Any) -> None:
        """Raise ValueError, with the cause, for a state that the rules cannot reach."""

    def observe(self, state: Any, seat: int) -> Sequence[float]:
        """The state as a seat sees it: always as many numbers, each from 0 to 1."""
        return ()

    def features(self, players: int) -> Features | None:
        size = len(self.observe(self.first_state(players), 0))
        return StateFeatures(self.observe, size) if size else None

    def all_moves(self, players: int) -> Sequence[Any]:
        """Every move that can ever be legal, for the actions of a training environment."""
        return ()

    def actions(self, players: int) -> Actions | None:
        moves = self.all_moves(players)
        return ListedActions(moves) if moves else None

    def most_moves(self, players: int) -> int:
        return len(self.all_moves(players)) or super().most_moves(players)

    @classmethod
    def read(cls, rules: Node, board: Node) -> Self:
        with rules.locating():
            resolved: Any = convert(rules, cls.rules_type)
            resolved.players.check(MAX_SEATS, "")
        return cls(structs.replace(resolved, game=cls.game))

    def line_up(self, players: int) -> Position:
        return SimplePosition(self, players, self.first_state(players))

    def players_in(self, state: Any) -> int:
        return len(state.out)

    def resume(self, turn: TurnKeys) -> Position:
        position = self.line_up(self.players_in(turn.state))
        require_within(turn.state.round, 1, self.rules.max_rounds, "round")
        try:
            self.check_state(turn.state)
        except ValueError as error:
            require(False, str(error))
        out = list(turn.state.out)
        require(out.count(False) > 1 or not any(out), "forfeits have ended this game", "out")
        try:
            position.load(turn.state, None)
        except (LookupError, ValueError) as error:  # `check_state` is optional
            require(False, f"{self.game} cannot go on from it: {error!r}")
        require(position.choices, "no decision is due")
        require(not position.is_out(position.seat), "the seat that is asked has forfeited", "out")
        return position
