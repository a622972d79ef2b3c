"""Winning chances after each roll that a turn of Monza may have, for many turns at once.

The car is taken to drive as it would alone, or to a bump. That settles hundreds of rolls by a few
dozen ends of the turn. Chances are by place, counted from the mover.
"""

from collections.abc import Iterator, Sequence
from functools import cache, lru_cache, partial
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from raceway_cli.analysis.arrays import Floats, Ints
from raceway_cli.games.monza.analysis.car_states import CarStateIndex
from raceway_cli.games.monza.analysis.fields import TurnInHand
from raceway_cli.games.monza.analysis.pace import Pace
from raceway_cli.games.monza.analysis.rerolls import DiceSets
from raceway_cli.games.monza.analysis.route_tables import Routes, routes_from
from raceway_cli.games.monza.analysis.turn_ends import Ends, TurnEnds
from raceway_cli.games.monza.track import Track

_TINY = 1e-12
_MOST_TILES = 2  # a bump is seldom worth more
_REMEMBERED = 500  # turns
_NO_TURBOS = np.zeros((0, 0), np.intp)
_UNKNOWN = np.zeros(0)


class ByRoll:
    """The chances in a turn, by place and roll. If the turbo is due, the rolls are the turbo's."""

    def __init__(self, turn: TurnInHand) -> None:
        self.turn = turn
        self.kept: Floats = _UNKNOWN  # if the mover keeps its extra-roll tiles
        self.spent: Floats = _UNKNOWN  # if it has spent one for this roll
        self.best: Floats = _UNKNOWN  # with the best use of one after this roll


class _Drives(NamedTuple):
    """Where some drives lead. A drive that earns the turbo has an end for each of its rolls."""

    ends: Ints
    turbos: Ints
    """By distinct drive with the turbo, and by the turbo's roll, the index of its end."""
    by_drive: Ints
    """By drive, its index among the ends and then the turbos."""


class _Plan(NamedTuple):
    """What is `asked` about some drives: their ends, and then the same for each bump."""

    drives: _Drives
    asked: list[Ends]
    bumps: list[tuple[int, int, NDArray[np.bool_] | None]]
    """The range of the ends that make the bump, and the rolls that pay for each other way to it."""


class TurnRolls:
    """Judges the rolls of turns, and remembers the latest."""

    def __init__(self, track: Track, pace: Pace, ends: TurnEnds, sets: DiceSets) -> None:
        self._pace, self._states, self._ends, self._sets = pace, pace.states, ends, sets
        self._bumps = _Bumps(track, pace.states)
        self._first_turbo = pace.states.first_turbo * pace.states.hands
        self._drives_from = lru_cache(8000)(self._list_rolls)
        # Room to work in, by car state.
        self._is_there = np.zeros(len(pace.turns), np.bool_)
        self._numbers = np.zeros(len(pace.turns), np.intp)
        self.forget()

    def forget(self) -> None:
        """The network has changed."""
        # Turns from the start come round again, and have the most ends, so they are kept apart.
        self._memories = [lru_cache(_REMEMBERED)(ByRoll) for _ in range(2)]

    def by_roll(self, turns: Sequence[TurnInHand]) -> list[ByRoll]:
        """The chances after each roll of each turn."""
        known = [self._memories[turn.own < self._states.hands](turn) for turn in turns]
        if new := [each for each in dict.fromkeys(known) if each.kept is _UNKNOWN]:
            self._judge(new)
        return known

    def weigh_rerolls(self, turns: Sequence[ByRoll]) -> None:
        """Work out the `best` of each."""
        if new := [each for each in turns if each.best is _UNKNOWN]:
            chances = np.array([each.kept for each in new])
            spent = np.array([each.spent[0] for each in new]).T
            best = np.maximum(chances[:, 0], self._sets.highest(self._sets.means(spent)).T)
            # The rivals pay for what a reroll gains as their chances stand.
            chances *= ((1 - best) / np.maximum(1 - chances[:, 0], _TINY))[:, None]
            chances[:, 0] = best
            for each, own in zip(new, chances, strict=True):
                each.best = own.copy()

    def by_drive(self, turns: Sequence[tuple[TurnInHand, Ints]]) -> list[Floats]:
        """The mover's chance after each drive, given each turn with the car states they reach."""
        plans = [
            self._plan(turn, self._drives(reached), [turn.rerolls], bumping=False)
            for turn, reached in turns
        ]
        return [chances[0, 0] for chances in self._carry_out(plans)]

    def _judge(self, turns: list[ByRoll]) -> None:
        plans = []
        for each in turns:
            turn = each.turn
            has_turbo, rerolls = turn.own >= self._first_turbo, [turn.rerolls]
            if turn.rerolls and not has_turbo:
                rerolls.append(turn.rerolls - 1)
            plans.append(self._plan(turn, self._drives_from(turn.own), rerolls, not has_turbo))
        for each, chances in zip(turns, self._carry_out(plans), strict=True):
            each.kept = chances[0]
            if len(chances) > 1:
                each.spent = chances[1]
            else:
                each.best = each.kept

    def _list_rolls(self, own: int) -> _Drives:
        pace = self._pace
        return self._drives(pace.after[own] if own < self._first_turbo else pace.after_turbo(own))

    def _drives(self, reached: Ints) -> _Drives:
        """The drives that reach these car states."""
        reached = reached.astype(np.intp, copy=False)
        distinct = self._distinct(reached)
        first_turbo = distinct.searchsorted(self._first_turbo)
        ends, after_turbo = distinct[:first_turbo], _NO_TURBOS
        earned: Any = distinct[first_turbo:]
        if len(earned):
            after_turbo = self._pace.after_turbo(earned).astype(np.intp)
            ends = self._distinct(np.concatenate([ends, after_turbo.ravel()]))
        self._numbers[np.concatenate([ends, earned])] = np.arange(len(ends) + len(earned))
        return _Drives(ends, self._numbers.take(after_turbo), self._numbers.take(reached))

    def _distinct(self, states: Ints) -> Ints:
        """What `np.unique` gives, but several times sooner."""
        self._is_there[states] = True
        distinct = self._is_there.nonzero()[0]
        self._is_there[distinct] = False
        return distinct

    def _plan(self, turn: TurnInHand, drives: _Drives, rerolls: list[int], bumping: bool) -> _Plan:
        """With `bumping`, the drives are by roll, and a roll may be driven to a bump instead."""
        plan, hands = (
            _Plan(drives, [Ends(turn, drives.ends, turn.rivals, rerolls)], []),
            self._states.hands,
        )
        for space, field in turn.bumps:
            first, last = drives.ends.searchsorted((space * hands, (space + 1) * hands)).tolist()
            owns, paying = drives.ends[first:last], None
            if bumping and (ways := self._bumps.options(turn.own, space)):
                owns, paying = np.concatenate([owns, ways[0]]), ways[1]
            if len(owns):
                plan.asked.append(Ends(turn, owns, field, rerolls))
                plan.bumps.append((first, last, paying))
        return plan

    def _carry_out(self, plans: list[_Plan]) -> list[Floats]:
        answers = iter(self._ends.chances([ends for plan in plans for ends in plan.asked]))
        return [self._by_drive(plan, answers) for plan in plans]

    def _by_drive(self, plan: _Plan, answers: Iterator[Floats]) -> Floats:
        """By count of rerolls, place and drive, from the answers to what the plan asked."""
        drives, by_end, options = plan.drives, next(answers), []
        for first, last, paying in plan.bumps:
            by_bump = next(answers)
            by_end[:, :, first:last] = by_bump[:, :, : last - first]
            if paying is not None:
                options.append((by_bump[:, :, last - first :], paying))
        if len(drives.turbos):
            turbos = by_end.take(drives.turbos, axis=2) @ self._states.turbo_rolls.chances
            by_end = np.concatenate([by_end, turbos], axis=2)
        by_drive = by_end.take(drives.by_drive, axis=2)
        for by_option, paying in options:
            _take_better(by_drive, by_option, paying)
        return by_drive


def _take_better(by_roll: Floats, by_option: Floats, paying: NDArray[np.bool_]) -> None:
    """Give each roll the best of the options that it pays for, where the mover gains by that."""
    for chances, options in zip(by_roll, by_option, strict=True):
        worth = options[0, :, None] * paying
        better = (np.maximum.reduce(worth) > chances[0]).nonzero()[0]
        if len(better):
            chances[:, better] = options.take(worth.take(better, axis=1).argmax(axis=0), axis=1)


class _Bumps:
    """Finds the ways from one space to another, and remembers the latest."""

    def __init__(self, track: Track, states: CarStateIndex) -> None:
        self._states = states
        self._counts = states.rolls.counts()
        self._cheap = np.array([n for n in range(states.hands) if n.bit_count() <= _MOST_TILES])
        self._routes = cache(partial(routes_from, track, tiles=states.tiles))
        self._prices = lru_cache(4096)(self._list_prices)

    def options(self, own: int, to: int) -> tuple[Ints, NDArray[np.bool_]] | None:
        """The car states on `to` that state `own` can reach, and for each, which rolls pay."""
        space, hand = divmod(own, self._states.hands)
        prices, paying = self._prices(space, to)
        held = [index for index, price in enumerate(prices) if not price & ~hand]
        if not held:
            return None
        reached = [to * self._states.hands + hand - prices[index] for index in held]
        return np.array(reached), paying.take(held, axis=0)

    def _list_prices(self, space: int, to: int) -> tuple[list[int], NDArray[np.bool_]]:
        routes = self._routes(space)
        is_short = routes.steps <= self._counts[0].sum() + _MOST_TILES
        if not len(there := ((routes.to == to) & is_short).nonzero()[0]):
            return [], np.zeros(0, np.bool_)
        ways = Routes(routes.to[there], routes.steps[there], routes.needs[there])
        lacking = ways.lacking(self._counts, self._states.tiles)
        paying = np.zeros((self._states.hands + 1, len(lacking)), np.bool_)  # the last, for none
        paying[np.maximum(lacking, -1), np.arange(len(lacking))[:, None]] = True
        prices = self._cheap[paying[self._cheap].any(axis=1)]
        return prices.tolist(), paying[prices]
