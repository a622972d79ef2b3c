"""Rolling Raceway with cards, judged by looking one roll ahead at the cars' lags."""

from collections.abc import Callable
from functools import partial

from raceway_cli.analysis.cache import TableCache
from raceway_cli.games.rolling_raceway.analysis.evaluator import RacewayEvaluator
from raceway_cli.games.rolling_raceway.analysis.lags import Lags
from raceway_cli.games.rolling_raceway.analysis.lookahead import (
    chances_now,
    luck_of_roll,
    value_of_move,
)
from raceway_cli.games.rolling_raceway.analysis.pace import Pace
from raceway_cli.games.rolling_raceway.analysis.totals import countable
from raceway_cli.games.rolling_raceway.position import RacewayPosition
from raceway_cli.games.rolling_raceway.track import Track


class RacewayEstimate(RacewayEvaluator):
    """The estimate that `expert` plays by."""

    def __init__(self, track: Track, players: int, cache: TableCache) -> None:
        self._pace = Pace(track, players, cache)

    def chances_from(self, position: RacewayPosition, seat: int) -> list[float]:
        return Lags(self._pace, position, seat, rolling=False).chances()

    def at_any_moment(self) -> Callable[[RacewayPosition], list[float]]:
        return partial(chances_now, self._pace)

    def luck_of_roll(self, position: RacewayPosition, total: int) -> list[float] | None:
        if not countable(position.dice, position.track.sides):
            return None
        return luck_of_roll(self._pace, position, total)

    def move_values(self, position: RacewayPosition) -> list[float]:
        return [value_of_move(self._pace, position, index) for index in range(position.choices)]
