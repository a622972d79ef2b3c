"""The built-in bots. Each is given a position, which holds only what a bot would be sent."""

from random import Random

from raceway_cli.analysis.evaluators import Evaluators
from raceway_cli.engine.evaluator import Unsolved
from raceway_cli.engine.position import Policy, Position
from raceway_cli.errors import BadInput
from raceway_cli.players.player import Player
from raceway_cli.text import counted

BUILTINS = {
    "random": "any legal move",
    "greedy": "the furthest move, and the cards that gain the most right now",
    "expert": "judges positions; plays every game, mode and seat count",
    "perfect": "plays the exact solution, where there is one",
    "master": "the strongest: plays the exact solution, or by trained weights",
}
MASTER = "master"


class RandomBot(Player):
    """Plays any legal move, each as likely."""

    def __init__(self) -> None:
        self._random = Random(0)

    def start(self, seat: int, seed: int) -> None:
        self._random.seed(seed)

    def choose(self, position: Position) -> int:
        # Only random() is promised to give the same numbers in every version of Python.
        return int(self._random.random() * position.choices)


class PolicyBot(Player):
    """Plays by a function of the position."""

    def __init__(self, policy: Policy) -> None:
        self._policy = policy

    def choose(self, position: Position) -> int:
        move: int = self._policy(position)
        return move


class Untrained(BadInput):
    """`master` cannot play a set-up until it has been trained for it."""


def make_builtin(name: str, evaluators: Evaluators) -> Player:
    """A built-in bot for the set-up and seat count of the evaluators. Raises BadInput."""
    setup = evaluators.setup
    if name == "random":
        return RandomBot()
    if name == "greedy":
        greedy = setup.greedy()
        if greedy is None:
            raise BadInput(f"{setup.game} has no `greedy` bot; `random` plays any game")
        return PolicyBot(greedy)
    if name == "expert":
        # It estimates even where there is a solution, so that it is always quick to start.
        return PolicyBot(evaluators.needed(evaluators.estimate()).best)
    if name == "perfect":
        try:
            return PolicyBot(evaluators.exact().best)
        except Unsolved as why:
            raise BadInput(
                f"`perfect` needs an exact solution, and there is none here: {why}. "
                "`expert` needs none."
            ) from None
    if strong := evaluators.strong():
        return PolicyBot(strong.best)
    if setup.features(evaluators.players) is None:
        raise BadInput(f"{setup.game} has no features and no solution, so `master` cannot play it")
    seats = counted(evaluators.players, "seat")
    raise Untrained(f"`master` has no weights for these rules of {setup.title} at {seats}.")
