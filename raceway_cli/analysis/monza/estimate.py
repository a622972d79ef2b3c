"""Monza for any number of cars, judged as a race between cars that each go at their own pace.

`Pace` says when each car will finish and in how many steps, and the winning chances follow from
that. The bump, bonus, turbo and reroll of the turn in hand are looked at; later ones are not.
"""

from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

import numpy as np

from raceway_cli.analysis.judge import Floats, Ints, Judge
from raceway_cli.analysis.monza.pace import Pace
from raceway_cli.analysis.monza.rolls import count_rolls, rolls_of, without
from raceway_cli.games.events import Event
from raceway_cli.games.game import Decision
from raceway_cli.games.monza.events import Rolled
from raceway_cli.games.monza.setup import MonzaSetup
from raceway_cli.games.monza.state import Colors, Drive, MonzaState

REROLL = 0.45  # the chance that an extra-roll tile, kept for later, saves a turn
HASTE = 1e-7  # a turn's price in chance, which keeps a car driving in a race that is decided
MAX_TURBO_ROLLS = 130


class MonzaEstimate(Judge):
    def __init__(self, setup: MonzaSetup, cache: Path | None) -> None:
        self._rules = rules = setup.rules
        self._track = setup.track
        self._pace = Pace(setup, cache)
        self._rolls = rolls_of(rules.colors, rules.dice)
        self._turbo_rolls = None
        if rules.turbo_dice and count_rolls(rules.colors, rules.turbo_dice) <= MAX_TURBO_ROLLS:
            self._turbo_rolls = rolls_of(rules.colors, rules.turbo_dice)
        self._after_turbo = lru_cache(8192)(self._plan_turbo)
        self._mean_times = lru_cache(2048)(self._average_times)

    def chances(self, state: MonzaState) -> list[float]:
        footings, seat = self._footings(state), state.turn
        times = _sooner(self._mean_times(footings[seat]), state.cars[seat].rerolls)
        chances: Floats = self._stakes(state, footings, seat) @ times.ravel()
        return list((chances / chances.sum()).tolist())

    def luck(self, event: Event, state: MonzaState) -> list[float] | None:
        if not isinstance(event, Rolled):
            return None
        seat, pace = event.seat, self._pace
        car, footings = state.cars[seat], self._footings(state)
        if event.purpose == "turbo":
            if not self._turbo_rolls:
                return None
            after = self._after_turbo(car.space, car.tiles, state.used)
            rolled = after[self._turbo_rolls.index[state.dice]]
            mean = np.tensordot(self._turbo_rolls.chances, pace.times[after], axes=1)
        else:
            rolled = pace.after[footings[seat], self._rolls.index[state.dice]]
            mean = self._mean_times(footings[seat], without(state.dice, event.dice))
        surprise = _sooner(pace.times[rolled] - mean, car.rerolls)
        return list((self._stakes(state, footings, seat) @ surprise.ravel()).tolist())

    def worths(self, decision: Decision) -> list[float]:
        if decision.kind == "reroll":
            return self._reroll_worths(decision)
        state: MonzaState = decision.state
        seat, footings = decision.seat, self._footings(state)
        # Most moves leave the other cars where they are, and those can be judged together.
        by_field: dict[tuple[int, ...], list[tuple[int, int, float]]] = defaultdict(list)
        for index, drive in enumerate(decision.legal):
            if self._earns_turbo(decision, drive):
                tiles = without(state.cars[seat].tiles, drive.tiles)
                after = self._after_turbo(drive.to, tiles, len(drive.path))
                assert self._turbo_rolls
                ends = zip(after.tolist(), self._turbo_rolls.chances.tolist(), strict=True)
                by_field[tuple(footings)] += [(index, *end) for end in ends]
            else:
                field = self._after_drive(decision, drive, footings)
                own, field[seat] = field[seat], footings[seat]
                by_field[tuple(field)].append((index, own, 1.0))

        worths = np.zeros(len(decision.legal))
        for others, moves in by_field.items():
            indices, owns, chances = map(np.array, zip(*moves, strict=True))
            stakes = self._stakes(state, others, seat)[seat]
            own_worths = self._worths(state, seat, owns, stakes, state.cars[seat].rerolls)
            np.add.at(worths, indices, chances * own_worths)
        return list(worths.tolist())

    def _reroll_worths(self, decision: Decision) -> list[float]:
        state, seat, rolls = decision.state, decision.seat, self._rolls
        footings, rerolls = self._footings(state), state.cars[seat].rerolls
        stakes, after = self._stakes(state, footings, seat)[seat], self._pace.after[footings[seat]]
        kept = self._worths(state, seat, after[[rolls.index[state.dice]]], stakes, rerolls)
        reached, by_roll = np.unique(after, return_inverse=True)
        spent = self._worths(state, seat, reached, stakes, rerolls - 1)[by_roll]
        worths = []
        for move in decision.legal:
            possible, chances = rolls.keeping(without(state.dice, move.reroll))
            worths.append(float(spent[possible] @ chances if move.reroll else kept[0]))
        return worths

    def _earns_turbo(self, decision: Decision, drive: Drive) -> bool:
        every_die = len(drive.path) - len(drive.tiles) == self._rules.dice
        return (
            every_die and decision.kind == "move" and not drive.finishes and bool(self._turbo_rolls)
        )

    def _after_drive(self, decision: Decision, drive: Drive, footings: list[int]) -> list[int]:
        """Every car's footing after a drive, with its bump and the best use of its bonus."""
        pace, track, seat = self._pace, self._track, decision.seat
        state: MonzaState = decision.state
        steps, after = state.used + len(drive.path), footings.copy()
        after[seat] = pace.footing(drive.to, without(state.cars[seat].tiles, drive.tiles), steps)
        bonus = self._rules.bonus_move and steps and decision.kind != "bonus" and not drive.finishes
        if drive.bumps is None and not bonus:
            return after

        spaces = {i: car.space for i, car in enumerate(state.cars) if not car.out}
        spaces[seat] = drive.to

        def placed(car: int, space: int) -> int:
            return after[car] + pace.footing(space, ()) - pace.footing(spaces[car], ())

        if (victim := drive.bumps) is not None:
            back = track.bumped_to(drive.to, spaces.values())
            after[victim], spaces[victim] = placed(victim, back), back
        if bonus:
            owner = track.colors.index(track.spaces[drive.to].color)
            if spaces.get(owner, track.finish) != track.finish:
                legal = track.bonus_steps(spaces[owner], spaces.values())
                after[owner] = min((placed(owner, s.to) for s in legal), key=pace.turns.item)
        return after

    def _plan_turbo(self, space: int, tiles: Colors, used: int) -> Ints:
        """The best footing that each turbo roll leads to."""
        assert self._turbo_rolls
        pace, after = self._pace, []
        for roll in self._turbo_rolls.all:
            legal = self._track.drives(space, roll, ())
            footings = (pace.footing(drive.to, tiles, used + len(drive.path)) for drive in legal)
            after.append(min(footings, key=pace.turns.item))
        return np.array(after)

    def _average_times(self, footing: int, kept: Colors = ()) -> Floats:
        """A car's times after its drive, over all rolls of the dice that are not `kept`."""
        possible, chances = self._rolls.keeping(kept)
        odds = np.bincount(self._pace.after[footing, possible], chances)
        reached = np.flatnonzero(odds)
        return np.tensordot(odds[reached], self._pace.times[reached], axes=1)

    def _footings(self, state: MonzaState) -> list[int]:
        return [self._pace.footing(car.space, car.tiles, car.finished) for car in state.cars]

    def _worths(
        self, state: MonzaState, seat: int, footings: Ints, stakes: Floats, rerolls: int
    ) -> Floats:
        times = _sooner(self._pace.times[footings], rerolls)
        if seat > state.turn:
            times = np.roll(times, -1, axis=1)
        return times.reshape(len(footings), -1) @ stakes - HASTE * self._pace.turns[footings]

    def _stakes(self, state: MonzaState, footings: Sequence[int], seat: int) -> Floats:
        """Each seat's chance, for each round (from this one) and step count of `seat`'s finish."""
        rivals = [i for i, car in enumerate(state.cars) if i != seat and not car.out]
        times = np.zeros((len(footings), *self._pace.times.shape[1:]))
        for rival in rivals:
            own = _sooner(self._pace.times[footings[rival]], state.cars[rival].rerolls)
            if rival > state.turn:  # its next turn is in this round
                times[rival, :-1] = own[1:]
            else:
                times[rival] = own
        finishes = times.reshape(len(footings), -1)
        # Counting half of a tie as later is exact for two cars, and close for more.
        later = np.maximum(1 - finishes.cumsum(axis=1) + finishes / 2, 1e-30)
        all_later = later.prod(axis=0)
        leads = finishes * all_later / later
        stakes: Floats = leads.cumsum(axis=1) - leads / 2
        stakes[seat] = all_later
        stakes /= stakes.sum(axis=0)
        return stakes


def _sooner(times: Floats, rerolls: int) -> Floats:
    """A car's times, given the extra-roll tiles that it holds. None saves the last turn."""
    if not rerolls:
        return times
    saved = times[..., 2:, :] * (1 - (1 - REROLL) ** rerolls)
    times = times.copy()
    times[..., 2:, :] -= saved
    times[..., 1:-1, :] += saved
    return times
