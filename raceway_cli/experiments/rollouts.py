"""Checking mistakes by playing the moves out, which rests less on the evaluator's opinion."""

from collections.abc import Sequence
from heapq import nlargest
from typing import NamedTuple

from msgspec import structs

from raceway_cli.analysis.evaluators import Evaluators
from raceway_cli.analysis.mistakes import share_after
from raceway_cli.analysis.reports import Alternative, BotReview, GameReview, Mistake
from raceway_cli.analysis.review import WORST
from raceway_cli.ratings.estimate import Mean
from raceway_cli.reporter import end_progress, show_progress
from raceway_cli.system.machine import usable_cores
from raceway_cli.system.pool import Pool

ALTERNATIVES = 2  # for each mistake: the best of the other moves


class Rollouts(NamedTuple):
    """How mistakes are played out: so many `games` for each move, by the evaluator's best play."""

    evaluators: Evaluators
    games: int

    def check_game(self, review: GameReview, workers: int | None) -> GameReview:
        """The review, with its worst mistakes played out."""
        worst = nlargest(WORST, review.mistakes, key=lambda mistake: mistake.cost)
        checked = {mistake.decision: mistake for mistake in self.check(worst, workers)}
        mistakes = [checked.get(mistake.decision, mistake) for mistake in review.mistakes]
        return structs.replace(review, mistakes=mistakes)

    def check_bot(self, review: BotReview, workers: int | None) -> BotReview:
        """The review, with the bot's worst decisions played out."""
        checked = self.check([worst.mistake for worst in review.worst], workers)
        pairs = zip(review.worst, checked, strict=True)
        return structs.replace(review, worst=[structs.replace(w, mistake=new) for w, new in pairs])

    def check(self, mistakes: Sequence[Mistake], workers: int | None) -> list[Mistake]:
        """The mistakes, each with its `rollouts`."""
        checked: list[Mistake] = []
        each = self.games * (ALTERNATIVES + 1)
        show_progress(0, each * len(mistakes), "rollouts")
        with Pool((workers or usable_cores()) if len(mistakes) > 1 else 1) as pool:
            for mistake in pool.map(self.play_out, mistakes):
                checked.append(mistake)
                show_progress(each * len(checked), each * len(mistakes), "rollouts")
        end_progress()
        return checked

    def play_out(self, mistake: Mistake) -> Mistake:
        """One mistake, with its `rollouts`."""
        line = mistake.line
        assert line.move is not None
        setup, evaluator = self.evaluators.setup, self.evaluators.best()
        position = setup.position(line.turn)
        values = evaluator.move_values(position)
        others = (move for move in range(position.choices) if move != line.move)
        gains = {move: Mean() for move in nlargest(ALTERNATIVES, others, key=values.__getitem__)}
        for game in range(self.games):
            seed = f"rollout/{line.game}/{mistake.decision}/{game}"
            as_played = share_after(position, line.move, evaluator, seed)
            for move, gain in gains.items():
                gain.add(share_after(position, move, evaluator, seed) - as_played)
        alternatives = []
        for move, gain in gains.items():
            told, mean = setup.describe(position.legal[move], line.bots), gain.estimate()
            alternatives.append(Alternative(move, told, self.games, mean.value, mean.error))
        return structs.replace(mistake, rollouts=alternatives)
