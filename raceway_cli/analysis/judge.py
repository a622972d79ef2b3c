"""What luck, reviews and the strong bots ask about a position, in either game."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from raceway_cli.games.events import Event
from raceway_cli.games.game import Decision

Floats = NDArray[np.float64]
Ints = NDArray[np.intp]

# Worths this close are equal, so that a machine's rounding does not choose the move.
TIE = 1e-12


class Unsolved(Exception):
    """A set-up is beyond a method. The message says why, as a clause for a user to read."""


class Judge(ABC):
    """Puts winning chances on the positions of one set-up. It never changes a state."""

    exact: ClassVar[bool] = False

    @abstractmethod
    def chances(self, state: Any) -> list[float]:
        """Each seat's chance as the turn of `state.turn` begins."""

    @abstractmethod
    def luck(self, event: Event, state: Any) -> Sequence[float] | None:
        """Each seat's chance with the event's dice, less its mean over all the dice possible.

        The mean must be exact, or ratings would be biased. Where that is too dear, and for
        an event without dice, the answer is None.
        """

    @abstractmethod
    def worths(self, decision: Decision) -> Sequence[float]:
        """The deciding seat's chance after each legal move."""

    def best(self, decision: Decision) -> int:
        return first_best(self.worths(decision))


def first_best(worths: Sequence[float]) -> int:
    enough = max(worths) - TIE
    return next(index for index, worth in enumerate(worths) if worth >= enough)
