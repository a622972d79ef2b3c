"""A game's moves as a fixed set of numbered actions, for the training environments."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any, Generic

from raceway_cli.engine.evaluator import P
from raceway_cli.engine.position import Position


class Actions(ABC, Generic[P]):
    """Numbers the moves of one set-up and seat count. An action always means the same.

    Most moves are one action. A move with too many forms is several of the last `parts` actions,
    taken in any order; no such move may hold all the parts of another.
    """

    def __init__(self, size: int, parts: int = 0) -> None:
        self.size = size
        self.parts = parts

    @abstractmethod
    def of_moves(self, position: P) -> list[tuple[int, ...]]:
        """The actions that make each legal move, in the order of the legal moves."""


class ListedActions(Actions[Position]):
    """The actions of a game that can list every move there is."""

    def __init__(self, moves: Sequence[Any]) -> None:
        super().__init__(len(moves))
        self._moves = list(moves)

    def of_moves(self, position: Position) -> list[tuple[int, ...]]:
        return [(self._moves.index(move),) for move in position.legal]
