"""Each game's look."""

from raceway_cli.games.monza.setup import MonzaSetup
from raceway_cli.games.rolling_raceway.setup import RacewaySetup
from raceway_cli.games.setup import Setup
from raceway_cli.views.drawing.look import Look
from raceway_cli.views.drawing.monza import MonzaLook
from raceway_cli.views.drawing.rolling_raceway import RacewayLook


def look_of(setup: Setup) -> Look:
    if isinstance(setup, MonzaSetup):
        return MonzaLook(setup)
    assert isinstance(setup, RacewaySetup)
    return RacewayLook(setup)
