"""A turn of Monza without tiles, worked backwards for all positions at once.

A car's *location* is its space, or for a car that has finished, the finish's id plus the steps of
its last turn. Values are the mover's, in arrays by its location and then by the other car's.

A drive has one of three *ends*, which are rows of one array: it arrives at a location, where a bump
and a bonus may follow; it stays put; or it reaches a space with every die, and earns the turbo.
"""

from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import partial

import numpy as np

from raceway_cli.analysis.arrays import Floats, Ints
from raceway_cli.engine.evaluator import TIE
from raceway_cli.games.monza.analysis.distinct_rolls import rolls_of
from raceway_cli.games.monza.routes import Moves
from raceway_cli.games.monza.rules import TIRE
from raceway_cli.games.monza.track import Track


class Choices:
    """The ends that each roll offers on each space. Rolls that offer the same are taken as one."""

    def __init__(self, track: Track, dice: int, ends_of: Callable[[Moves], list[int]]) -> None:
        track = Track(track.rules, track.board)  # its table of moves is not worth keeping
        rolls = rolls_of(track.colors, dice)
        sets_of_dice = [track.rolls.dice_of(roll) for roll in rolls.all]
        offers: dict[tuple[int, tuple[int, ...]], float] = defaultdict(float)
        for space in track.spaces[:-1]:
            if space.color == TIRE:  # no car is ever here, but its value has to settle too
                offers[space.id, (track.finish,)] = 1
                continue
            for roll, chance in zip(sets_of_dice, rolls.chances.tolist(), strict=True):
                ends = dict.fromkeys(ends_of(track.moves(space.id, roll, 0)))
                offers[space.id, tuple(ends)] += chance

        spaces, offered = zip(*offers, strict=True)
        widest_first = sorted(range(len(offered)), key=lambda offer: -len(offered[offer]))
        self._nth_ends = [
            np.array([offered[offer][nth] for offer in widest_first if len(offered[offer]) > nth])
            for nth in range(max(map(len, offered)))
        ]
        self._by_space = np.argsort(widest_first)
        self._spaces = np.array(spaces)
        self._first_offers = np.searchsorted(spaces, range(track.finish))
        self._chances = np.array(list(offers.values()))[:, None]
        self.size = sum(map(len, offered))

    def mean_of_best(self, ends: Floats) -> Floats:
        """Each space's value before the roll, for a player who then takes the best end."""
        best = ends[self._nth_ends[0]]
        for nth_ends in self._nth_ends[1:]:
            wide_enough = best[: len(nth_ends)]
            np.maximum(wide_enough, ends[nth_ends], out=wide_enough)
        return np.add.reduceat(best[self._by_space] * self._chances, self._first_offers)

    def take_best(self, ends: Floats, odds: Floats) -> Floats:
        """The odds of each end, from those of each space. Of equal ends, the first is taken."""
        taken = np.repeat(self._nth_ends[0][:, None], ends.shape[1], axis=1)
        best = ends[self._nth_ends[0]]
        for nth_ends in self._nth_ends[1:]:
            values, offers = ends[nth_ends], len(nth_ends)
            better = values > best[:offers] + TIE
            np.copyto(best[:offers], values, where=better)
            np.copyto(taken[:offers], nth_ends[:, None], where=better)
        places = taken[self._by_space] * ends.shape[1] + np.arange(ends.shape[1])
        return _gather(places, odds[self._spaces] * self._chances, ends)


def _gather(places: Ints, odds: Floats, like: Floats) -> Floats:
    """An array of the shape of `like`, with the odds summed at their flat places in it."""
    sums = np.bincount(places.ravel(), odds.ravel(), like.size)
    return sums.astype(float).reshape(like.shape)


class TurnTable:
    """The turns of one car alone, or of two."""

    def __init__(self, track: Track, cars: int) -> None:
        self._rules = rules = track.rules
        self._track = track
        self.finish = track.finish
        self.locations = self.finish + rules.dice + rules.turbo_dice + 1
        # A car that has finished is in nobody's way, so it stands in for a missing one.
        self._others = range(self.locations) if cars == 2 else [self.finish]
        self._arrivals = [self._tabulate_arrivals(seat) for seat in range(cars)]
        self._turbo = None
        if rules.turbo_dice:
            self._turbo = Choices(track, rules.turbo_dice, partial(self.ends_of, turbo=True))

    def ends_of(self, moves: Moves, turbo: bool = False) -> list[int]:
        """The end that each of the moves has, as a `move` or as a `turbo`."""
        used = self._rules.dice if turbo else 0
        return [
            self._end(moves.end(i), used + len(path), turbo) for i, path in enumerate(moves.paths)
        ]

    def _end(self, to: int, steps: int, turbo: bool) -> int:
        if to == self.finish:
            return self.finish + steps
        if not steps:
            return self.locations + to
        if not turbo and self._track.earns_turbo(to, steps, 0):
            return self.turbo_end(to)
        return to

    def turbo_end(self, space: int) -> int:
        """The end of a drive that reaches `space` with every die."""
        return self.locations + self.finish + space

    def ends(self, seat: int, after: Floats) -> Floats:
        """The value of every end, given the values `after` the turn."""
        positions, own_bonus = self._arrivals[seat]
        options = after.take(positions)
        arrived = np.where(own_bonus, options.max(axis=0), options.min(axis=0))
        turbo = [self._turbo.mean_of_best(arrived)] if self._turbo else []
        return np.concatenate([arrived, after[: self.finish], *turbo])

    def play(self, seat: int, choices: Choices, after: Floats, odds: Floats) -> Floats:
        """The odds of the positions after a turn of best play, from those before it."""
        ends = self.ends(seat, after)
        arrived, stayed, earned_turbo = np.split(
            choices.take_best(ends, odds), [self.locations, self.locations + self.finish]
        )
        if self._turbo:
            arrived += self._turbo.take_best(ends[: self.locations], earned_turbo)
        positions, own_bonus = self._arrivals[seat]
        options = after.take(positions)
        bonus = np.where(own_bonus, options.argmax(axis=0), options.argmin(axis=0))
        reached = _gather(np.take_along_axis(positions, bonus[None], axis=0), arrived, after)
        reached[: self.finish] += stayed
        return reached

    def _tabulate_arrivals(self, seat: int) -> tuple[Ints, Ints]:
        """The positions that each arrival can lead to, and whether the mover picks among them."""
        width = len(self._others)
        options = [
            [mine * width + theirs % width for mine, theirs in self._arrive(seat, location, other)]
            for location in range(self.locations)
            for other in self._others
        ]
        most = max(map(len, options))
        padded = np.array([(each * most)[:most] for each in options])
        own_bonus = np.array(
            [[self._bonus_owner(location) == seat] for location in range(self.locations)]
        )
        return padded.T.reshape(most, self.locations, width), own_bonus

    def _arrive(self, seat: int, location: int, other: int) -> Sequence[tuple[int, int]]:
        """Both cars' locations after the bump, for each way of taking the bonus."""
        track, owner = self._track, self._bonus_owner(location)
        if 0 < location == other < self.finish:
            other = track.bumped_to(location, [location])
        if owner == seat:
            return [(to, other) for to in track.bonus_steps(location, [other]).all_ends()]
        if owner == 1 - seat and other < self.finish:
            return [(location, to) for to in track.bonus_steps(other, [location]).all_ends()]
        return [(location, other)]

    def _bonus_owner(self, location: int) -> int:
        return self._track.bonus_owner(min(location, self.finish))
