"""A Python function as a bot."""

from collections.abc import Callable

from raceway_cli.games.game import Decision
from raceway_cli.players.player import Player
from raceway_cli.players.wire import read_move


class FunctionBot(Player):
    """Has no clock. An illegal move forfeits; an exception is the caller's to see."""

    def __init__(self, choose: Callable[[Decision], int]) -> None:
        self._choose = choose

    def choose(self, decision: Decision) -> int:
        move = self._choose(decision)
        return read_move(move.__index__() if hasattr(move, "dtype") else move, decision.legal)
