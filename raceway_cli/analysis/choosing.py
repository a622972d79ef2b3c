"""The evaluator for a set-up: by an exact solution, else by trained weights, else an estimate."""

from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from raceway_cli.analysis.evaluator import Evaluator, Solver, Unsolved
from raceway_cli.analysis.learning.weights import Weights, shipped_weights
from raceway_cli.engine.setup import Setup
from raceway_cli.errors import BadInput

if TYPE_CHECKING:
    from raceway_cli.analysis.learning.lookahead import Lookahead
    from raceway_cli.analysis.learning.network import Network


class NoEvaluator(BadInput):
    """The game cannot put winning chances on a position."""


def solver_of(setup: Setup, cache: Path | None) -> Solver:
    """The game's solver. Raises Unsolved if it has none."""
    solver = setup.solver(cache)
    if solver is None:
        raise Unsolved(f"{setup.game} has no solver")
    return solver


@lru_cache(4)
def exact_evaluator(setup: Setup, players: int, cache: Path | None) -> Evaluator:
    """The evaluator that reads the set-up's solution. Raises Unsolved."""
    return solver_of(setup, cache).evaluator(players)


@lru_cache(4)
def estimating_evaluator(setup: Setup, players: int, cache: Path | None) -> Evaluator:
    """The game's own estimate. Raises NoEvaluator."""
    evaluator = setup.evaluator(players, cache)
    if evaluator is None:
        raise NoEvaluator(
            f"{setup.game} has no evaluator, which `expert`, luck and the analysis of games need"
        )
    return evaluator


@lru_cache(4)
def trained_evaluator(setup: Setup, cache: Path | None, weights: Weights) -> Evaluator:
    """The evaluator that goes by these weights. Raises BadInput if they do not fit the game."""
    lookahead = _new_lookahead(setup, weights.players, cache)
    lookahead.load(network_of(weights, lookahead))
    lookahead.weights = weights.hash
    return lookahead


def best_evaluator(
    setup: Setup, players: int, cache: Path | None, weights: Weights | None = None
) -> Evaluator:
    """The evaluator by the `weights` given, or the shipped ones, or the solution, or the estimate.

    No weights are shipped for a set-up that has a solution. Raises NoEvaluator.
    """
    if weights := weights or shipped_weights(setup, players):
        return trained_evaluator(setup, cache, weights)
    with suppress(Unsolved):
        return exact_evaluator(setup, players, cache)
    return estimating_evaluator(setup, players, cache)


def basis_of(setup: Setup, players: int, cache: Path | None, weights: Weights | None) -> str:
    """What `best_evaluator` goes by, in a few words."""
    shipped = shipped_weights(setup, players)
    if weights := weights or shipped:
        return f"the {'shipped' if weights == shipped else 'given'} weights {weights.hash}"
    with suppress(Unsolved):
        exact_evaluator(setup, players, cache)
        return "the exact solution"
    return "the estimate of `expert`"


@lru_cache(1)
def lookahead_of(setup: Setup, players: int, cache: Path | None) -> "Lookahead":
    """The lookahead for learning, which loads one network after another. Raises BadInput."""
    return _new_lookahead(setup, players, cache)


def network_of(weights: Weights, lookahead: "Lookahead") -> "Network":
    """The weights as a network for that lookahead. Raises BadInput if they do not fit it."""
    if weights.widths[0] != lookahead.inputs:
        raise BadInput(
            f"the weights {weights.hash} were trained on other features than {weights.title} has "
            "now; remove their file, and train new ones"
        )
    return weights.network()


def _new_lookahead(setup: Setup, players: int, cache: Path | None) -> "Lookahead":
    from raceway_cli.analysis.learning.leaves import even_chances
    from raceway_cli.analysis.learning.lookahead import Expectimax

    if own := setup.lookahead(players, cache):
        return own
    features = setup.features(players)
    if features is None:
        raise BadInput(f"{setup.game} has no features, so nothing can be trained on it")
    estimate = setup.evaluator(players, cache)
    return Expectimax(features, players, estimate.at_any_moment() if estimate else even_chances)
