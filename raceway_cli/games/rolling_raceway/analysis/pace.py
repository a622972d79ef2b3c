"""What progress and cards are worth in Rolling Raceway, in turns."""

from contextlib import suppress
from math import sqrt
from statistics import fmean
from typing import Final

import numpy as np

from raceway_cli.analysis.cache import TableCache
from raceway_cli.engine.evaluator import Unsolved
from raceway_cli.games.rolling_raceway.analysis.survival import survival
from raceway_cli.games.rolling_raceway.analysis.totals import totals
from raceway_cli.games.rolling_raceway.rules import Guard, SetEffect
from raceway_cli.games.rolling_raceway.state import Cards
from raceway_cli.games.rolling_raceway.track import Landing, Track

# A card in the hand is played when it suits, so it is worth more than its gain on an average turn.
TIMING: Final = 1.05
GUARD_TIMING: Final = 1.0
SHIELD: Final = 0.3  # the share of a negative square's mean cost that a shield is worth
STEAL: Final = 0.2  # turns, for stealing from one rival
MAX_SET: Final = 3.0  # turns; a card that gains more is for playing, not for keeping
_MAX_REMEMBERED: Final = 4096


class Arrival:
    """Where one total of the dice takes a car, and its chance.

    `turns` are those then still to go, and `gain` the worth of a card drawn or a shield lost.
    """

    def __init__(
        self, chance: float, progress: int, turns: float, gain: float, bandit: bool
    ) -> None:
        self.chance = chance
        self.progress = progress
        self.turns = turns
        self.gain = gain
        self.bandit = bandit

    def certain(self) -> "Arrival":
        """The same arrival, once the dice have fallen that way."""
        return Arrival(1.0, self.progress, self.turns, self.gain, self.bandit)


class Pace:
    """The worth of things in turns. Cards and the `shield` have it while the goal is far off."""

    def __init__(self, track: Track, players: int, cache: TableCache) -> None:
        self._rules = rules = track.rules
        self._track = track
        self._players = players
        self._roll = rules.dice * (rules.sides + 1) / 2
        self._roll_variance = rules.dice * (rules.sides**2 - 1) / 12
        self._table = _turns_and_variances(track, cache)

        costs = [
            (square.effect.skip or 0) - min(track.shift(index), 0) / self._roll
            for index, square in enumerate(track.squares)
        ]
        losses = [cost for cost in costs if cost]
        self._danger: float = sum(losses) / track.lap
        self._crowding = min((players - 1) / track.lap, 1.0)
        self.shield = SHIELD * min(fmean(losses or [0]), MAX_SET)
        self._cards = {
            kind: max([min(self._gain(effect), MAX_SET) / n for n, effect in enumerate(sets, 1)])
            for kind, sets in rules.cards.items()
        }
        self._arrivals: dict[tuple[int, int, int, Guard | None, bool], list[Arrival]] = {}

    def worth_of(self, hand: Cards) -> float:
        """What the cards of a hand are worth, taken one by one."""
        worth = 0.0
        for kind, held in hand.items():
            if held:
                worth += held * self._cards[kind]
        return worth

    def arrivals(
        self, progress: int, dice: int, added: int, guard: Guard | None, shield: bool
    ) -> list[Arrival]:
        """Where a roll can take a car, by total."""
        key = progress, dice, added, guard, shield
        arrivals = self._arrivals.get(key)
        if arrivals is None:
            if len(self._arrivals) > _MAX_REMEMBERED:
                self._arrivals.clear()
            arrivals = self._arrivals[key] = [
                self._arrival(
                    self._track.land(progress, total + added, guard, shield), total, chance
                )
                for total, chance in totals(dice, self._track.sides)
            ]
        return arrivals

    def _arrival(self, landing: Landing, pips: int, chance: float) -> Arrival:
        if landing.progress >= self._track.goal:
            return Arrival(chance, landing.progress, 0.0, 0.0, False)
        turns = self.to_go(landing.progress)[0] + landing.skip
        gain = self._cards[landing.draw] if landing.draw else 0.0
        if extra := self._track.rolls_owed(0, 0, pips, landing):
            # Another roll is never quite as good as having finished.
            turns -= 0.99 * min(extra, max(int(turns), 1))
        if landing.spared_by == "shield":
            gain -= self.shield
        return Arrival(chance, landing.progress, turns, gain, landing.rob)

    def to_go(self, progress: int) -> tuple[float, float]:
        """The mean and the variance of the turns that a car short of the goal still needs."""
        if self._table:
            return self._table[progress]
        turns = (self._track.goal - progress) / self._roll + 0.5
        return turns, turns * self._roll_variance / self._roll**2

    def _gain(self, effect: SetEffect) -> float:
        """The turns that a set gains on the field."""
        rules, rivals = self._rules, self._players - 1
        if effect.guard == "shield":
            return self.shield
        if effect.guard:
            return GUARD_TIMING * self._danger * (2 if effect.guard == "reverse" else 1)
        if effect.stun:
            return effect.stun / sqrt(rivals) if rivals else 0.0
        if effect.steal:
            return STEAL * sqrt(rivals)
        squares = (
            (effect.add or 0)
            + max((effect.dice or 0) - rules.dice, 0) * (rules.sides + 1) / 2
            + (effect.add_if_shared or 0) * sqrt(self._crowding)
            + (effect.push or 0) / 3
        )
        return TIMING * squares / self._roll


def _turns_and_variances(track: Track, cache: TableCache) -> list[tuple[float, float]]:
    """By progress. It is empty if the board is too large, or seldom ends at the goal."""
    with suppress(Unsolved):
        racing = survival(track, cache, track.rules.max_rounds)
        if racing[0, -1] < 0.5:
            turns = racing.sum(axis=1)
            variances = racing @ (2.0 * np.arange(racing.shape[1]) + 1) - turns**2
            return list(zip(turns.tolist(), variances.clip(0).tolist(), strict=True))
    return []
