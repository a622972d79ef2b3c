"""What a view needs to know of a game, in terms that fit either one.

A spot is a place where a car can stand: a cell, the start or the finish.
"""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any, Literal

from msgspec import Struct

from raceway_cli.games.events import Event

Icon = Literal["tire", "card", "bandit", "bolt", "stop"]


class Face(Struct, frozen=True):
    """What is printed on a cell. The mark and the caption say whatever the paint does."""

    paint: str
    mark: str = ""
    icon: Icon | None = None
    caption: str = ""


class Cell(Struct, frozen=True):
    """A space or a square. `number` is what people call it; a tire has none."""

    spot: int
    number: str
    lane: int
    back: int
    front: int
    face: Face


class Piece(Struct, frozen=True):
    """Something on the table beside the board."""

    kind: Literal["die", "spent", "tile", "card", "badge"]
    mark: str
    paint: str
    name: str


class Look(ABC):
    """One set-up, as it is shown."""

    title: str
    board: str
    lanes: int
    cells: Sequence[Cell]
    start: int | None
    """The spot before the first cells, if cars do not start on a cell."""
    finish: int

    @abstractmethod
    def legend(self) -> list[tuple[Face, str]]:
        """Each kind of cell or card, and what it means."""

    @abstractmethod
    def reminder(self) -> str:
        """The rules in a few sentences, for those who play on paper."""

    @abstractmethod
    def car_paint(self, seat: int) -> str: ...

    @abstractmethod
    def spot(self, car: Any) -> int: ...

    @abstractmethod
    def where(self, car: Any) -> str:
        """A racing car's place in a few words."""

    @abstractmethod
    def hand(self, car: Any) -> list[Piece]: ...

    @abstractmethod
    def dice(self, state: Any, event: Event | None = None) -> list[Piece]:
        """The dice that a position or an event shows, if any."""

    @abstractmethod
    def route(self, event: Event) -> list[int]:
        """The spots that the event takes its seat's car over, from where it stood."""

    @abstractmethod
    def is_setback(self, event: Event) -> bool:
        """Whether the event is a blow to its seat."""

    def status(self, car: Any) -> str:
        return "forfeited" if car.out else self.where(car)
