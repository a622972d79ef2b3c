"""The ways on from a space, priced for every roll at once.

`Track.drives` answers for one roll and one set of tiles. An estimate needs all of them, millions
in professional Monza, so it lists the paths once and asks which tiles each roll lacks for each.
"""

from typing import NamedTuple

import numpy as np

from raceway_cli.analysis.arrays import Ints
from raceway_cli.games.monza.track import Track

MAX_ROUTES = 600  # from one space; past this, longer ones are left out
MAX_TILES = 3  # steps beyond what the dice alone could pay


class Routes(NamedTuple):
    """By route of a step or more: the space it reaches, its steps, and those of each color."""

    to: Ints
    steps: Ints
    needs: Ints

    def lacking(self, rolls: Ints, tiles: bool) -> Ints:
        """By roll and route, the tiles that must pay, as bits; negative if that is not enough.

        `rolls` counts each roll's dice by color. The finish is taken to need a die.
        """
        dice, colors = rolls[0].sum(), rolls.shape[1]
        short = self.needs.T[:, None] - np.arange(dice + 1)[:, None]  # by color, dice and route
        prices = np.where(
            short > tiles, -1 << colors, (short > 0) << np.arange(colors)[:, None, None]
        )
        bits: Ints = prices[0].take(rolls[:, 0], axis=0)
        for color in range(1, colors):
            bits |= prices[color].take(rolls[:, color], axis=0)
        if len(finishing := np.flatnonzero(self.steps > self.needs.sum(axis=1))):
            no_die_left = np.minimum(rolls[:, None], self.needs[finishing]).sum(axis=2) == dice
            bits[:, finishing] = np.where(no_die_left, -1, bits[:, finishing])
        return bits


def routes_from(track: Track, start: int, tiles: bool) -> Routes:
    """The routes from a space, shortest first. With `tiles` they go beyond what dice can pay."""
    colors, spaces = track.rules.colors, track.board.spaces
    found: list[tuple[int, int, tuple[int, ...]]] = []
    reached = [(start, (0,) * len(colors))]
    longest = track.rules.dice + (MAX_TILES if tiles else 0)
    for steps in range(1, longest + 1):
        further = set()
        for space, needs in reached:
            for to in spaces[space].next:
                more = list(needs)
                if to != track.finish:
                    more[colors.index(spaces[to].color)] += 1
                further.add((to, tuple(more)))
        reached = sorted(further)
        if len(found) + len(reached) > MAX_ROUTES:
            break
        found += [(to, steps, needs) for to, needs in reached]
    return Routes(*map(np.array, zip(*found, strict=True)))
