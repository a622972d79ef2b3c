"""Rolling Raceway without cards, solved.

Nobody has a choice and no car touches another, so a car wins if it finishes in some turn and all
the others are still racing by then. That takes one car's table, for any number of cars.
"""

from collections.abc import Sequence
from functools import lru_cache
from typing import cast

import numpy as np

from raceway_cli.analysis.arrays import Floats
from raceway_cli.analysis.cache import TableCache
from raceway_cli.engine.evaluator import (
    Evaluator,
    RaceLength,
    SoloGame,
    Solver,
    Unsolved,
    game_length,
)
from raceway_cli.engine.position import Position
from raceway_cli.games.rolling_raceway.analysis.evaluator import RacewayEvaluator
from raceway_cli.games.rolling_raceway.analysis.survival import MAX_TURNS, survival
from raceway_cli.games.rolling_raceway.analysis.turns import all_turns, ends_of_turn, fewest_turns
from raceway_cli.games.rolling_raceway.position import ROLL, RacewayPosition
from raceway_cli.games.rolling_raceway.track import Track
from raceway_cli.text import counted

_NEGLIGIBLE = 1e-10


class RacewaySolver(Solver):
    """The exact figures for any number of cars, where no cards are in play."""

    def __init__(self, track: Track, cache: TableCache) -> None:
        self._track, self._cache = track, cache

    def evaluator(self, players: int) -> Evaluator:
        return SolvedRaceway(self._track, self._survival(self._track.rules.max_rounds))

    def opening_chances(self, start: Position) -> list[float]:
        evaluator = SolvedRaceway(self._track, self._survival_in_game(start.players))
        return list(evaluator.win_chances(cast(RacewayPosition, start)))

    def game_length(self, players: int) -> RaceLength:
        table = self._survival(MAX_TURNS) if players == 1 else self._survival_in_game(players)
        shortest = fewest_turns(all_turns(self._track))
        assert shortest  # or there would be no table
        return game_length((table[0] ** players).tolist(), shortest)

    def solo_game(self) -> SoloGame:
        racing = self._survival(MAX_TURNS)[0]
        limit = self._track.rules.max_rounds
        return SoloGame(racing.sum().item(), racing.item(limit) if limit < len(racing) else 0.0)

    def _survival_in_game(self, players: int) -> Floats:
        # The round limit ends a game only if every car is still in it.
        limit_counts = self.solo_game().past_limit ** players > _NEGLIGIBLE
        return self._survival(self._track.rules.max_rounds if limit_counts else MAX_TURNS)

    def _survival(self, most_turns: int) -> Floats:
        """The table of a game that is all but surely over in so many turns. Raises Unsolved."""
        if self._track.has_cards:
            raise Unsolved("cards in play make too many positions")
        table = survival(self._track, self._cache, most_turns)
        if (racing := table[0, -1]) > _NEGLIGIBLE:
            rounds = table.shape[1] - 1
            why = "max_rounds" if rounds == self._track.rules.max_rounds else "the solver's limit"
            raise Unsolved(
                f"a car may still be racing after {counted(rounds, 'round')} ({why}), with a "
                f"chance of {racing:.2g}"
            )
        return table


class SolvedRaceway(RacewayEvaluator):
    """Reads the table of how long one car takes."""

    exact = True

    def __init__(self, track: Track, table: Floats) -> None:
        self._track = track
        self._survival = table
        self._rest_of_turn = lru_cache(1024)(self._work_out_rest_of_turn)

    def win_chances(self, position: RacewayPosition) -> Sequence[float]:
        if position.stage != ROLL or not position.again:
            return super().win_chances(position)
        chances = self._rivals_share(position, self._before_roll(position))
        chances[position.turn] = 1 - chances.sum()
        return list(chances.tolist())

    def chances_from(self, position: RacewayPosition, seat: int) -> list[float]:
        *rivals, last = position.racing_from(seat)
        car = position.cars[last]
        chances = self._leads(position, rivals) @ self._racing(car.progress, car.skips)[:-1]
        chances[last] = 1 - chances.sum()
        return list(chances.tolist())

    def luck_of_roll(self, position: RacewayPosition, total: int) -> list[float]:
        track, car = self._track, position.cars[position.turn]
        landing = track.land(car.progress, total, None, False)
        owed = track.rolls_owed(position.owed, position.again, total, landing)
        if owed and landing.progress < track.goal:
            racing = self._rest_of_turn(landing.progress, owed, position.again + 1)
        else:
            racing = self._survival[min(landing.progress, track.goal), :-1]
        rolled = _delayed(racing, car.skips + landing.skip)
        luck = self._rivals_share(position, rolled - self._before_roll(position))
        luck[position.turn] = -luck.sum()
        return list(luck.tolist())

    def _before_roll(self, position: RacewayPosition) -> Floats:
        """By turns after this one, the chance that the mover has yet to finish."""
        car = position.cars[position.turn]
        if not position.again:
            mean: Floats = self._survival[car.progress, 1:]  # the table's own mean, a turn on
            return mean
        racing = self._rest_of_turn(car.progress, position.owed + 1, position.again)
        return _delayed(racing, car.skips)

    def _work_out_rest_of_turn(self, progress: int, owed: int, made: int) -> Floats:
        racing = np.zeros(self._survival.shape[1] - 1)
        ends, _ = ends_of_turn(self._track, progress, owed, made)
        for (end, skips), chance in ends.items():
            racing += chance * self._racing(end, skips)[:-1]
        return racing

    def _rivals_share(self, position: RacewayPosition, mover_racing: Floats) -> Floats:
        """Each rival's chance to finish first, while the mover is still racing."""
        return self._leads(position, position.racing_from(position.turn)[1:]) @ mover_racing

    def _leads(self, position: RacewayPosition, order: list[int]) -> Floats:
        """By seat and turn, the chance that a car is the first of those in `order` to finish."""
        leads = np.zeros((position.players, self._survival.shape[1] - 1))
        cars = position.cars
        racing = [self._racing(cars[seat].progress, cars[seat].skips) for seat in order]
        for place, (seat, own) in enumerate(zip(order, racing, strict=True)):
            lead = np.subtract(own[:-1], own[1:], out=leads[seat])
            for earlier in racing[:place]:
                lead *= earlier[1:]
            for later in racing[place + 1 :]:
                lead *= later[:-1]
        return leads

    def _racing(self, progress: int, skips: int) -> Floats:
        return _delayed(self._survival[progress], skips)


def _delayed(racing: Floats, skips: int) -> Floats:
    """A car's chances to be racing still, if it misses turns first."""
    if not skips:
        return racing
    # A car that finishes in the present turn misses nothing.
    return np.concatenate([np.full(skips, racing[0]), racing])[: len(racing)]
