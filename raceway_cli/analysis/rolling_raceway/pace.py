"""What progress and cards are worth in Rolling Raceway, in turns."""

from contextlib import suppress
from math import sqrt
from pathlib import Path
from statistics import fmean

import numpy as np

from raceway_cli.analysis.judge import Unsolved
from raceway_cli.analysis.rolling_raceway.survival import survival
from raceway_cli.games.rolling_raceway.rules import SetEffect
from raceway_cli.games.rolling_raceway.setup import RacewaySetup

# A card in the hand is played when it suits, so it is worth more than its gain on an average turn.
TIMING = 1.05
GUARD_TIMING = 1.0
SHIELD = 0.3
STEAL = 0.2
MAX_SET = 3.0  # turns; a card that gains more is for playing, not for keeping


class Pace:
    """`cards` gives each kind's worth, and `shield` a shield's, while the goal is far off."""

    def __init__(self, setup: RacewaySetup, players: int, cache: Path | None) -> None:
        self._rules = rules = setup.rules
        self._goal = setup.track.goal
        self._players = players
        self._roll = rules.dice * (rules.sides + 1) / 2
        self._roll_variance = rules.dice * (rules.sides**2 - 1) / 12
        self._table = _turns_and_variances(setup, cache)

        effects = [square.effect for square in setup.board.squares]
        losses = [(e.skip or 0) - (e.move or 0) / self._roll for e in effects if e.negative]
        self._danger = sum(losses) / len(effects)
        self._crowding = min((players - 1) / len(effects), 1)
        self.shield = SHIELD * min(fmean(losses or [0]), MAX_SET)
        self.cards = [
            max(min(self._gain(effect), MAX_SET) / count for count, effect in enumerate(sets, 1))
            for sets in rules.cards.values()
        ]

    def to_go(self, progress: int) -> tuple[float, float]:
        """The mean and the variance of the turns that a car short of the goal still needs."""
        if self._table:
            return self._table[progress]
        turns = (self._goal - progress) / self._roll + 0.5
        return turns, turns * self._roll_variance / self._roll**2

    def _gain(self, effect: SetEffect) -> float:
        """The turns that a set gains on the field."""
        rules, rivals = self._rules, self._players - 1
        if effect.guard == "shield":
            return self.shield
        if effect.guard:
            return GUARD_TIMING * self._danger * (2 if effect.guard == "reverse" else 1)
        if effect.stun:
            return effect.stun / sqrt(rivals) if rivals else 0
        if effect.steal:
            return STEAL * sqrt(rivals)
        squares = (
            (effect.add or 0)
            + max((effect.dice or 0) - rules.dice, 0) * (rules.sides + 1) / 2
            + (effect.add_if_shared or 0) * sqrt(self._crowding)
            + (effect.push or 0) / 3
        )
        return TIMING * squares / self._roll


def _turns_and_variances(setup: RacewaySetup, cache: Path | None) -> list[tuple[float, float]]:
    """By progress. It is empty if the race is too large, or seldom ends at the goal."""
    with suppress(Unsolved):
        racing = survival(setup, cache)
        if racing[0, -1] < 0.5:
            turns = racing.sum(axis=1)
            variances = racing @ (2.0 * np.arange(racing.shape[1]) + 1) - turns**2
            return list(zip(turns.tolist(), variances.clip(0).tolist(), strict=True))
    return []
