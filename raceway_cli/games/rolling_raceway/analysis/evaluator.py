"""What both evaluators of Rolling Raceway share: the luck of starting, and of a stolen card."""

from abc import abstractmethod
from collections.abc import Sequence
from statistics import fmean
from typing import Any

from raceway_cli.engine.evaluator import Evaluator
from raceway_cli.games.rolling_raceway.position import ROLL, WHO_STARTS, RacewayPosition


class RacewayEvaluator(Evaluator[RacewayPosition]):
    """An evaluator that has a quicker way of its own to the luck of a roll."""

    def win_chances(self, position: RacewayPosition) -> Sequence[float]:
        if position.stage != WHO_STARTS or position.round:
            return self.chances_from(position, position.turn)
        starts = [self.chances_from(position, seat) for seat in position.racing_from(0)]
        return [fmean(chances) for chances in zip(*starts, strict=True)]

    def luck(self, position: RacewayPosition, outcome: Any) -> Sequence[float] | None:
        if position.stage == ROLL:
            return self.luck_of_roll(position, outcome)
        if position.stage == WHO_STARTS:
            chances, means = self.chances_from(position, outcome), self.win_chances(position)
            return [chance - mean for chance, mean in zip(chances, means, strict=True)]
        return super().luck(position, outcome)

    @abstractmethod
    def chances_from(self, position: RacewayPosition, seat: int) -> Sequence[float]:
        """Each seat's chance if the turn of `seat` begins now."""

    @abstractmethod
    def luck_of_roll(self, position: RacewayPosition, total: int) -> Sequence[float] | None:
        """The `luck` of the mover's roll."""
