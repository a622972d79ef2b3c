"""The judge for a set-up: an exact one where there is a solution, and an estimate anywhere."""

from pathlib import Path

from raceway_cli.analysis.cache import remembered
from raceway_cli.analysis.judge import Judge, Unsolved
from raceway_cli.analysis.monza.estimate import MonzaEstimate
from raceway_cli.analysis.monza.exact import SolvedAlone, SolvedDuel
from raceway_cli.analysis.monza.rough import RoughMonza
from raceway_cli.analysis.rolling_raceway.estimate import RacewayEstimate
from raceway_cli.analysis.rolling_raceway.exact import SolvedRaceway
from raceway_cli.games.monza.setup import MonzaSetup
from raceway_cli.games.rolling_raceway.setup import RacewaySetup
from raceway_cli.games.setup import Setup


def exact_judge(setup: Setup, players: int, cache: Path | None) -> Judge:
    """Raises Unsolved."""

    def make() -> Judge:
        if isinstance(setup, RacewaySetup):
            return SolvedRaceway(setup, cache)
        assert isinstance(setup, MonzaSetup)
        if players > 2:
            raise Unsolved(f"{players} cars make too many positions; Monza is solved for 1 or 2")
        return SolvedDuel(setup, cache) if players == 2 else SolvedAlone(setup, cache)

    return remembered(("exact", setup.digest, players, cache), make)


def estimating_judge(setup: Setup, players: int, cache: Path | None) -> Judge:
    """It takes a few seconds at most to make, whatever the set-up."""

    def make() -> Judge:
        if isinstance(setup, RacewaySetup):
            return RacewayEstimate(setup, players, cache)
        assert isinstance(setup, MonzaSetup)
        try:
            return MonzaEstimate(setup, cache)
        except Unsolved:
            return RoughMonza(setup)

    return remembered(("estimate", setup.digest, players, cache), make)


def best_judge(setup: Setup, players: int, cache: Path | None) -> Judge:
    try:
        return exact_judge(setup, players, cache)
    except Unsolved:
        return estimating_judge(setup, players, cache)
