"""The features of a Rolling Raceway position: the turn in hand, and then each car."""

from math import sqrt
from typing import Any, Final

from raceway_cli.engine.features import Features, saturated
from raceway_cli.games.rolling_raceway.position import (
    GIVE,
    ROLL,
    STEAL,
    WHO_STARTS,
    Car,
    RacewayPosition,
)
from raceway_cli.games.rolling_raceway.track import Track

# The features of the turn. From _MOVER on there is one for each seat, which is 1 for the mover.
_WHO_STARTS: Final = 0
_GIVE: Final = 1
_STEAL: Final = 2
_ROLL: Final = 3
_DICE: Final = 4
_ADDED: Final = 5
_IGNORE: Final = 6
_REVERSE: Final = 7
_OWED: Final = 8
_ROUND: Final = 9
_MOVER: Final = 10

# A car's features begin with these, and go on with its cards, its square and its last stretch.
_OUT: Final = 0
_TO_GO: Final = 1
_NEARNESS: Final = 2
_BEHIND: Final = 3
_LEADS: Final = 4
_SHIELD: Final = 5
_SKIPS: Final = 6
_CARDS: Final = 7

_MOST_HELD: Final = 6  # more cards of a kind than this differ only by degree
_LONGEST_STRETCH: Final = 60


class RacewayFeatures(Features[RacewayPosition]):
    """The features of one track and seat count."""

    def __init__(self, track: Track, players: int) -> None:
        self._players = players
        self._goal = track.goal
        self._lap = track.lap
        self._dice = track.dice
        self._mean_roll = track.dice * (track.sides + 1) / 2
        # This near to the goal, each distance has a feature of its own.
        self._stretch = min(2 * track.dice * track.sides, track.goal, _LONGEST_STRETCH)
        self._squares = _CARDS + len(track.rules.cards) * _MOST_HELD
        self._car_size = self._squares + track.lap + self._stretch
        super().__init__(_MOVER + players + players * self._car_size)

    def write(self, position: RacewayPosition, seat: int, row: Any, at: int) -> None:
        players = self._players
        self._write_turn(position, row, at)
        row[at + _MOVER + (position.turn - seat) % players] = 1.0
        lead = 0
        for other in range(players):
            if position.cars[other].progress > lead and not position.is_out(other):
                lead = position.cars[other].progress
        at += _MOVER + players
        for place in range(players):
            other = (seat + place) % players
            if position.is_out(other):
                row[at + _OUT] = 1.0
            else:
                self._write_car(position.cars[other], lead, row, at)
            at += self._car_size

    def _write_turn(self, position: RacewayPosition, row: Any, at: int) -> None:
        row[at + _ROUND] = position.round / position.max_rounds
        if position.owed:
            row[at + _OWED] = saturated(position.owed, 2)
        if position.stage == WHO_STARTS:
            row[at + _WHO_STARTS] = 1.0
        elif position.stage == GIVE:
            row[at + _GIVE] = 1.0
        elif position.stage == STEAL:
            row[at + _STEAL] = 1.0
        elif position.stage == ROLL:
            row[at + _ROLL] = 1.0
            row[at + _DICE] = saturated(position.dice, self._dice)
            if position.added > 0:
                row[at + _ADDED] = saturated(position.added, self._mean_roll)
            if position.guard is not None:
                row[at + (_IGNORE if position.guard == "ignore" else _REVERSE)] = 1.0

    def _write_car(self, car: Car, lead: int, row: Any, at: int) -> None:
        to_go = max(self._goal - car.progress, 0)
        row[at + _TO_GO] = to_go / self._goal
        # The nearer the leader is to the goal, the more a gap, a card or a square decides. Features
        # that grow with that are far easier to learn from than ones and zeros.
        stakes = self._nearness(max(self._goal - lead, 0))
        if car.progress == lead:
            row[at + _LEADS] = 1.0
            row[at + _NEARNESS] = stakes
        else:
            row[at + _NEARNESS] = self._nearness(to_go)
            row[at + _BEHIND] = min((lead - car.progress) * stakes / (2.5 * self._mean_roll), 1.0)
        if car.shield:
            row[at + _SHIELD] = stakes
        if car.skips:
            row[at + _SKIPS] = stakes * saturated(car.skips, 2)
        kind = at + _CARDS
        for held in car.hand.cards.values():
            if held >= _MOST_HELD:
                row[kind + _MOST_HELD - 1] = stakes * saturated(held, 2)
            elif held:
                row[kind + held - 1] = stakes
            kind += _MOST_HELD
        row[at + self._squares + car.progress % self._lap] = stakes
        if 0 < to_go <= self._stretch:
            row[at + self._squares + self._lap + to_go - 1] = 1.0

    def _nearness(self, to_go: int) -> float:
        """From 1 at the goal, falling as the spread of the rolls still to be made grows."""
        return sqrt(self._mean_roll / (to_go + self._mean_roll))
