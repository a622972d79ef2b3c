"""Winning chances in Rolling Raceway, from how many turns each car is from the goal.

A car's *lag* is the turns it needs, plus its skips and its wait for its next turn, less the worth
of its cards. The chances are a softmax of the lags, which sharpens as the leader nears the goal.
"""

import math
from typing import Final

from raceway_cli.games.rolling_raceway.analysis.pace import Arrival, Pace
from raceway_cli.games.rolling_raceway.position import RacewayPosition

SHARPNESS: Final = 1.1
DOUBT: Final = 0.08  # a variance of turns that is left even beside the goal
WAIT: Final = 1.2  # turns, for waiting a whole round
FADE: Final = 1.5  # with this many turns to go, a card has half its worth
GLUT: Final = 0.5  # how soon a hand's worth levels off, as only one set a turn can be played


class Lags:
    """The lags of the cars, with `first` next to move. If `rolling`, the last is about to roll."""

    def __init__(self, pace: Pace, position: RacewayPosition, first: int, rolling: bool) -> None:
        self._position = position
        self._order = order = position.racing_from(first)
        self._mover = mover = order[-1]
        self.lags = lags = [0.0] * position.players
        self.hands = hands = [0.0] * position.players
        nearest = variance = math.inf
        for seat in order:
            turns, spread = pace.to_go(position.cars[seat].progress)
            if rolling and seat == mover:
                after_roll = max(turns - 1, 1.0)
                turns, spread = after_roll, spread * after_roll / max(turns, 1.0)
            else:
                lags[seat] = turns
            if turns < nearest:
                nearest, variance = turns, spread
        self._sharpness = SHARPNESS / math.sqrt(variance + DOUBT)
        self.fade = fade = nearest / (nearest + FADE)
        for place, seat in enumerate(order):
            car = position.cars[seat]
            held = pace.worth_of(car.cards)
            hands[seat] = held / (1 + GLUT * held / nearest)
            spare = hands[seat] + pace.shield if car.shield else hands[seat]
            lags[seat] += car.skips + WAIT * place / len(order) - fade * spare

    def chances(self) -> list[float]:
        """Every seat's chance as things stand."""
        return self._softmax(self.lags, self._order)[0]

    def mean_chances(self, arrivals: list[Arrival]) -> list[float]:
        """Every seat's chance after the roll, averaged over where it may take the mover."""
        if len(self._order) == 1:
            return self.chances()
        # The mover's roll seldom changes how the rivals share what is left.
        shares, rivals_lag, weight = self._softmax(self.lags, self._order[:-1])
        behind = self.lags[self._mover] - rivals_lag
        means = [0.0] * len(shares)
        own = rest = 0.0
        for arrival in arrivals:
            if not arrival.turns:
                own += arrival.chance
            elif arrival.bandit:
                for seat, chance in enumerate(self._chances_after_bandit(arrival)):
                    means[seat] += arrival.chance * chance
            else:
                exponent = self._sharpness * (behind + arrival.turns - self.fade * arrival.gain)
                odds = weight * math.exp(min(exponent, 50.0))
                own += arrival.chance / (1 + odds)
                rest += arrival.chance * odds / (1 + odds)
        for seat, share in enumerate(shares):
            means[seat] += own if seat == self._mover else rest * share
        return means

    def mind_bandit(self, risk: float) -> None:
        """Mark the leader's hand down by the `risk` of losing it."""
        position = self._position
        leader, _ = position.leader_and_last(position.cars[self._mover].progress)
        self.lags[leader] += risk * self.fade * self.hands[leader]

    def _chances_after_bandit(self, arrival: Arrival) -> list[float]:
        leader, last = self._position.leader_and_last(arrival.progress)
        lags, loot = self.lags.copy(), self.fade * self.hands[leader]
        lags[self._mover] += arrival.turns
        lags[leader] += loot
        lags[last] -= loot / 3  # half of the cards, and those the worse half
        return self._softmax(lags, self._order)[0]

    def _softmax(self, lags: list[float], seats: list[int]) -> tuple[list[float], float, float]:
        """These seats' shares, their least lag, and their weight beside a car with that lag."""
        least = math.inf
        for seat in seats:
            least = min(least, lags[seat])
        shares, total = [0.0] * len(lags), 0.0
        for seat in seats:
            shares[seat] = math.exp(self._sharpness * (least - lags[seat]))
            total += shares[seat]
        for seat in seats:
            shares[seat] /= total
        return shares, least, total
