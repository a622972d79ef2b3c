"""What both judges of Rolling Raceway share: the order of turns, and the luck of starting."""

from abc import abstractmethod
from collections.abc import Sequence
from statistics import fmean

from msgspec import structs

from raceway_cli.analysis.judge import Judge
from raceway_cli.games.events import Event
from raceway_cli.games.rolling_raceway.events import Rolled, Starts
from raceway_cli.games.rolling_raceway.setup import RacewaySetup
from raceway_cli.games.rolling_raceway.state import RacewayState


def in_turn(state: RacewayState, first: int) -> list[int]:
    """The seats still racing, in the order of their turns from `first` on."""
    cars = state.cars
    return [seat for seat in (*range(first, len(cars)), *range(first)) if not cars[seat].out]


class RacewayJudge(Judge):
    def __init__(self, setup: RacewaySetup) -> None:
        self._rules = setup.rules
        self._track = setup.track

    def luck(self, event: Event, state: RacewayState) -> Sequence[float] | None:
        if type(event) is Rolled and state.round:
            return self._luck_of_roll(event, state)
        if type(event) is Starts and self._rules.first == "highest-roll":
            # However many rolls it takes, each car is as likely to start as any other.
            starts = [self.chances(structs.replace(state, turn=seat)) for seat in in_turn(state, 0)]
            means = map(fmean, zip(*starts, strict=True))
            return [chance - mean for chance, mean in zip(self.chances(state), means, strict=True)]
        return None

    @abstractmethod
    def _luck_of_roll(self, roll: Rolled, state: RacewayState) -> Sequence[float] | None: ...
