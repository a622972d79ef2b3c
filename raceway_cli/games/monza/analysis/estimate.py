"""Monza for any number of cars, judged as if each car went at its own pace.

The bump, bonus and reroll of the turn in hand are looked at; those of later turns are not.
A *field* lists the cars' states, as `CarStateIndex` numbers them, by seat.
"""

from functools import lru_cache, partial
from typing import Any, cast

import numpy as np

from raceway_cli.analysis.arrays import Floats, Ints
from raceway_cli.analysis.cache import TableCache
from raceway_cli.engine.evaluator import Evaluator
from raceway_cli.games.monza.analysis.fields import Field, Fields
from raceway_cli.games.monza.analysis.finish_times import (
    sooner,
    win_chance_by_finish_time,
    with_rerolls,
)
from raceway_cli.games.monza.analysis.pace import pace_of
from raceway_cli.games.monza.position import REROLL, TURBO_DICE, MonzaPosition
from raceway_cli.games.monza.track import Track

HASTE = 1e-7  # a turn's price in chance, which keeps a car driving in a game that is decided
_MAX_REMEMBERED = 500_000  # finish times, for which chances are kept


class MonzaEstimate(Evaluator[MonzaPosition]):
    """The estimate that `expert` plays by. Raises Unsolved if its tables would be too large."""

    def __init__(self, track: Track, cache: TableCache) -> None:
        self._track = track
        self._pace = pace = pace_of(track, cache)
        self._states = pace.states
        self._fields = Fields(pace.states, pace.turns.tolist())
        remember = lru_cache(max(_MAX_REMEMBERED // pace.times[0].size, 1))
        self._by_finish_time = remember(partial(win_chance_by_finish_time, pace))

    def win_chances(self, position: MonzaPosition) -> list[float]:
        seat, fields = position.turn, self._fields
        expected, _ = self._pace.prospect(fields.own(position, seat))
        times = sooner(expected, position.cars[seat].rerolls)
        chances = self._chances(position, seat, [fields.rivals(position, seat)])[0]
        return list((chances @ times.ravel()).tolist())

    def luck(self, position: MonzaPosition, outcome: Any) -> list[float] | None:
        pace, states, seat = self._pace, self._states, position.turn
        car, rolls = position.cars[seat], self._track.rolls
        if position.stage != TURBO_DICE:
            own = self._fields.own(position, seat)
            mean, mean_locations = pace.prospect(own, rolls.dice_colors(position.kept))
            dice = rolls.dice_colors(position.kept + rolls.dice_of(outcome))
            reached = pace.after.item(own, states.rolls.index[dice])
        elif states.turbo:
            earned = states.of(car.space, car.tiles, position.used, turbo=True)
            mean, mean_locations = pace.outcome(earned)
            reached = pace.after_turbo(earned).item(states.turbo_rolls.index[outcome])
        else:
            return None
        times, locations = pace.outcome(reached)

        # A bump counts as far as the roll makes it more or less likely than it was.
        fields, weights = [self._fields.rivals(position, seat)], []
        for victim, other in enumerate(position.cars):
            if position.can_be_bumped(victim) and mean_locations[other.space]:
                fields.append(self._fields.rivals_after_bump(position, victim))
                weights.append(locations[other.space] - mean_locations[other.space])
        by_time = self._chances(position, seat, fields)
        luck = by_time[0] @ sooner(times - mean, car.rerolls).ravel()
        if weights:
            chances = by_time @ sooner(mean, car.rerolls).ravel()
            luck += np.dot(weights, chances[1:] - chances[0])
        return list(luck.tolist())

    def move_values(self, position: MonzaPosition) -> list[float]:
        if position.stage == REROLL:
            return self._reroll_values(position)
        seat = position.seat
        owns, field_of, fields = self._fields.after_each_move(position)
        by_time = self._chances(position, seat, fields)[:, seat]
        if seat > position.turn:  # a bonus step, with the seat's own turn still to come this round
            by_time = np.roll(by_time, self._states.steps, axis=1)
        by_time = with_rerolls(by_time, position.cars[seat].rerolls, self._states.steps)
        by_field = self._values(np.array(owns), by_time)
        values = by_field[0] if len(fields) == 1 else by_field[field_of, np.arange(len(owns))]
        return cast(list[float], values.tolist())

    def _reroll_values(self, position: MonzaPosition) -> list[float]:
        seat, rolls, dice = position.seat, self._track.rolls, position.dice
        by_time = self._chances(position, seat, [self._fields.rivals(position, seat)])[0, seat]
        held, steps = position.cars[seat].rerolls, self._states.steps
        by_time = np.array([with_rerolls(by_time, left, steps) for left in (held, held - 1)])
        kept, spent = self._values(self._pace.after[self._fields.own(position, seat)], by_time)
        values = [kept.item(self._states.rolls.index[rolls.dice_colors(dice)])]
        for picked in rolls.rerolls(dice).picks[1:]:
            possible, chances = self._states.rolls.keeping(rolls.dice_colors(dice - picked))
            values.append(float(spent.take(possible).dot(chances)))
        return values

    def _values(self, reached: Ints, by_time: Floats) -> Floats:
        """By row of chances by finish time, what each of these car states is worth."""
        return self._pace.chances(reached, by_time) - HASTE * self._pace.turns.take(reached)

    def _chances(self, position: MonzaPosition, seat: int, fields: list[Field]) -> Floats:
        """By field, seat and the time at which `seat` finishes, the chance to win."""
        rerolls = self._fields.rivals_rerolls(position, seat)
        return self._by_finish_time(position.turn, seat, rerolls, tuple(fields))
