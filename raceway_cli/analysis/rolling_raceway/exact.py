"""Rolling Raceway without cards, solved.

Nobody has a choice and no car touches another, so a car wins if it finishes in some turn and all
the others are still racing by then. That takes one car's table, for any number of cars.
"""

from pathlib import Path

import numpy as np

from raceway_cli.analysis.judge import Floats, Unsolved
from raceway_cli.analysis.rolling_raceway.judge import RacewayJudge, in_turn
from raceway_cli.analysis.rolling_raceway.survival import survival
from raceway_cli.games.events import counted
from raceway_cli.games.game import Decision
from raceway_cli.games.rolling_raceway.events import Rolled
from raceway_cli.games.rolling_raceway.setup import RacewaySetup
from raceway_cli.games.rolling_raceway.state import RacewayCar, RacewayState


class SolvedRaceway(RacewayJudge):
    exact = True

    def __init__(self, setup: RacewaySetup, cache: Path | None) -> None:
        super().__init__(setup)
        if any(square.effect.draw for square in setup.board.squares):
            raise Unsolved("cards in play make too many positions")
        self._survival = survival(setup, cache)
        rounds = self._survival.shape[1] - 1
        if (racing := self._survival[0, -1]) > 1e-10:
            why = "max_rounds" if rounds == setup.rules.max_rounds else "the limit on this board"
            raise Unsolved(
                f"a car may still be racing after {counted(rounds, 'round')} ({why}), with a "
                f"chance of {racing:.2g}"
            )

    def expected_turns(self) -> float:
        return float(self._survival[0].sum())

    def chances_at_start(self, players: int) -> list[float]:
        if self._rules.first == "highest-roll":
            return [1 / players] * players
        return self.chances(RacewayState(1, 0, 0, [RacewayCar(0, 1, 0, {})] * players))

    def chances(self, state: RacewayState) -> list[float]:
        *rivals, last = in_turn(state, state.turn)
        car = state.cars[last]
        chances = self._leads(state, rivals) @ self._racing(car.progress, car.skips)[:-1]
        chances[last] = 1 - chances.sum()
        return list(chances.tolist())

    def worths(self, decision: Decision) -> list[float]:
        raise AssertionError("without cards there is nothing to decide")

    def _luck_of_roll(self, roll: Rolled, state: RacewayState) -> list[float]:
        start = state.cars[roll.seat].progress
        landing = self._track.land(start, sum(roll.dice), None, False)
        rolled = self._racing(min(landing.progress, self._track.goal), landing.effect.skip or 0)
        mean = self._survival[start, 1:]  # the table's own mean over the rolls, a turn on
        luck = self._leads(state, in_turn(state, roll.seat)[1:]) @ (rolled[:-1] - mean)
        luck[roll.seat] = -luck.sum()
        return list(luck.tolist())

    def _leads(self, state: RacewayState, order: list[int]) -> Floats:
        """By seat and turn, the chance that a car is the first of those in `order` to finish."""
        leads = np.zeros((len(state.cars), self._survival.shape[1] - 1))
        racing = [self._racing(state.cars[seat].progress, state.cars[seat].skips) for seat in order]
        for place, (seat, own) in enumerate(zip(order, racing, strict=True)):
            lead = np.subtract(own[:-1], own[1:], out=leads[seat])
            for earlier in racing[:place]:
                lead *= earlier[1:]
            for later in racing[place + 1 :]:
                lead *= later[:-1]
        return leads

    def _racing(self, progress: int, skips: int) -> Floats:
        racing: Floats = self._survival[progress]
        return np.concatenate([np.ones(skips), racing])[: len(racing)] if skips else racing
