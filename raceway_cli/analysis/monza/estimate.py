"""Monza for any number of cars, judged as a race between cars that each go at their own pace.

The bump, bonus and reroll of the turn in hand are looked at; those of later turns are not.
"""

from collections import defaultdict
from pathlib import Path

import numpy as np

from raceway_cli.analysis.judge import Floats, Ints, Judge
from raceway_cli.analysis.monza.pace import pace_of
from raceway_cli.analysis.monza.race import sooner, stakes
from raceway_cli.analysis.monza.rolls import without
from raceway_cli.games.events import Event
from raceway_cli.games.game import Decision
from raceway_cli.games.monza.events import Rolled
from raceway_cli.games.monza.setup import MonzaSetup
from raceway_cli.games.monza.state import Drive, MonzaState

HASTE = 1e-7  # a turn's price in chance, which keeps a car driving in a race that is decided


class MonzaEstimate(Judge):
    def __init__(self, setup: MonzaSetup, cache: Path | None) -> None:
        self._rules = setup.rules
        self._track = setup.track
        self._pace = pace_of(setup, cache)
        self._footings = self._pace.footings

    def chances(self, state: MonzaState) -> list[float]:
        field, seat = self._field(state), state.turn
        times = sooner(self._pace.prospect(field[seat])[0], state.cars[seat].rerolls)
        return list((stakes(self._pace, state, seat, [field])[0] @ times.ravel()).tolist())

    def luck(self, event: Event, state: MonzaState) -> list[float] | None:
        if type(event) is not Rolled:
            return None
        pace, footings, seat = self._pace, self._footings, event.seat
        car, field = state.cars[seat], self._field(state)
        if event.purpose != "turbo":
            mean, mean_spots = pace.prospect(field[seat], without(state.dice, event.dice))
            reached = pace.after.item(field[seat], footings.rolls.index[state.dice])
        elif footings.turbo:
            earned = footings.of(car.space, car.tiles, state.used, turbo=True)
            mean, mean_spots = pace.outcome(earned)
            reached = pace.after_turbo(earned).item(footings.turbo_rolls.index[state.dice])
        else:
            return None
        times, spots = pace.outcome(reached)

        # A bump counts as far as the roll makes it more or less likely than it was.
        fields, weights = [field], []
        spaces = self._spaces(state)
        for victim, space in spaces.items():
            if victim != seat and 0 < space < footings.finish and mean_spots[space]:
                back = self._track.bumped_to(space, self._spaces(state, but=seat).values())
                fields.append(field.copy())
                fields[-1][victim] += (back - space) * footings.hands
                weights.append(spots[space] - mean_spots[space])
        at_stake = stakes(pace, state, seat, fields)
        luck = at_stake[0] @ sooner(times - mean, car.rerolls).ravel()
        if weights:
            chances = at_stake @ sooner(mean, car.rerolls).ravel()
            luck += np.dot(weights, chances[1:] - chances[0])
        return list(luck.tolist())

    def worths(self, decision: Decision) -> list[float]:
        if decision.kind == "reroll":
            return self._reroll_worths(decision)
        state: MonzaState = decision.state
        seat, before = decision.seat, self._field(state)
        # Most moves leave the other cars where they are, and those can be judged together.
        by_field: dict[tuple[int, ...], list[tuple[int, int]]] = defaultdict(list)
        for index, drive in enumerate(decision.legal):
            field = self._after_drive(decision, drive, before)
            own, field[seat] = field[seat], before[seat]
            by_field[tuple(field)].append((index, own))

        worths, rerolls = np.zeros(len(decision.legal)), state.cars[seat].rerolls
        at_stake = stakes(self._pace, state, seat, list(by_field))[:, seat]
        if seat > state.turn:  # a bonus step, with the seat's own turn still to come in this round
            at_stake = np.roll(at_stake, self._footings.steps, axis=1)
        for own_stakes, moves in zip(at_stake, by_field.values(), strict=True):
            indices, owns = np.transpose(moves)
            worths[indices] = self._worths(owns, own_stakes, rerolls)
        return list(worths.tolist())

    def _reroll_worths(self, decision: Decision) -> list[float]:
        state, seat, rolls = decision.state, decision.seat, self._footings.rolls
        field, rerolls = self._field(state), state.cars[seat].rerolls
        own_stakes = stakes(self._pace, state, seat, [field])[0, seat]
        after = self._pace.after[field[seat]]
        kept = self._worths(after[[rolls.index[state.dice]]], own_stakes, rerolls)
        spent = self._worths(after, own_stakes, rerolls - 1)
        worths = []
        for move in decision.legal:
            possible, chances = rolls.keeping(without(state.dice, move.reroll))
            worths.append(float(spent[possible] @ chances if move.reroll else kept[0]))
        return worths

    def _worths(self, footings: Ints, own_stakes: Floats, rerolls: int) -> Floats:
        """A seat's chance on each of these footings."""
        pace = self._pace
        ends = np.flatnonzero(pace.odds(footings, np.ones(len(footings))))
        chances = np.zeros(len(pace.times))
        chances[ends] = sooner(pace.times[ends], rerolls).reshape(len(ends), -1) @ own_stakes
        return pace.mean_over_turbo(chances, footings) - HASTE * pace.turns[footings]

    def _after_drive(self, decision: Decision, drive: Drive, before: list[int]) -> list[int]:
        """The field after a drive, with its bump and the best use of its bonus."""
        rules, track, seat = self._rules, self._track, decision.seat
        state: MonzaState = decision.state
        steps, tiles = state.used + len(drive.path), without(state.cars[seat].tiles, drive.tiles)
        every_die = decision.kind == "move" and steps - len(drive.tiles) == rules.dice
        turbo = every_die and self._footings.turbo
        field = before.copy()
        field[seat] = self._footings.of(drive.to, tiles, steps, turbo)
        bonus = rules.bonus_move and steps and decision.kind != "bonus"
        if turbo or drive.finishes or (drive.bumps is None and not bonus):
            return field

        spaces = self._spaces(state) | {seat: drive.to}

        def moved(car: int, to: int) -> int:
            return field[car] + (to - spaces[car]) * self._footings.hands

        if (victim := drive.bumps) is not None:
            back = track.bumped_to(drive.to, spaces.values())
            field[victim], spaces[victim] = moved(victim, back), back
        if bonus:
            owner = track.colors.index(track.spaces[drive.to].color)
            if spaces.get(owner, track.finish) != track.finish:
                legal = track.bonus_steps(spaces[owner], spaces.values())
                options = (moved(owner, step.to) for step in legal)
                field[owner] = min(options, key=self._pace.turns.item)
        return field

    def _field(self, state: MonzaState) -> list[int]:
        return [self._footings.of(car.space, car.tiles, car.finished or 0) for car in state.cars]

    def _spaces(self, state: MonzaState, but: int | None = None) -> dict[int, int]:
        """Where the cars on the track are, by seat."""
        cars = enumerate(state.cars)
        return {seat: car.space for seat, car in cars if not car.out and seat != but}
