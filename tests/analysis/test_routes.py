import numpy as np

from raceway_cli.games.monza.analysis.distinct_rolls import rolls_of
from raceway_cli.games.monza.analysis.route_tables import routes_from
from tests.analysis.setups import monza


def test_routes_cost_the_tiles_that_the_referee_takes():
    setup = monza(dice=3, accelerators=True)
    colors = setup.rules.colors
    rolls = rolls_of(colors, 3)
    for space in (space.id for space in setup.board.spaces if space.next):
        routes = routes_from(setup.track, space, tiles=True)
        for roll, lacking in zip(rolls.all, routes.lacking(rolls.counts(), True), strict=True):
            priced = {
                (routes.to[route], routes.steps[route], lacking[route])
                for route in np.flatnonzero(lacking >= 0)
            }
            legal = {
                (drive.to, len(drive.path), sum(1 << colors.index(tile) for tile in drive.tiles))
                for drive in setup.track.drives(space, roll, colors)
                if drive.path
            }
            assert priced <= legal
            # Routes leave out only a finish that is paid with a tile.
            assert all(to == setup.track.finish and tiles for to, _, tiles in legal - priced)
