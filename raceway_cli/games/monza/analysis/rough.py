"""Monza judged by progress alone, for set-ups too large for any table."""

from collections.abc import Hashable
from math import exp, sqrt

from raceway_cli.engine.evaluator import Evaluator
from raceway_cli.games.monza.greedy import is_stuck
from raceway_cli.games.monza.position import REROLL, MonzaPosition
from raceway_cli.games.monza.state import Drive, MonzaState
from raceway_cli.games.monza.track import Track

TILE = 1.5  # steps that a tile is worth while there is a long way to go


class RoughMonza(Evaluator[MonzaPosition]):
    """An estimate that needs no tables, and measures no luck."""

    def __init__(self, track: Track) -> None:
        self._track = track
        lanes = track.board.lanes()
        self._step = track.board.length * len(lanes) / sum(map(len, lanes))

    def win_chances(self, position: MonzaPosition) -> list[float]:
        return self._chances(position.state, self._steps_left(position.state))

    def luck(self, position: MonzaPosition, outcome: Hashable) -> None:
        return None

    def move_values(self, position: MonzaPosition) -> list[float]:
        state: MonzaState = position.state
        seat, left = position.seat, self._steps_left(state)
        if position.stage != REROLL:
            return [self._after(state, seat, left, drive) for drive in position.legal]
        # Rolling every die again is worth a step to a car that is stuck, and else loses one.
        keep = self._chances(state, left)[seat]
        left[seat] += -1 if is_stuck(position) else 1
        again = self._chances(state, left)[seat]
        last = len(position.legal) - 1
        return [keep, *[min(keep, again)] * (last - 1), again]

    def _after(self, state: MonzaState, seat: int, left: list[float], drive: Drive) -> float:
        car, left = state.cars[seat], left.copy()
        steps = state.used + len(drive.path) if drive.finishes else None
        left[seat] = self._to_go(drive.progress, len(car.tiles) - len(drive.tiles), steps)
        if drive.bumps is not None:
            left[drive.bumps] += 1
        return self._chances(state, left)[seat]

    def _steps_left(self, state: MonzaState) -> list[float]:
        return [self._to_go(car.progress, len(car.tiles), car.finished) for car in state.cars]

    def _to_go(self, progress: int, tiles: int, finished: int | None) -> float:
        if finished:
            return -self._track.rules.dice / finished
        steps = 1 + (self._track.board.length - progress) / self._step
        return steps * steps / (steps + TILE * tiles)

    def _chances(self, state: MonzaState, left: list[float]) -> list[float]:
        racing = [seat for seat, car in enumerate(state.cars) if not car.out]
        nearest = min(left[seat] for seat in racing)
        spread = sqrt(max(nearest, 0) + self._track.rules.dice)
        weights = [0.0] * len(left)
        for seat in racing:
            weights[seat] = exp((nearest - left[seat]) / spread)
        return [weight / sum(weights) for weight in weights]
