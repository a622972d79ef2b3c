"""A turn of Monza without tiles, worked backwards for all positions at once.

A car's *spot* is its space, or for a car that has finished, the finish's id plus the steps of its
last turn. Values are the mover's, in arrays by the mover's spot and then by the other car's.

A drive has one of three *ends*, which are rows of one array: it arrives on a spot, where a bump and
a bonus may follow; it stays put; or it reaches a space with every die, and earns the turbo.
"""

from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import partial

import numpy as np

from raceway_cli.analysis.judge import Floats, Ints
from raceway_cli.analysis.monza.rolls import rolls_of
from raceway_cli.games.monza.rules import TIRE
from raceway_cli.games.monza.setup import MonzaSetup
from raceway_cli.games.monza.state import Drive
from raceway_cli.games.monza.track import Track


class Choices:
    """The ends that each roll offers on each space. Rolls that offer the same are taken as one."""

    def __init__(self, setup: MonzaSetup, dice: int, end_of: Callable[[Drive], int]) -> None:
        track = Track(setup.rules, setup.board)  # its table of moves is not worth keeping
        rolls = rolls_of(track.colors, dice)
        offers: dict[tuple[int, tuple[int, ...]], float] = defaultdict(float)
        for space in track.spaces[:-1]:
            if space.color == TIRE:  # no car is ever here, but its value has to settle too
                offers[space.id, (track.finish,)] = 1
                continue
            for roll, chance in zip(rolls.all, rolls.chances.tolist(), strict=True):
                ends = {end_of(drive) for drive in track.drives(space.id, roll, ())}
                offers[space.id, tuple(sorted(ends))] += chance

        spaces, offered = zip(*offers, strict=True)
        widest_first = sorted(range(len(offered)), key=lambda offer: -len(offered[offer]))
        self._nth_ends = [
            np.array([offered[offer][nth] for offer in widest_first if len(offered[offer]) > nth])
            for nth in range(max(map(len, offered)))
        ]
        self._by_space = np.argsort(widest_first)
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


class Turn:
    """The turns of one car alone, or of two."""

    def __init__(self, setup: MonzaSetup, cars: int) -> None:
        self._rules = rules = setup.rules
        self._track = setup.track
        self.finish = setup.track.finish
        self.spots = self.finish + rules.dice + rules.turbo_dice + 1
        # A car that has finished is in nobody's way, so it stands in for a missing one.
        self._others = range(self.spots) if cars == 2 else [self.finish]
        self._arrivals = [self._tabulate_arrivals(seat) for seat in range(cars)]
        self._turbo = None
        if rules.turbo_dice:
            self._turbo = Choices(setup, rules.turbo_dice, partial(self.end_of, turbo=True))

    def end_of(self, drive: Drive, turbo: bool = False) -> int:
        steps = len(drive.path) + turbo * self._rules.dice
        if drive.finishes:
            return self.finish + steps
        if not steps:
            return self.spots + drive.to
        if self._rules.turbo_dice and steps == self._rules.dice and not turbo:
            return self.turbo_end(drive.to)
        return drive.to

    def turbo_end(self, space: int) -> int:
        return self.spots + self.finish + space

    def ends(self, seat: int, after: Floats) -> Floats:
        """The value of every end, given the values `after` the turn."""
        positions, own_bonus = self._arrivals[seat]
        options = after.take(positions)
        arrived = np.where(own_bonus, options.max(axis=0), options.min(axis=0))
        turbo = [self._turbo.mean_of_best(arrived)] if self._turbo else []
        return np.concatenate([arrived, after[: self.finish], *turbo])

    def _tabulate_arrivals(self, seat: int) -> tuple[Ints, Ints]:
        """The positions that each arrival can lead to, and whether the mover picks among them."""
        width = len(self._others)
        options = [
            [mine * width + theirs % width for mine, theirs in self._arrive(seat, spot, other)]
            for spot in range(self.spots)
            for other in self._others
        ]
        most = max(map(len, options))
        padded = np.array([(each * most)[:most] for each in options])
        own_bonus = np.array([[self._bonus_owner(spot) == seat] for spot in range(self.spots)])
        return padded.T.reshape(most, self.spots, width), own_bonus

    def _arrive(self, seat: int, spot: int, other: int) -> Sequence[tuple[int, int]]:
        """Both cars' spots after the bump, for each way of taking the bonus."""
        track, owner = self._track, self._bonus_owner(spot)
        if 0 < spot == other < self.finish:
            other = track.bumped_to(spot, [spot])
        if owner == seat:
            return [(step.to, other) for step in track.bonus_steps(spot, [other])]
        if owner == 1 - seat and other < self.finish:
            return [(spot, step.to) for step in track.bonus_steps(other, [spot])]
        return [(spot, other)]

    def _bonus_owner(self, spot: int) -> int | None:
        if not self._rules.bonus_move or spot >= self.finish:
            return None
        color, colors = self._track.spaces[spot].color, self._rules.colors
        return colors.index(color) if color in colors else None
