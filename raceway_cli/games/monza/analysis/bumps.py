"""Which rolls let a car stop on the very space of another."""

from functools import cache, lru_cache, partial

import numpy as np

from raceway_cli.analysis.arrays import Floats, Ints
from raceway_cli.games.monza.analysis.car_states import CarStateIndex
from raceway_cli.games.monza.analysis.routes import Routes, routes_from
from raceway_cli.games.monza.setup import MonzaSetup

_MOST_TILES = 2  # a bump is seldom worth more


class Bumps:
    """Finds the ways from one space to another, and remembers the latest."""

    def __init__(self, setup: MonzaSetup, states: CarStateIndex) -> None:
        self._states = states
        self._counts = states.rolls.counts()
        self._routes = cache(partial(routes_from, setup, tiles=states.tiles))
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
