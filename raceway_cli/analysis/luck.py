"""How much of a game's result the dice decided.

A roll's luck is what it does to a seat's winning chance, less the mean of that over all rolls.
Its mean is zero however rough the chances are and whatever the players do, forfeits included. So
a win share less its luck has the mean of the win share, and far less noise.
"""

from pathlib import Path

from raceway_cli.analysis.choosing import best_evaluator
from raceway_cli.analysis.evaluator import rounded
from raceway_cli.analysis.learning.weights import Weights
from raceway_cli.engine.record import Record
from raceway_cli.engine.setup import Setup

LUCK_VERSION = 2
"""Raise it when `measure` would give other figures, so that stored ones are measured again."""


class LuckMeter:
    """Measures games of one set-up and seat count. `exact` says whether it has a solution."""

    def __init__(
        self, setup: Setup, players: int, cache: Path | None, weights: Weights | None = None
    ) -> None:
        self._evaluator = best_evaluator(setup, players, cache, weights)
        self.exact = self._evaluator.exact

    def measure(self, record: Record) -> tuple[float, ...]:
        """Each seat's total luck, in win share. Raises BadRecord."""
        steps, players = record.follow(record.opening()), len(record.bots)
        rolls = ((position, dice) for position, dice, _ in steps if not position.choices)
        return tuple(map(rounded, self._evaluator.total_luck(rolls, players)))
