"""Monza judged by a network, which is asked about every way in which the turn in hand may end.

Each legal move is looked at. For dice that are yet to be rolled, the car is taken to drive as it
would alone, or to a bump, which settles hundreds of rolls at once. Chances are by *place*: the
seats, counted from the mover's.
"""

from collections.abc import Sequence
from functools import cache, lru_cache, partial
from typing import Any, NamedTuple

import numpy as np

from raceway_cli.analysis.arrays import Floats, Ints
from raceway_cli.analysis.cache import TableCache
from raceway_cli.analysis.learning.lookahead import Example, Lookahead
from raceway_cli.analysis.learning.network import Network
from raceway_cli.games.monza.analysis.car_states import CarStateIndex
from raceway_cli.games.monza.analysis.estimate import HASTE
from raceway_cli.games.monza.analysis.fields import Fields
from raceway_cli.games.monza.analysis.pace import pace_of
from raceway_cli.games.monza.analysis.rerolls import DiceSets
from raceway_cli.games.monza.analysis.route_tables import Routes, routes_from
from raceway_cli.games.monza.analysis.thorough import ThoroughPlanner
from raceway_cli.games.monza.analysis.turn_ends import TurnEnds
from raceway_cli.games.monza.features import MonzaFeatures
from raceway_cli.games.monza.position import (
    BONUS,
    MOVE,
    REROLL,
    REROLL_DICE,
    TURN_DICE,
    MonzaPosition,
)
from raceway_cli.games.monza.track import Track

_TINY = 1e-12
_MOST_TILES = 2  # a bump is seldom worth more


class Drives(NamedTuple):
    """Where some drives lead: the `ends` of the turn, and the chance of each for each drive.

    The drives are first reduced to `distinct` ones. Those that earn the turbo come last.
    """

    ends: Ints
    distinct: Ints
    """By drive, its number among the distinct ones."""
    plain: Ints
    """By distinct drive without the turbo, its end."""
    turbo: Ints
    """By distinct drive with the turbo, and by the turbo's roll, its end."""


class MonzaLookahead(Lookahead[MonzaPosition]):
    """The evaluator that `master` plays by. Raises Unsolved if its tables would be too large."""

    def __init__(self, track: Track, players: int, cache: TableCache) -> None:
        self._track = track
        self._pace = pace = pace_of(track, cache, ThoroughPlanner)
        self._states = pace.states
        self._fields = Fields(pace.states, pace.turns.tolist())
        self._ends = TurnEnds(MonzaFeatures(track, players), players, pace, self._fields)
        self._sets = DiceSets(track.rules.colors, track.rules.dice)
        self._bumps = _Bumps(track, pace.states)
        self._drives_from = lru_cache(2000)(lambda own: self._list_drives(pace.after[own]))
        self._first_turbo = pace.states.first_turbo * pace.states.hands
        self.inputs = self._ends.inputs

        # Tables, by which hundreds of legal moves are read at once.
        colors = len(track.rules.colors)
        steps = range(track.dice + colors + track.turbo_dice + 1)
        self._tile_counts = np.array([tiles.bit_count() for tiles in range(2**colors)])
        self._earns_turbo = np.array(
            [[int(track.earns_turbo(0, n, tiles)) for tiles in range(colors + 1)] for n in steps]
        )
        spaces, location = range(track.finish + 1), pace.states.location
        self._locations = np.array(
            [[[location(to, n, turbo) for to in spaces] for n in steps] for turbo in (False, True)]
        )

    def load(self, network: Network) -> None:
        self._ends.load(network)
        self._last_turn: tuple[object, Floats] | None = None

    def example(self, position: MonzaPosition, rolled: bool) -> Example | None:
        if position.stage != TURN_DICE:
            return None
        return self._ends.example(position, position.racing_from(position.turn)[-1])

    def win_chances(self, position: MonzaPosition) -> list[float]:
        return _by_seat(position, self._before_rerolling(position) @ self._states.rolls.chances)

    def luck(self, position: MonzaPosition, outcome: Any) -> list[float] | None:
        states, rolls, car = self._states, self._track.rolls, position.cars[position.turn]
        if position.stage == TURN_DICE:
            by_roll = self._before_rerolling(position)
            rolled, mean = states.rolls.index[outcome], by_roll @ states.rolls.chances
        elif position.stage == REROLL_DICE:
            by_roll = self._by_roll(position, car.rerolls + 1)[1]
            possible, chances = states.rolls.keeping(rolls.dice_colors(position.kept))
            dice = rolls.dice_colors(position.kept + rolls.dice_of(outcome))
            rolled, mean = states.rolls.index[dice], by_roll[:, possible] @ chances
        elif states.turbo:
            earned = states.of(car.space, car.tiles, position.used, turbo=True)
            by_roll = self._by_end(position, self._pace.after_turbo(earned), [car.rerolls])[0]
            rolled, mean = states.turbo_rolls.index[outcome], by_roll @ states.turbo_rolls.chances
        else:
            return None
        return _by_seat(position, by_roll[:, rolled] - mean)

    def move_values(self, position: MonzaPosition) -> list[float]:
        if position.stage == REROLL:
            return self._reroll_values(position)
        if position.stage == BONUS:
            return self._bonus_values(position)
        reached, rerolls = self._reached(position), [position.cars[position.turn].rerolls]
        drives = self._list_drives(reached)
        values = self._by_drive(drives, self._by_end(position, drives.ends, rerolls)[0, 0])
        plain = reached < self._first_turbo
        if self._track.bonus_move and plain.any():  # a bonus may move any car, so it is played out
            owns, field_of, fields = self._fields.after_each_move(position)
            ends, numbers = np.array(owns)[plain], np.array(field_of)[plain]
            values[plain] = self._ends.chances(position, ends, fields, numbers, rerolls)[0, :, 0]
        return list((values - HASTE * self._pace.turns[reached]).tolist())

    def _reached(self, position: MonzaPosition) -> Ints:
        """The car state after each legal move."""
        moves, states, car = position.moves, self._states, position.cars[position.turn]
        steps = np.array([len(path) for path in moves.paths])
        spent = np.array(moves.tiles or [0])
        turbo = self._earns_turbo[steps, self._tile_counts[spent]] * (position.stage == MOVE)
        locations = self._locations[turbo, steps + position.used, moves.all_ends()]
        reached: Ints = locations * states.hands + (car.tiles - spent if states.tiles else 0)
        return reached

    def _reroll_values(self, position: MonzaPosition) -> list[float]:
        rolls, dice = self._track.rolls, position.dice
        kept, spent = self._by_roll(position, position.cars[position.turn].rerolls)[:, 0]
        sets = [self._sets.index[rolls.dice_colors(dice - p)] for p in rolls.rerolls(dice).picks]
        values = self._sets.means(spent)[sets]
        values[0] = kept[self._states.rolls.index[rolls.dice_colors(dice)]]
        return list(values.tolist())

    def _bonus_values(self, position: MonzaPosition) -> list[float]:
        mover, fields = position.turn, self._fields
        steps: list[Any] = [position.copy() for _ in range(position.choices)]
        for index, after in enumerate(steps):
            after.apply_move(index)
        owns = np.array([fields.own(after, mover) for after in steps])
        rivals = [fields.rivals(after, mover) for after in steps]
        rerolls = [position.cars[mover].rerolls]
        chances = self._ends.chances(position, owns, rivals, np.arange(len(steps)), rerolls)[0]
        turns = self._pace.turns[[fields.own(after, position.seat) for after in steps]]
        return list((chances[:, position.seat - mover] - HASTE * turns).tolist())

    def _before_rerolling(self, position: MonzaPosition) -> Floats:
        """By place, the chance after each roll that begins a turn, with the best use of a tile."""
        by_roll = self._by_roll(position, position.cars[position.turn].rerolls)
        kept: Floats = by_roll[0]
        if len(by_roll) == 1:
            return kept
        best = np.maximum(kept[0], self._sets.highest(self._sets.means(by_roll[1, 0])))
        # The rivals pay for what a reroll gains as their chances stand.
        chances: Floats = kept * ((1 - best) / np.maximum(1 - kept[0], _TINY))
        chances[0] = best
        return chances

    def _by_roll(self, position: MonzaPosition, rerolls: int) -> Floats:
        """`_by_end` by roll, for a mover that keeps its extra-roll tiles, and that spends one."""
        seat, fields = position.turn, self._fields
        own = fields.own(position, seat)
        turn = seat, own, rerolls, fields.rivals(position, seat)
        key = turn, fields.rivals_rerolls(position, seat)
        if self._last_turn is None or self._last_turn[0] != key:
            counts = [rerolls, rerolls - 1] if rerolls else [0]
            self._last_turn = key, self._judge_rolls(position, own, counts)
        return self._last_turn[1]

    def _judge_rolls(self, position: MonzaPosition, own: int, rerolls: Sequence[int]) -> Floats:
        drives = self._drives_from(own)
        bumps = [
            options
            for victim, car in enumerate(position.cars)
            if position.can_be_bumped(victim) and (options := self._bumps.options(own, car.space))
        ]
        ends = np.concatenate([drives.ends, *(reached for reached, _ in bumps)])
        by_end = self._by_end(position, ends, rerolls)
        by_roll = self._by_drive(drives, by_end)
        if bumps:
            paying = np.concatenate([paying for _, paying in bumps])
            for chances, by_bump in zip(by_roll, by_end[:, :, len(drives.ends) :], strict=True):
                worth = by_bump[0, :, None] * paying
                better = np.flatnonzero(np.maximum.reduce(worth) > chances[0])
                chances[:, better] = by_bump[:, worth[:, better].argmax(axis=0)]
        return by_roll

    def _list_drives(self, reached: Ints) -> Drives:
        distinct, number = np.unique(reached, return_inverse=True)
        plain = distinct[: distinct.searchsorted(self._first_turbo)]
        earned: Any = distinct[len(plain) :].astype(np.intp)
        turbo = self._pace.after_turbo(earned)
        ends, end = np.unique(np.concatenate([plain, turbo.ravel()]), return_inverse=True)
        by_roll = end[len(plain) :].reshape(turbo.shape)
        return Drives(ends.astype(np.intp), number, end[: len(plain)], by_roll)

    def _by_drive(self, drives: Drives, by_end: Floats) -> Floats:
        """Values by drive, from values whose last axis is by end."""
        turbo = by_end.take(drives.turbo, axis=-1) @ self._states.turbo_rolls.chances
        distinct = np.concatenate([by_end.take(drives.plain, axis=-1), turbo], axis=-1)
        return distinct.take(drives.distinct, axis=-1)

    def _by_end(self, position: MonzaPosition, ends: Ints, rerolls: Sequence[int]) -> Floats:
        """Chances by count of the mover's `rerolls`, place and end, with any bump."""
        seat, locations = position.turn, ends // self._states.hands
        fields, field_of = [self._fields.rivals(position, seat)], np.zeros(len(ends), np.intp)
        for victim, car in enumerate(position.cars):
            if position.can_be_bumped(victim) and (bumps := locations == car.space).any():
                field_of[bumps] = len(fields)
                fields.append(self._fields.rivals_after_bump(position, victim))
        return self._ends.chances(position, ends, fields, field_of, rerolls).swapaxes(1, 2)


def _by_seat(position: MonzaPosition, by_place: Floats) -> list[float]:
    values: list[float] = by_place.tolist()
    return values[-position.turn :] + values[: -position.turn]


class _Bumps:
    """Finds the ways from one space to another, and remembers the latest."""

    def __init__(self, track: Track, states: CarStateIndex) -> None:
        self._states = states
        self._counts = states.rolls.counts()
        self._routes = cache(partial(routes_from, track, tiles=states.tiles))
        self._prices = lru_cache(4096)(self._list_prices)

    def options(self, own: int, to: int) -> tuple[Ints, Floats] | None:
        """The car states on `to` that state `own` can reach, and for each, which rolls pay."""
        space, hand = divmod(own, self._states.hands)
        prices, paying = self._prices(space, to)
        held = [index for index, price in enumerate(prices) if not price & ~hand]
        if not held:
            return None
        reached = [to * self._states.hands + hand - prices[index] for index in held]
        return np.array(reached), paying.take(held, axis=0)

    def _list_prices(self, space: int, to: int) -> tuple[list[int], Floats]:
        routes = self._routes(space)
        ways = Routes(*(column[routes.to == to] for column in routes))
        if not len(ways.to):
            return [], np.zeros(0)
        lacking = ways.lacking(self._counts, self._states.tiles)
        possible = np.flatnonzero(np.bincount(lacking[lacking >= 0])).tolist()
        prices = [tiles for tiles in possible if tiles.bit_count() <= _MOST_TILES]
        return prices, np.array([(lacking == price).any(axis=1) for price in prices])
