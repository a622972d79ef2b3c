"""The features of a Monza position: the turn in hand, and then each car by itself."""

from typing import Any, Final

from raceway_cli.engine.features import Features, saturated
from raceway_cli.games.monza.position import BONUS, Car, MonzaPosition
from raceway_cli.games.monza.rolls import BITS, COUNT
from raceway_cli.games.monza.track import Track

# A car's features begin with these, and go on with one for each tile and one for each space.
_OUT: Final = 0
_PROGRESS: Final = 1
_FINISHED: Final = 2
_LAST_STEPS: Final = 3
_HAS_REROLL: Final = 4
_MORE_REROLLS: Final = 5
_TILES: Final = 6


class MonzaFeatures(Features[MonzaPosition]):
    """The features of one track and seat count. Those of a car depend on no other car."""

    def __init__(self, track: Track, players: int) -> None:
        self._track = track
        self._players = players
        self._colors = colors = len(track.colors)
        self._most_dice = max(track.dice, track.turbo_dice)
        self._most_steps = track.dice + colors + track.turbo_dice
        # Where each group begins. The seat itself comes first: the last round is played out.
        self._mover = players
        self._stage = self._mover + players
        self._dice = self._stage + BONUS + 1
        self._kept = self._dice + colors
        self._used = self._kept + colors
        self._round = self._used + 1
        self.first_car = self._round + 1
        self.car_size = _TILES + colors + len(track.spaces)
        super().__init__(self.first_car + players * self.car_size)

    def write(self, position: MonzaPosition, seat: int, row: Any, at: int) -> None:
        players = self._players
        row[at + seat] = 1.0
        row[at + self._mover + (position.turn - seat) % players] = 1.0
        row[at + self._stage + position.stage] = 1.0
        self._write_dice(position.dice, row, at + self._dice)
        if not position.choices and position.outcome is None:
            self._write_dice(position.kept, row, at + self._kept)
        row[at + self._used] = position.used / self._most_steps
        row[at + self._round] = position.round / position.max_rounds
        for place in range(players):
            other, start = (seat + place) % players, at + self.first_car + place * self.car_size
            if position.is_out(other):
                row[start + _OUT] = 1.0
            else:
                self.write_car(position.cars[other], row, start)

    def write_car(self, car: Car, row: Any, at: int) -> None:
        """Write the `car_size` features of a car that has not forfeited."""
        fronts = self._track.fronts
        row[at + _PROGRESS] = fronts[car.space] / fronts[-1]
        if car.finished:
            row[at + _FINISHED] = 1.0
            row[at + _LAST_STEPS] = min(car.finished / self._most_steps, 1.0)
        if car.rerolls:
            row[at + _HAS_REROLL] = 1.0
            row[at + _MORE_REROLLS] = saturated(car.rerolls - 1, 2)
        for color in range(self._colors):
            if car.tiles >> color & 1:
                row[at + _TILES + color] = 1.0
        row[at + _TILES + self._colors + car.space] = 1.0

    def _write_dice(self, dice: int, row: Any, at: int) -> None:
        while dice:
            if dice & COUNT:
                row[at] = (dice & COUNT) / self._most_dice
            dice >>= BITS
            at += 1
