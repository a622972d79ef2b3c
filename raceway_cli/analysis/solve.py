"""A set-up's exact figures, as far as they can be had."""

from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from raceway_cli.analysis.judge import Unsolved
from raceway_cli.analysis.judges import exact_judge
from raceway_cli.analysis.monza.solver import solve_alone
from raceway_cli.analysis.results import Solution
from raceway_cli.analysis.rolling_raceway.exact import SolvedRaceway
from raceway_cli.games.monza.setup import MonzaSetup
from raceway_cli.games.monza.state import MonzaCar, MonzaState
from raceway_cli.games.rolling_raceway.setup import RacewaySetup
from raceway_cli.games.setup import Setup

DIGITS = 9
T = TypeVar("T")


def solve(setup: Setup, players: int, cache: Path | None) -> Solution:
    """`cache` is a folder to keep solutions in. Raises BadInput if the rules lack the seats."""
    if players != 1:  # a car alone is worth asking about under any rules
        setup.check_players(players)
    missing: dict[str, list[str]] = {}

    def attempt(figure: str, work_out: Callable[[], T]) -> T | None:
        try:
            return work_out()
        except Unsolved as why:
            missing.setdefault(str(why), []).append(figure)
            return None

    turns = attempt("expected turns", lambda: _expected_turns(setup, cache))
    chances = attempt("winning chances", lambda: _win_chance(setup, players, cache))
    sentences = [f"No exact {' or '.join(figures)}: {why}." for why, figures in missing.items()]
    advice = "Play a tournament and run `raceway stats` on its results for measured figures."
    return Solution(turns, chances, players, " ".join([*sentences, advice]) if missing else None)


def _expected_turns(setup: Setup, cache: Path | None) -> float:
    if isinstance(setup, RacewaySetup):
        return round(SolvedRaceway(setup, cache).expected_turns(), DIGITS)
    assert isinstance(setup, MonzaSetup)
    return round(solve_alone(setup, cache).item(0), DIGITS)


def _win_chance(setup: Setup, players: int, cache: Path | None) -> list[float]:
    if players == 1:
        return [1.0]
    if isinstance(setup, RacewaySetup):
        chances = SolvedRaceway(setup, cache).chances_at_start(players)
    else:
        opening = MonzaState(1, 0, (), 0, [MonzaCar(0, 0, (), 0)] * players)
        chances = exact_judge(setup, players, cache).chances(opening)
    return [round(chance, DIGITS) for chance in chances]
