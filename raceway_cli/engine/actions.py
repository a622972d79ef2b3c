"""A game's moves as a fixed set of numbered actions, for the training environments."""

from collections.abc import Sequence
from typing import Any, Generic

from raceway_cli.engine.evaluator import P
from raceway_cli.engine.position import Position
from raceway_cli.errors import BadInput


class Actions(Generic[P]):
    """Numbers the moves of one set-up and seat count.

    Most moves are one action. A move with too many forms is several of the last `parts` actions,
    taken in any order; no such move may hold all the parts of another.
    """

    def __init__(self, size: int, parts: int = 0) -> None:
        self.size = size
        self.parts = parts

    def of_moves(self, position: P) -> list[int]:
        """The action of each legal move, in their order, where moves are not made of parts."""
        raise NotImplementedError

    def parts_of_moves(self, position: P) -> list[list[int]] | None:
        """The actions that make each legal move, or None if each is a single one."""
        return None


class ListedActions(Actions[Position]):
    """The actions of a game that can list every move there is."""

    def __init__(self, moves: Sequence[Any]) -> None:
        super().__init__(len(moves))
        self._moves = list(moves)

    def of_moves(self, position: Position) -> list[int]:
        return [self._moves.index(move) for move in position.legal]


class IndexActions(Actions[Position]):
    """Actions for any game: indexes into the legal moves, which are at most `size`."""

    def of_moves(self, position: Position) -> list[int]:
        if position.choices > self.size:
            raise BadInput(
                f"{position.setup.title} has a decision of {position.choices:,} legal moves, over "
                f"an environment's limit of {self.size:,}"
            )
        return list(range(position.choices))
