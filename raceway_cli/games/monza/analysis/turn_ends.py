"""Winning chances as a turn of Monza ends: those of cars that never meet, corrected by a network.

The network's inputs are the mover's seat, each car's features from the mover's on, and that
estimate. No car's features depend on another's, so the first layer is a sum of rows of tables.
"""

from collections.abc import Sequence
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np

from raceway_cli.analysis.arrays import Floats, Ints
from raceway_cli.analysis.learning.lookahead import Example
from raceway_cli.analysis.learning.network import Network, as_inputs
from raceway_cli.games.monza.analysis.fields import Field, Fields, TurnInHand
from raceway_cli.games.monza.analysis.finish_times import chances_among, sooner
from raceway_cli.games.monza.analysis.pace import Pace
from raceway_cli.games.monza.features import MonzaFeatures
from raceway_cli.games.monza.position import Car, MonzaPosition

_REMEMBERED = 3000  # fields
_Rerolls = tuple[int | None, ...]


class Ends(NamedTuple):
    """Some ends of a turn: the mover in any of the states `owns`, and its rivals in a `field`.

    Any finished states come last in `owns`."""

    turn: TurnInHand
    owns: Ints
    field: Field
    rerolls: Sequence[int]
    """The counts of extra-roll tiles that the mover may have left. Each end is judged for each."""


class TurnEnds:
    """Judges the ends of many turns at once. All chances are by place, counted from the mover."""

    def __init__(self, features: MonzaFeatures, players: int, pace: Pace, fields: Fields) -> None:
        self._features, self._players = features, players
        self._pace, self._fields = pace, fields
        # Without and with an extra-roll tile.
        self._times = pace.times, pace.times[len(pace.times) // 2 :]
        self._flat_times = [times.reshape(len(times), -1) for times in self._times]
        self._rival_seats = [[*range(seat + 1, players), *range(seat)] for seat in range(players)]
        self._finish_times: dict[tuple[int, Field, _Rerolls], Floats] = {}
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
        self._shared_sums = lru_cache(_REMEMBERED)(self._sums_of_others)

    def chances(self, asked: Sequence[Ends]) -> list[Floats]:
        """For each, the chances by count of rerolls, place and end."""
        estimates = self._estimates(asked)
        priors, shown = as_inputs(estimates)
        sums = self._car_sums(asked)
        sums += shown @ self._estimate_weights
        chances = self._network.chances_from(sums, priors)

        answers, row, finished = [], 0, self._pace.states.finish * self._pace.states.hands
        for turn, owns, _, rerolls in asked:
            rows, shape = slice(row, row + len(rerolls) * len(owns)), (-1, len(owns), self._players)
            answer = chances[rows].reshape(shape)
            is_last = all(held is None for held in turn.rivals_rerolls[turn.seat :])
            if is_last and (turn.last_round or owns[-1] >= finished):
                # Where the game is over, the estimate is the result.
                over = (owns >= finished) | turn.last_round
                answer[:, over] = estimates[rows].reshape(shape)[:, over]
            answers.append(answer.swapaxes(1, 2))
            row = rows.stop
        return answers

    def example(self, position: MonzaPosition, seat: int) -> Example:
        """The position as the end of that seat's turn."""
        fields, states, players = self._fields, self._pace.states, self._players
        own, field = fields.own(position, seat), fields.rivals(position, seat)
        held, others = position.cars[seat].rerolls, fields.rivals_rerolls(position, seat)
        turn = TurnInHand(seat, own, held, field, others, (), position.last_round)
        [estimate] = self._estimates([Ends(turn, np.array([own]), field, [held])]).tolist()
        cars = np.zeros((players, self._features.car_size))
        for place, other in enumerate([seat, *self._rival_seats[seat]]):
            if not position.is_out(other):
                location, hand = divmod(fields.own(position, other), states.hands)
                rerolls = self._rerolls_row(position.cars[other].rerolls)
                cars[place] = self._locations[location] + self._hands[hand] + rerolls
        row = np.concatenate([np.arange(players) == seat, cars.ravel()])
        return Example(row, estimate, seat)

    def _estimates(self, asked: Sequence[Ends]) -> Floats:
        """A row of chances for each turn, count of rerolls and end."""
        estimates = np.empty((self._players, sum(len(e.owns) * len(e.rerolls) for e in asked)))
        row = 0
        for ends, by_time in zip(asked, self._by_finish_time(asked), strict=True):
            for count in ends.rerolls:
                # The tables allow for a car's first extra-roll tile, and `sooner` for any others.
                times = self._flat_times[count > 0].take(ends.owns, axis=0)
                if count > 1:
                    times = sooner(times.reshape(-1, *self._times[0].shape[1:]), count - 1)
                    times = times.reshape(len(times), -1)
                # A product with each vector is twice as quick as one with a narrow matrix.
                for place in range(self._players):
                    times.dot(by_time[place], estimates[place, row : row + len(ends.owns)])
                row += len(ends.owns)
        return estimates.T.copy()

    def _by_finish_time(self, asked: Sequence[Ends]) -> list[Floats]:
        """For each, the chances by place and by the time at which the mover finishes."""
        keys = [(ends.turn.seat, ends.field, ends.turn.rivals_rerolls) for ends in asked]
        known = self._finish_times
        if len(known) > _REMEMBERED:
            known.clear()
        if new := [key for key in dict.fromkeys(keys) if key not in known]:
            times = np.zeros((len(new), self._players - 1, *self._pace.times.shape[1:]))
            for index, (seat, field, rerolls) in enumerate(new):
                self._write_times(seat, field, rerolls, times[index])
            known.update(zip(new, chances_among(times), strict=True))
        return [known[key] for key in keys]

    def _write_times(self, seat: int, field: Field, rerolls: _Rerolls, times: Floats) -> None:
        """Write each rival's times, from this round on."""
        for place, other in enumerate(self._rival_seats[seat]):
            if (held := rerolls[other]) is not None:
                own = sooner(self._times[held > 0][field[other]], max(held - 1, 0))
                if other > seat:  # its next turn is in this round
                    times[place, :-1] = own[1:]
                else:
                    times[place] = own

    def _car_sums(self, asked: Sequence[Ends]) -> Floats:
        """What the mover's seat and the cars add to the first layer, for each row of estimates."""
        rows: Floats = self._state_sums[0].take(
            np.concatenate([ends.owns for ends in asked for _ in ends.rerolls]), axis=0
        )
        row = 0
        for turn, owns, field, rerolls in asked:
            for count in rerolls:
                own = rows[row : row + len(owns)]
                own += self._shared_sums(turn.seat, count, field, turn.rivals_rerolls)
                row += len(owns)
        return rows

    def _sums_of_others(self, seat: int, held: int, field: Field, rerolls: _Rerolls) -> Floats:
        """What is the same in all the ends of a turn: all but the mover's state."""
        sums: Floats = self._seat_sums[seat] + self._reroll_sums(held)[0]
        for place, other in enumerate(self._rival_seats[seat], 1):
            if rerolls[other] is not None:
                sums += self._state_sums[place, field[other]]
                sums += self._reroll_sums(rerolls[other])[place]
        return sums

    def _rerolls_row(self, rerolls: int) -> Floats:
        row: Floats = self._row(Car(0, 0, rerolls, 0)) - self._locations[0]
        return row

    def _row(self, car: Car) -> Floats:
        row = np.zeros(self._features.car_size)
        self._features.write_car(car, row, 0)
        return row
