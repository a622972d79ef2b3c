"""What an agent plays under: its opponents, its seat, its actions and its reward."""

import os
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from raceway_cli.analysis.evaluators import Evaluators, usual_opponent
from raceway_cli.analysis.learning.weights import named_weights
from raceway_cli.bots.bot import Bot
from raceway_cli.bots.finding import find_bot
from raceway_cli.bots.functions import FunctionBot
from raceway_cli.bots.home import Home
from raceway_cli.bots.names import distinct
from raceway_cli.bots.seating import seat_bot
from raceway_cli.engine.position import Position
from raceway_cli.engine.setup import Setup
from raceway_cli.envs.encoding import Encoding
from raceway_cli.errors import BadInput
from raceway_cli.players.player import Player
from raceway_cli.players.wire import Limits

Opponent = str | Path | Callable[[Any], Any]
"""A bot's name, or a function from a position to the index of a move."""


class _PositionFunction(FunctionBot):
    """Calls a function as `serve` does. A position also has all that `play` would show it."""

    def answer(self, position: Position) -> Any:
        answer = self._choose(position.copy())
        return answer[0] if isinstance(answer, tuple) else answer


class Terms:
    """The arguments of a Gymnasium environment, checked. Raises BadInput."""

    def __init__(
        self,
        setup: Setup,
        opponents: Opponent | Sequence[Opponent] | None,
        seat: int | None,
        actions: str,
        reward: str,
        weights: str | Path | None,
        limits: Limits | None,
        sandbox: bool,
        home: str | Path | None,
    ) -> None:
        if opponents is None:
            opponents = [usual_opponent(setup)] * (setup.usual_players - 1)
        if isinstance(opponents, str) or not isinstance(opponents, Sequence):
            opponents = [opponents]
        self._limits, self._sandbox, self._home = limits or Limits(), sandbox, Home(home)
        self._opponents = [_found(each, self._home) for each in opponents]
        self.names = distinct(map(_name_of, self._opponents))
        self.setup, self.seats = setup, len(opponents) + 1

        if actions not in ("fixed", "moves"):
            raise BadInput(f"actions is fixed or moves, not {actions!r}")
        self.encoding = Encoding(setup, self.seats, actions == "moves")
        if seat is not None and seat not in range(self.seats):
            raise BadInput(f"seat is from 0 to {self.seats - 1} or None, not {seat!r}")
        self.seat = None if seat is None else int(seat)
        if reward not in ("win", "advantage"):
            raise BadInput(f"reward is win or advantage, not {reward!r}")
        if weights is not None and reward == "win":
            raise BadInput('weights judge the moves for reward="advantage", and do nothing else')
        self.judges: Evaluators | None = None
        """What judges the agent's moves, if it is rewarded by their advantage."""
        if reward == "advantage":
            named = named_weights(weights)
            self.judges = Evaluators.judging(setup, self.seats, self._home.cache, named)

    @property
    def programs(self) -> int:
        """How many of the opponents are processes of their own."""
        return sum(isinstance(each, Bot) and each.kind != "builtin" for each in self._opponents)

    def opponents(self) -> list[Player]:
        """New players for the other seats, in the order of play from the agent on."""
        return [
            seat_bot(each, self.setup, self.seats, self._limits, self._home, self._sandbox)
            if isinstance(each, Bot)
            else _PositionFunction(each)
            for each in self._opponents
        ]


def _found(opponent: object, home: Home) -> Bot | Callable[[Any], Any]:
    if callable(opponent):
        return opponent
    if not isinstance(opponent, str | Path):
        raise BadInput(f"an opponent is a bot's name, a path or a function, not {opponent!r}")
    return find_bot(os.path.abspath(opponent) if isinstance(opponent, Path) else opponent, home)


def _name_of(opponent: Bot | Callable[[Any], Any]) -> str:
    return opponent.name if isinstance(opponent, Bot) else getattr(opponent, "__name__", "function")
