"""Winning chances of positions: what luck, reviews and the strong bots rest on."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterable, Sequence
from itertools import islice
from typing import ClassVar, NamedTuple

from raceway_cli.analysis.length import RaceLength
from raceway_cli.engine.position import Position

# Values this close are equal, so that a machine's rounding does not choose the move.
TIE = 1e-12
MAX_OUTCOMES = 5000


class Unsolved(Exception):
    """A set-up is beyond a method. The message says why, as a clause for a user to read."""


class Evaluator(ABC):
    """Puts winning chances on the positions of one set-up. It never changes a position.

    Only `win_chances` is needed. An evaluator that has quicker ways to `luck` and `move_values`
    overrides them, and its `win_chances` is then asked only as a turn begins.
    """

    exact: ClassVar[bool] = False
    weights: str | None = None
    """The hash of the trained weights that it goes by, if any."""

    @abstractmethod
    def win_chances(self, position: Position) -> Sequence[float]:
        """Each seat's chance to win, in a game that is not over."""

    def turn_chances(self, position: Position) -> Sequence[float]:
        """`win_chances` for the half-stepped position that a watcher is shown with `TurnBegan`."""
        return self.win_chances(position)

    def at_any_moment(self) -> Callable[[Position], Sequence[float]]:
        """A quick function like `win_chances` that may be asked in the middle of a turn."""
        return self.win_chances

    def luck(self, position: Position, outcome: Hashable) -> Sequence[float] | None:
        """Each seat's chance if the dice that are due fall so, less its mean over all outcomes.

        The mean must be exact, or ratings would be biased. Where that is too slow, it is None.
        """
        outcomes = dict(islice(position.chances(), MAX_OUTCOMES + 1))
        if len(outcomes) > MAX_OUTCOMES:
            return None
        luck = [0.0] * position.players
        for possible, chance in outcomes.items():
            after = position.copy()
            after.roll(possible)
            weight = (possible == outcome) - chance
            for seat, value in enumerate(self._value(after)):
                luck[seat] += weight * value
        return luck

    def total_luck(self, rolls: Iterable[tuple[Position, Hashable]], players: int) -> list[float]:
        """The sum of `luck` over some rolls. A position holds only until the next is taken."""
        lucks = [luck for position, outcome in rolls if (luck := self.luck(position, outcome))]
        return sum_by_seat(lucks, players)

    def move_values(self, position: Position) -> Sequence[float]:
        """The deciding seat's chance after each legal move."""
        values = []
        for index in range(position.choices):
            after = position.copy()
            after.play(index)
            values.append(self._value(after)[position.seat])
        return values

    def best(self, position: Position) -> int:
        """The index of the best move."""
        return first_best(self.move_values(position))

    def _value(self, position: Position) -> Sequence[float]:
        return position.win_shares() if position.outcome else self.win_chances(position)


class SoloRace(NamedTuple):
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
    def opening_chances(self, players: int) -> Sequence[float]:
        """Each seat's chance before any dice, for two players or more."""

    @abstractmethod
    def solo_race(self) -> SoloRace:
        """The race of one car alone."""

    def race_length(self, players: int) -> RaceLength:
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
