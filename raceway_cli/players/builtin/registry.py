"""The built-in bots, by name."""

from pathlib import Path

from raceway_cli.games.monza.setup import MonzaSetup
from raceway_cli.games.rolling_raceway.setup import RacewaySetup
from raceway_cli.games.setup import Setup
from raceway_cli.players.builtin.simple import GreedyMonza, GreedyRaceway, RandomBot
from raceway_cli.players.player import Player

BUILTINS = {
    "random": "any legal move",
    "greedy": "the furthest move, and the cards that gain the most right now",
    "expert": "judges positions; plays every game, mode and seat count",
    "perfect": "plays the exact solution, where there is one",
}


def make_builtin(name: str, setup: Setup, players: int, cache: Path | None) -> Player:
    """A built-in bot. `cache` is the folder for solutions. Raises BadInput if it cannot play."""
    if name == "random":
        return RandomBot()
    if name == "greedy":
        if isinstance(setup, MonzaSetup):
            return GreedyMonza(setup)
        assert isinstance(setup, RacewaySetup)
        return GreedyRaceway(setup)
    # These need numpy, which is slow to import.
    from raceway_cli.players.builtin.strong import expert, perfect

    return {"expert": expert, "perfect": perfect}[name](setup, players, cache)
