"""Winning chances as a turn of Monza ends: those of cars that never meet, corrected by a network.

The network's inputs are the mover's seat, each car's features from the mover's on, and that
estimate. No car's features depend on another's, so the first layer is a sum of rows of tables.
"""

from collections.abc import Sequence
from functools import cache, lru_cache, partial
from operator import add

import numpy as np

from raceway_cli.analysis.arrays import Floats, Ints
from raceway_cli.analysis.learning.lookahead import Example
from raceway_cli.analysis.learning.network import Network, as_inputs
from raceway_cli.games.monza.analysis.fields import Field, Fields
from raceway_cli.games.monza.analysis.finish_times import sooner, win_chance_by_finish_time
from raceway_cli.games.monza.analysis.pace import Pace
from raceway_cli.games.monza.features import MonzaFeatures
from raceway_cli.games.monza.position import Car, MonzaPosition


class TurnEnds:
    """Judges many ends of one turn at once. All chances are by place, counted from the mover."""

    def __init__(self, features: MonzaFeatures, players: int, pace: Pace, fields: Fields) -> None:
        self._features, self._players = features, players
        self._pace, self._fields = pace, fields
        self._with_reroll = len(pace.times) // 2  # where the times of cars that hold one begin
        self._places = [(seat + np.arange(players)) % players for seat in range(players)]
        self._by_finish_time = lru_cache(64)(partial(win_chance_by_finish_time, pace))
        self.inputs = players * (features.car_size + 3)

        # A car's features are those of its location, plus what its tiles and its rerolls add.
        states = pace.states
        cars = [Car(space, 0, 0, 0) for space in range(states.finish)]
        cars += [Car(states.finish, 0, 0, steps + 1) for steps in range(states.steps)]
        self._locations = np.array([self._row(car) for car in cars])
        hands = [self._row(Car(0, hand, 0, 0)) for hand in range(states.hands)]
        self._hands = np.array(hands) - self._locations[0]

    def load(self, network: Network) -> None:
        """Go by this network from now on."""
        self._network, players, first = network, self._players, network.layers[0]
        self._seat_sums = first[:players] + first[-1]
        self._estimate_weights = first[-1 - 2 * players : -1]
        by_place = first[players : -1 - 2 * players].reshape(players, -1, first.shape[1])
        sums = (self._locations @ by_place)[:, :, None] + (self._hands @ by_place)[:, None]
        self._state_sums = sums.reshape(players, -1, first.shape[1])
        self._reroll_sums = cache(lambda rerolls: self._rerolls_row(rerolls) @ by_place)

    def chances(
        self,
        position: MonzaPosition,
        owns: Ints,
        fields: Sequence[Field],
        field_of: Ints,
        rerolls: Sequence[int],
    ) -> Floats:
        """By count of the mover's `rerolls`, end and place. An end is an own state and a field."""
        seat, players = position.turn, self._players
        estimates = self._estimates(position, seat, owns, fields, field_of, rerolls)
        priors, shown = as_inputs(estimates.reshape(-1, players))
        own_sums = self._state_sums[0].take(owns, axis=0)
        own_sums += self._field_sums(position, fields).take(field_of, axis=0)
        sums = np.concatenate([own_sums + self._reroll_sums(held)[0] for held in rerolls])
        sums += shown @ self._estimate_weights
        chances = self._network.chances_from(sums, priors).reshape(estimates.shape)
        if not any(other > seat for other in position.racing_from(0)):
            # Where the game is over, the estimate is the result.
            states = self._pace.states
            over = (owns >= states.finish * states.hands) | position.last_round
            chances[:, over] = estimates[:, over]
        return chances

    def example(self, position: MonzaPosition, seat: int) -> Example:
        """The position as the end of that seat's turn."""
        fields, states, players = self._fields, self._pace.states, self._players
        own, field = np.array([fields.own(position, seat)]), fields.rivals(position, seat)
        held = [position.cars[seat].rerolls]
        estimate = self._estimates(position, seat, own, [field], np.zeros(1, np.intp), held)
        priors, shown = as_inputs(estimate[0])
        cars = np.zeros((players, self._features.car_size))
        for place, other in enumerate(self._places[seat].tolist()):
            if not position.is_out(other):
                location, hand = divmod(fields.own(position, other), states.hands)
                rerolls = self._rerolls_row(position.cars[other].rerolls)
                cars[place] = self._locations[location] + self._hands[hand] + rerolls
        row = np.concatenate([np.arange(players) == seat, cars.ravel(), shown[0]])
        return Example(row, priors[0], seat)

    def _estimates(
        self,
        position: MonzaPosition,
        seat: int,
        owns: Ints,
        fields: Sequence[Field],
        field_of: Ints,
        rerolls: Sequence[int],
    ) -> Floats:
        # The tables allow for a car's first extra-roll tile, and `sooner` for any others.
        held, ends = self._fields.rivals_rerolls(position, seat), np.arange(len(owns))
        others = tuple([count and count - 1 for count in held])
        shifts = [self._with_reroll if count else 0 for count in held]
        shifted = tuple([tuple(map(add, field, shifts)) for field in fields])
        by_time = self._by_finish_time(seat, seat, others, shifted).take(self._places[seat], axis=1)
        by_time = by_time.reshape(-1, by_time.shape[2]).T
        estimates = np.empty((len(rerolls), len(owns), self._players))
        for index, count in enumerate(rerolls):
            times = self._pace.times.take(owns + self._with_reroll if count else owns, axis=0)
            every = sooner(times, max(count - 1, 0)).reshape(len(owns), -1) @ by_time
            estimates[index] = every.reshape(len(owns), len(fields), -1)[ends, field_of]
        return estimates

    def _field_sums(self, position: MonzaPosition, fields: Sequence[Field]) -> Floats:
        sums: Floats = self._seat_sums.take([position.turn] * len(fields), axis=0)
        for place in range(1, self._players):
            seat = (position.turn + place) % self._players
            if not position.is_out(seat):
                sums += self._state_sums[place].take([field[seat] for field in fields], axis=0)
                sums += self._reroll_sums(position.cars[seat].rerolls)[place]
        return sums

    def _rerolls_row(self, rerolls: int) -> Floats:
        row: Floats = self._row(Car(0, 0, rerolls, 0)) - self._locations[0]
        return row

    def _row(self, car: Car) -> Floats:
        row = np.zeros(self._features.car_size)
        self._features.write_car(car, row, 0)
        return row
