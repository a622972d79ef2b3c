"""A set-up's exact figures, as far as they can be had."""

from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from raceway_cli.analysis.evaluators import Evaluators
from raceway_cli.analysis.reports import Solution
from raceway_cli.engine.evaluator import Solver, Unsolved, rounded
from raceway_cli.engine.setup import Setup

T = TypeVar("T")


def solve(setup: Setup, players: int, cache: Path | None) -> Solution:
    """Solve what can be, keeping tables in `cache`. Raises BadInput if the rules lack the seats."""
    if players != 1:  # a car alone is worth asking about under any rules
        setup.check_players(players)
    missing: dict[str, list[str]] = {}

    def attempt(figure: str, work_out: Callable[[Solver], T]) -> T | None:
        try:
            return work_out(Evaluators(setup, players, cache).solver())
        except Unsolved as why:
            missing.setdefault(str(why), []).append(figure)
            return None

    solo = attempt("expected turns", lambda solver: solver.solo_game())
    chances = (
        [1.0]
        if players == 1
        else attempt("winning chances", lambda solver: solver.opening_chances(setup.start(players)))
    )
    turns = attempt("percentiles", lambda solver: solver.game_length(1)) if solo else None
    rounds = None
    if chances and players > 1:
        rounds = attempt("rounds", lambda solver: solver.game_length(players))
    sentences = [f"No exact {' or '.join(figures)}: {why}." for why, figures in missing.items()]
    advice = "For measured figures, run `raceway sweep`, or `raceway stats` on a tournament."
    return Solution(
        expected_turns=rounded(solo.expected_turns) if solo else None,
        past_round_limit=_tidy_chance(solo.past_limit) if solo else None,
        win_chance=list(map(rounded, chances)) if chances else None,
        players=players,
        unsolved=" ".join([*sentences, advice]) if missing else None,
        turns=turns,
        rounds=rounds,
    )


def _tidy_chance(chance: float) -> float:
    """A chance to three significant digits, or 0 if it is below what the solvers can tell."""
    return float(f"{chance:.3g}") if chance > 1e-10 else 0.0
