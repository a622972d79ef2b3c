"""Checking mistakes by playing the moves out, which rests less on the evaluator's opinion."""

from collections.abc import Sequence
from heapq import nlargest
from pathlib import Path
from typing import NamedTuple

from msgspec import structs

from raceway_cli.analysis.choosing import best_evaluator
from raceway_cli.analysis.evaluator import Evaluator
from raceway_cli.analysis.learning.weights import Weights
from raceway_cli.analysis.reports import Alternative, Mistake
from raceway_cli.engine.position import Position
from raceway_cli.engine.setup import Setup
from raceway_cli.ratings.estimate import Mean
from raceway_cli.system.machine import usable_cores
from raceway_cli.system.pool import Pool
from raceway_cli.tournament.progress import Progress

ALTERNATIVES = 2  # for each mistake: the best of the other moves


class Rollouts(NamedTuple):
    """How mistakes are played out: so many `games` for each move, by the evaluator's best play."""

    setup: Setup
    cache: Path | None
    weights: Weights | None
    games: int

    def check(
        self, mistakes: Sequence[Mistake], workers: int | None, progress: Progress
    ) -> list[Mistake]:
        """The mistakes, each with its `rollouts`."""
        checked: list[Mistake] = []
        each = self.games * (ALTERNATIVES + 1)
        progress.update(0, each * len(mistakes), "rollouts")
        with Pool((workers or usable_cores()) if len(mistakes) > 1 else 1) as pool:
            for mistake in pool.map(self.play_out, mistakes):
                checked.append(mistake)
                progress.update(each * len(checked), each * len(mistakes), "rollouts")
        progress.finish()
        return checked

    def play_out(self, mistake: Mistake) -> Mistake:
        """One mistake, with its `rollouts`."""
        line = mistake.line
        assert line.move is not None
        position = self.setup.position(line.turn)
        evaluator = best_evaluator(self.setup, position.players, self.cache, self.weights)
        values = evaluator.move_values(position)
        others = (move for move in range(position.choices) if move != line.move)
        gains = {move: Mean() for move in nlargest(ALTERNATIVES, others, key=values.__getitem__)}
        for game in range(self.games):
            seed = f"rollout/{line.game}/{mistake.decision}/{game}"
            as_played = _share_after(position, line.move, evaluator, seed)
            for move, gain in gains.items():
                gain.add(_share_after(position, move, evaluator, seed) - as_played)
        alternatives = []
        for move, gain in gains.items():
            told, mean = self.setup.describe(position.legal[move], line.bots), gain.estimate()
            alternatives.append(Alternative(move, told, self.games, mean.value, mean.error))
        return structs.replace(mistake, rollouts=alternatives)


def _share_after(start: Position, move: int, evaluator: Evaluator, seed: str) -> float:
    """The deciding seat's win share less its luck, in a game that goes on with this move."""
    position, luck = start.copy(), 0.0
    position.play(move)
    while position.outcome is None:
        if position.choices:
            position.play(evaluator.best(position))
            continue
        roll = position.keyed_roll(seed)
        if by_seat := evaluator.luck(position, position.outcome_of(roll)):
            luck += by_seat[start.seat]
        position.apply_roll(roll)
        position.settle()
    return position.win_shares()[start.seat] - luck
