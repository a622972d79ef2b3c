"""Closer tables of a car alone than `expert` has: with drives of any length, and with a reroll.

Drives are not listed. The best end is worked out for a car in the middle of one, by its space, its
dice left and its hand. An *end* is a kind and a hand. The kinds are, in order: the spaces; the
finish, by the dice left over; the spaces again, with the turbo earned; and none.
"""

import numpy as np

from raceway_cli.analysis.arrays import Floats, Ints
from raceway_cli.analysis.cache import Tables, in_steps
from raceway_cli.games.monza.analysis.car_states import CarStateIndex
from raceway_cli.games.monza.analysis.planner import NEVER, STEP, Planner
from raceway_cli.games.monza.analysis.rerolls import DiceSets
from raceway_cli.games.monza.track import Track


class ThoroughPlanner(Planner):
    """Builds the tables for `master`.

    If the rules have extra-roll tiles, `times` is twice as long: its second half is for a car that
    holds one.
    """

    name = "monza-thorough-pace"

    def __init__(self, track: Track, states: CarStateIndex) -> None:
        super().__init__(track, states)
        dice, finish = track.rules.dice, states.finish
        self._sets = DiceSets(track.rules.colors, dice)
        self._dice_left = np.array([[len(left)] for left in self._sets.all])
        self._hands = np.arange(states.hands)
        self._tile_counts = np.array([hand.bit_count() for hand in range(states.hands)])
        self._first_turbo = finish + dice
        self._none = (self._first_turbo + finish) * states.hands

        self._costs = np.full((self._first_turbo + finish + 1, states.hands), NEVER)
        self._costs[finish : self._first_turbo] = -STEP * (
            np.arange(dice)[:, None] + self._tile_counts
        )
        self._onward: dict[int, Ints] = {}
        self._locations = np.array(
            [
                [
                    *range(finish),
                    *(states.location(finish, dice - left + tiles) for left in range(dice)),
                    *(states.location(space, dice + tiles, turbo=True) for space in range(finish)),
                    states.nowhere,
                ]
                for tiles in range(self._tile_counts.max() + 1)
            ]
        )

    def tabulate(self) -> Tables:
        tables = super().tabulate()
        if self._track.rules.rerolls:
            tables["times"] = np.concatenate([tables["times"], self._times_with_reroll(tables)])
        return tables

    def _best_drives(self, space: int) -> Ints:
        if self._track.rules.path == "longest":
            return super()._best_drives(space)
        ends = np.full((len(self._sets.all), len(self._hands)), self._none)
        for to in self._track.board.spaces[space].next:
            ends = self._cheaper(ends, self._after_step(to))
        self._onward[space] = ends.astype(np.min_scalar_type(self._none))
        kind, hand = np.divmod(ends[self._sets.rolls].T, len(self._hands))
        spent = self._tile_counts[:, None] - self._tile_counts[hand]
        best: Ints = self._locations[spent, kind] * len(self._hands) + hand
        return best

    def _plan_turbo(self, space: int) -> None:
        """Once a space is planned, add stopping there to the ways on from it."""
        super()._plan_turbo(space)
        if space in self._onward:
            turbo = self._states.location(space, self._track.rules.dice + 1, turbo=True)
            self._costs[[space, self._first_turbo + space]] = self._turns[[space, turbo]].round(9)
            kinds = np.where(self._dice_left, space, self._first_turbo + space)
            onward = self._onward[space]
            onward[:] = self._cheaper(kinds * len(self._hands) + self._hands, onward)

    def _after_step(self, to: int) -> Ints:
        """By the dice left and the hand, the best end of a drive whose next step enters `to`."""
        hands, finish = self._hands, self._states.finish
        if to == finish:
            with_die = (finish + self._dice_left - 1) * len(hands) + hands
            with_tile = np.where(hands, finish * len(hands) + (hands & (hands - 1)), self._none)
            return np.where(self._dice_left, with_die, with_tile)
        if to not in self._onward:  # a dead end
            return np.array(self._none)
        color = self._track.rules.colors.index(self._track.board.spaces[to].color)
        onward, tile, fewer = self._onward[to], 1 << color, self._sets.fewer[color]
        with_tile = np.where(hands & tile, onward.take(hands & ~tile, axis=1), self._none)
        return np.where(fewer[:, None] >= 0, onward.take(fewer, axis=0), with_tile)

    def _cheaper(self, ends: Ints, others: Ints) -> Ints:
        return np.where(self._costs.take(others) < self._costs.take(ends), others, ends)

    def _times_with_reroll(self, tables: Tables) -> Floats:
        """The times of a car that has one extra-roll tile, and spends it when that is quickest."""
        states, hands, chances = self._states, self._states.hands, self._states.rolls.chances
        turns, times = np.full_like(self._turns, NEVER), np.zeros_like(tables["times"])
        finished = slice(states.finish * hands, states.nowhere * hands)
        turns.reshape(-1)[finished] = tables["turns"][finished]
        times[finished] = tables["times"][finished]
        last_first = self._last_first()
        for space in in_steps(last_first, len(last_first)):
            after = self._after[space].T
            kept, if_spent = self._best_rerolls(self._turns.take(after))
            if_kept = turns.take(after)  # which is NEVER where the car would have to wait
            spends = if_spent < if_kept.round(9)
            turns[space] = 1 + chances @ np.where(spends, if_spent, if_kept)
            for used in states.steps_to_turbo:
                location = states.location(space, used, turbo=True)
                after_turbo = self._after_turbo[location - states.first_turbo]
                turns[location] = turns.take(after_turbo) @ states.turbo_rolls.chances

            keeping = np.zeros((len(self._sets.all), hands))
            np.add.at(keeping, (kept, self._hands), chances[:, None] * spends)
            later = self._mean_times(space, self._sets.rolled(keeping), tables["times"])
            later += self._mean_times(space, chances[:, None] * ~spends, times)
            own = times[space * hands : (space + 1) * hands]
            own[:, 1:] = later[:, :-1]
            own[:, -1] += later[:, -1]
        return times

    def _best_rerolls(self, by_roll: Floats) -> tuple[Ints, Floats]:
        """By roll and hand, the best set to keep and its mean turns to go, given a roll's."""
        # A key is a set's rounded value and then its number, so the best key names its set.
        sets = len(self._sets.all)
        turns = np.minimum(self._sets.means(by_roll), 1e5)
        keys = np.rint(turns * 1e9).astype(np.int64) * sets + np.arange(sets)[:, None]
        best, kept = np.divmod(-self._sets.highest(-keys), sets)
        return kept, best / 1e9

    def _mean_times(self, space: int, chances: Floats, times: Floats) -> Floats:
        """By hand, the mean times after the drive, given the chances by roll and hand."""
        after_turbo = self._after_turbo.reshape(-1, self._after_turbo.shape[2])
        by_hand = zip(self._after[space], chances.T, strict=True)
        odds = np.array([self._states.odds(after, own, after_turbo) for after, own in by_hand])
        reached = np.flatnonzero(odds.any(axis=0))
        return np.tensordot(odds[:, reached], times[reached], axes=1)
