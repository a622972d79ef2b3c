"""`expert` and `perfect`: each takes the move that its judge rates highest."""

from pathlib import Path

from raceway_cli.analysis.judge import Judge, Unsolved
from raceway_cli.analysis.judges import estimating_judge, exact_judge
from raceway_cli.errors import BadInput
from raceway_cli.games.game import Decision
from raceway_cli.games.setup import Setup
from raceway_cli.players.player import Player


class JudgingBot(Player):
    def __init__(self, judge: Judge) -> None:
        self._judge = judge

    def choose(self, decision: Decision) -> int:
        return self._judge.best(decision)


def expert(setup: Setup, players: int, cache: Path | None) -> Player:
    """It estimates even where there is a solution, so that it is always quick to start."""
    return JudgingBot(estimating_judge(setup, players, cache))


def perfect(setup: Setup, players: int, cache: Path | None) -> Player:
    try:
        return JudgingBot(exact_judge(setup, players, cache))
    except Unsolved as why:
        raise BadInput(
            f"`perfect` needs an exact solution, and there is none here: {why}. "
            "`expert` plays any rules."
        ) from None
