"""A Python function as a bot."""

from collections.abc import Callable

from raceway_cli.engine.decision import Decision
from raceway_cli.engine.position import Position
from raceway_cli.players.player import Player
from raceway_cli.players.replies import read_move


class FunctionBot(Player):
    """A player that calls a function, with no clock.

    An illegal move forfeits; an exception is the caller's to see.
    """

    def __init__(self, choose: Callable[[Decision], int]) -> None:
        self._choose = choose

    def choose(self, position: Position) -> int:
        decision = position.decision
        assert decision
        move = self._choose(decision)
        from_numpy = hasattr(move, "dtype")
        return read_move(move.__index__() if from_numpy else move, decision.legal)
