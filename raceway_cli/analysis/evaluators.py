"""What judges the games of a set-up: trained weights, else an exact solution, else an estimate."""

from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec import Struct, structs

from raceway_cli.analysis.learning.weights import (
    AFTERSTATES_FORMAT,
    Weights,
    read_weights,
    shipped_weights,
)
from raceway_cli.engine.evaluator import Evaluator, Solver, Unsolved
from raceway_cli.engine.setup import Setup
from raceway_cli.errors import BadInput

if TYPE_CHECKING:
    from raceway_cli.analysis.learning.lookahead import Lookahead
    from raceway_cli.analysis.learning.network import Network


class Evaluators(Struct, frozen=True):
    """What can judge one set-up at one seat count. `cache` is the folder for its tables."""

    setup: Setup
    players: int
    cache: Path | None = None
    given: Weights | None = None
    """Weights that take the place of the shipped ones."""

    @classmethod
    def judging(cls, setup: Setup, players: int, cache: Path, named: Path | None) -> "Evaluators":
        """Those for luck and reviews, in which a user's own weights count only if `named`."""
        return cls(setup, players, cache, read_weights(named, setup, players) if named else None)

    @property
    def weights(self) -> Weights | None:
        """The weights that count. None are shipped for a set-up that has a solution."""
        return self.given or shipped_weights(self.setup, self.players)

    def solver(self) -> Solver:
        """The game's solver. Raises Unsolved if it has none."""
        solver = self.setup.solver(self.cache)
        if solver is None:
            raise Unsolved(f"{self.setup.game} has no solver")
        return solver

    def exact(self) -> Evaluator:
        """What `perfect` plays by: the solution. Raises Unsolved."""
        return _exact(structs.replace(self, given=None))

    def estimate(self) -> Evaluator | None:
        """What `expert` plays by: the game's own estimate, if it has one."""
        return _estimate(self.setup, self.players, self.cache)

    def strong(self) -> Evaluator | None:
        """What `master` plays by: the weights, or else the solution, if there is either."""
        if self.weights:
            return _trained(self)
        with suppress(Unsolved):
            return self.exact()
        return None

    def any_best(self) -> Evaluator | None:
        """The best evaluator that there is, if the game has any."""
        return self.strong() or self.estimate()

    def best(self) -> Evaluator:
        """The best evaluator that there is. Raises BadInput if the game has none."""
        return self.needed(self.any_best())

    def needed(self, evaluator: Evaluator | None) -> Evaluator:
        """One of these evaluators, for a caller that cannot do without it."""
        if evaluator is None:
            raise BadInput(
                f"{self.setup.game} has no evaluator, which `expert`, luck and the analysis of "
                "games need"
            )
        return evaluator

    @property
    def basis(self) -> str:
        """What `best` goes by, in a few words."""
        if weights := self.weights:
            is_shipped = weights == shipped_weights(self.setup, self.players)
            return f"the {'shipped' if is_shipped else 'given'} weights {weights.hash}"
        return "the exact solution" if self.strong() else "the estimate of `expert`"

    @property
    def strongest_bot(self) -> str:
        """The strongest built-in that needs no weights, and so can play every variant alike."""
        if not self.weights and self.strong():
            return "perfect"
        return "expert" if self.estimate() else usual_opponent(self.setup)

    def lookahead(self) -> "Lookahead":
        """A new search over a network, which is yet to be loaded. Raises BadInput."""
        from raceway_cli.analysis.learning.leaves import even_chances
        from raceway_cli.analysis.learning.lookahead import Afterstates, Expectimax, Lookahead

        setup, players = self.setup, self.players
        if isinstance(own := setup.lookahead(players, self.cache), Lookahead):
            return own
        features = setup.needed_features(players, "training")
        estimate, weights = self.estimate(), self.weights
        if weights.format == AFTERSTATES_FORMAT if weights else not estimate:
            return Afterstates(features, players, even_chances)
        return Expectimax(features, players, estimate.at_any_moment() if estimate else even_chances)


@lru_cache(4)
def _exact(evaluators: Evaluators) -> Evaluator:
    return evaluators.solver().evaluator(evaluators.players)


@lru_cache(4)
def _estimate(setup: Setup, players: int, cache: Path | None) -> Evaluator | None:
    return setup.evaluator(players, cache)


@lru_cache(4)
def _trained(evaluators: Evaluators) -> Evaluator:
    weights, lookahead = evaluators.weights, evaluators.lookahead()
    assert weights
    lookahead.load(network_of(weights, lookahead))
    lookahead.weights = weights.hash
    return lookahead


def network_of(weights: Weights, lookahead: "Lookahead") -> "Network":
    """The weights as a network for that lookahead. Raises BadInput if they do not fit it."""
    if weights.widths[0] != lookahead.inputs:
        raise BadInput(
            f"the weights {weights.hash} were trained on other features than {weights.title} has "
            "now; remove their file, and train new ones"
        )
    return weights.network()


def usual_opponent(setup: Setup) -> str:
    """The built-in to play against when none is named."""
    return "greedy" if setup.greedy() else "random"
