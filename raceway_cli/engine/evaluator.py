"""Winning chances of positions: what luck, reviews and the strong bots rest on."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterable, Sequence
from itertools import islice
from typing import TYPE_CHECKING, Any, ClassVar, Generic, NamedTuple, TypeVar, cast

from msgspec import Struct

from raceway_cli.engine.position import Position

if TYPE_CHECKING:
    import typing_extensions

    P = typing_extensions.TypeVar("P", bound=Position, default=Any)
else:  # a default needs Python 3.13
    P = TypeVar("P")
"""The type of one game's positions. Code that serves any game leaves it open."""

PERCENTILES = (1, 5, 10, 25, 50, 75, 90, 95, 99)
_DIGITS = 12
# Values this close are equal, so that a machine's rounding does not choose the move.
TIE = 1e-12
MAX_OUTCOMES = 5000


class RaceLength(Struct, frozen=True):  # a name that schemas/solve.json publishes
    """How long a race lasts under best play, in rounds. For one car, a round is a turn.

    - `shortest`: the fewest rounds that any dice allow.
    - `percentiles`: by percent, the fewest rounds by which that share of races is over.
    - `distribution`: at index n, the chance of exactly n rounds, until under 1e-9 is left.
    """

    mean: float
    shortest: int
    median: int
    percentiles: dict[int, int]
    distribution: list[float]


def game_length(going_on: Sequence[float], shortest: int) -> RaceLength:
    """The length of a game that goes on after n rounds with the chance `going_on[n]`."""

    def rounds_until(left: float) -> int:
        # A chance of exactly a half must not miss the median by a rounding error.
        return next(n for n, chance in enumerate(going_on) if chance <= left + 1e-12)

    percentiles = {percent: rounds_until(1 - percent / 100) for percent in PERCENTILES}
    ending = [going_on[n] - going_on[n + 1] for n in range(rounds_until(1e-9))]
    return RaceLength(
        mean=round(sum(going_on), 9),
        shortest=shortest,
        median=percentiles[50],
        percentiles=percentiles,
        distribution=[0.0, *(max(0.0, round(chance, _DIGITS)) for chance in ending)],
    )


class Unsolved(Exception):
    """A set-up is beyond a method. The message says why, as a clause for a user to read."""


class Evaluator(ABC, Generic[P]):
    """Puts winning chances on the positions of one set-up. It never changes a position.

    Only `win_chances` is needed. An evaluator that has quicker ways to `luck` and `move_values`
    overrides them, and its `win_chances` is then asked only as a turn begins.
    """

    exact: ClassVar[bool] = False
    weights: str | None = None
    """The hash of the trained weights that it goes by, if any."""

    @abstractmethod
    def win_chances(self, position: P) -> Sequence[float]:
        """Each seat's chance to win, in a game that is not over."""

    def turn_chances(self, position: P) -> Sequence[float]:
        """`win_chances` for the half-stepped position that a watcher is shown with `TurnBegan`."""
        return self.win_chances(position)

    def at_any_moment(self) -> Callable[[P], Sequence[float]]:
        """A quick function like `win_chances` that may be asked in the middle of a turn."""
        return self.win_chances

    def luck(self, position: P, outcome: Hashable) -> Sequence[float] | None:
        """Each seat's chance if the dice that are due fall so, less its mean over all outcomes.

        The mean must be exact, or ratings would be biased. Where that is too slow, it is None.
        """
        outcomes = dict(islice(position.chances(), MAX_OUTCOMES + 1))
        if len(outcomes) > MAX_OUTCOMES:
            return None
        luck = [0.0] * position.players
        for possible, chance in outcomes.items():
            after = cast(P, position.copy())
            after.roll(possible)
            weight = (possible == outcome) - chance
            for seat, value in enumerate(self._value(after)):
                luck[seat] += weight * value
        return luck

    def lucks(self, rolls: Iterable[tuple[P, Hashable]]) -> list[Sequence[float] | None]:
        """The `luck` of each roll, which a network judges far sooner together than one by one.

        A position holds only until the next is taken.
        """
        return [self.luck(position, outcome) for position, outcome in rolls]

    def move_values(self, position: P) -> Sequence[float]:
        """The deciding seat's chance after each legal move."""
        after = (cast(P, position.after(index)) for index in range(position.choices))
        return [self._value(each)[position.seat] for each in after]

    def each_move_values(self, positions: Sequence[P]) -> list[Sequence[float]]:
        """The `move_values` of each position, which may likewise be quicker together."""
        return [self.move_values(position) for position in positions]

    def best(self, position: P) -> int:
        """The index of the best move."""
        return first_best(self.move_values(position))

    def _value(self, position: P) -> Sequence[float]:
        return position.win_shares() if position.outcome else self.win_chances(position)


class SoloGame(NamedTuple):
    """How one car alone gets on under best play, if the round limit is left aside."""

    expected_turns: float
    past_limit: float
    """The chance that it is still racing after `max_rounds`."""


class Solver(ABC):
    """Works out the exact figures of one set-up. Each method may raise Unsolved."""

    @abstractmethod
    def evaluator(self, players: int) -> Evaluator:
        """The winning chances under best play."""

    @abstractmethod
    def opening_chances(self, start: Position) -> Sequence[float]:
        """Each seat's chance in the position before any dice, for two players or more."""

    @abstractmethod
    def solo_game(self) -> SoloGame:
        """The game of one car alone."""

    def game_length(self, players: int) -> RaceLength:
        """The rounds of a game, or the turns of one car alone with no round limit."""
        raise Unsolved("this game's solver does not work that out")


def rounded(value: float) -> float:
    """A figure to be reported: without the digits on which machines differ, and never -0.0."""
    return round(float(value), 9) + 0.0


def sum_by_seat(lucks: Iterable[Sequence[float]], players: int) -> list[float]:
    """Each seat's total, given the luck of each roll."""
    return [sum(by_roll) for by_roll in zip([0.0] * players, *lucks, strict=True)]


def first_best(values: Sequence[float]) -> int:
    """The index of the first of the highest values."""
    enough, index = max(values) - TIE, 0
    while values[index] < enough:
        index += 1
    return index
