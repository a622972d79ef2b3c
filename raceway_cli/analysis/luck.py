"""How much of a game's result the dice decided.

A roll's luck is what it does to a seat's winning chance, less the mean of that over all rolls.
Its mean is zero however rough the chances are and whatever the players do, forfeits included. So
a win share less its luck has the mean of the win share, and far less noise.
"""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from raceway_cli.analysis.judges import best_judge
from raceway_cli.games.events import Event
from raceway_cli.games.record import Record
from raceway_cli.games.setup import Setup

LUCK_VERSION = 1
"""Raise it when `measure` would give other figures, so that stored ones are measured again."""

DIGITS = 9  # beyond these, machines round differently


class LuckMeter:
    """Measures games of one set-up and seat count. `exact` says whether it has a solution."""

    def __init__(self, setup: Setup, players: int, cache: Path | None) -> None:
        self._judge = best_judge(setup, players, cache)
        self.exact = self._judge.exact

    def measure(self, record: Record) -> tuple[float, ...]:
        """Each seat's total luck, in win share. Raises BadRecord."""
        luck_of = self._judge.luck
        rolls: list[Sequence[float]] = []

        def watch(event: Event, state: Any) -> None:
            if luck := luck_of(event, state):
                rolls.append(luck)

        for _ in record.replay(watch):
            pass
        return total_luck(rolls, len(record.bots))


def total_luck(rolls: Sequence[Sequence[float]], players: int) -> tuple[float, ...]:
    by_seat = zip([0.0] * players, *rolls, strict=True)
    return tuple(round(sum(lucks), DIGITS) + 0.0 for lucks in by_seat)
