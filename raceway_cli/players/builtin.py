"""The built-in bots. Each is given a position, which holds only what a bot would be sent."""

import json
from contextlib import suppress
from pathlib import Path
from random import Random
from typing import TYPE_CHECKING

from raceway_cli.engine.loading import load_rules
from raceway_cli.engine.overrides import overrides_of
from raceway_cli.engine.position import Policy, Position
from raceway_cli.engine.registry import builtin
from raceway_cli.engine.setup import Setup
from raceway_cli.errors import BadInput
from raceway_cli.players.player import Player
from raceway_cli.system.shell import join_command
from raceway_cli.text import counted

if TYPE_CHECKING:
    from raceway_cli.analysis.learning.weights import Weights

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


def make_builtin(
    name: str, setup: Setup, players: int, cache: Path | None, weights: "Weights | None" = None
) -> Player:
    """A built-in bot. Raises BadInput if it cannot play.

    `cache` is the folder for solutions, and `weights` are for `master` in place of the shipped.
    """
    if name == "random":
        return RandomBot()
    if name == MASTER:
        return PolicyBot(_master(setup, players, cache, weights))
    if name == "greedy":
        greedy = setup.greedy()
        if greedy is None:
            raise BadInput(f"{setup.game} has no `greedy` bot; `random` plays any game")
        return PolicyBot(greedy)

    from raceway_cli.analysis.choosing import estimating_evaluator, exact_evaluator
    from raceway_cli.analysis.evaluator import Unsolved

    if name == "expert":
        # It estimates even where there is a solution, so that it is always quick to start.
        return PolicyBot(estimating_evaluator(setup, players, cache).best)
    try:
        return PolicyBot(exact_evaluator(setup, players, cache).best)
    except Unsolved as why:
        raise BadInput(
            f"`perfect` needs an exact solution, and there is none here: {why}. "
            "`expert` needs none."
        ) from None


def _master(setup: Setup, players: int, cache: Path | None, weights: "Weights | None") -> Policy:
    from raceway_cli.analysis.choosing import exact_evaluator, trained_evaluator
    from raceway_cli.analysis.evaluator import Unsolved
    from raceway_cli.analysis.learning.weights import shipped_weights

    if weights := weights or shipped_weights(setup, players):
        return trained_evaluator(setup, cache, weights).best
    with suppress(Unsolved):
        return exact_evaluator(setup, players, cache).best
    if setup.features(players) is None:
        raise BadInput(f"{setup.game} has no features and no solution, so `master` cannot play it")
    raise BadInput(
        f"`master` has no weights for these rules of {setup.title} at {counted(players, 'seat')}. "
        f"To make some, run this with the same home:\n  {_train_command(setup, players)}"
    )


def _train_command(setup: Setup, players: int) -> str:
    rule_set, overrides = overrides_of(setup)
    words = ["raceway", "train", "--rules", rule_set]
    for key, value in overrides.items():
        words += ["--set", f"{key}={json.dumps(value, ensure_ascii=False)}"]
    if setup.board and setup.board_file != load_rules(rule_set).board_file:
        words += ["--board", _board_argument(setup)]
    return join_command([*words, "--players", str(players)])


def _board_argument(setup: Setup) -> str:
    """The board's name if it is built in. Where a file of it lies is not known here."""
    name = setup.board.name
    return name if name in builtin("boards") else f"{name}.yaml"


def usual_opponent(setup: Setup) -> str:
    """The built-in to play against when none is named."""
    return "greedy" if setup.greedy() else "random"
