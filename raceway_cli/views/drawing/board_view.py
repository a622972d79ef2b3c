"""What a view needs to know of a game, in terms that fit any race.

A spot is a place where a car can stand: a cell, the start or the finish.
"""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any, Literal

from msgspec import Struct

from raceway_cli.engine.events import Event
from raceway_cli.engine.setup import Setup
from raceway_cli.errors import BadInput
from raceway_cli.views.drawing.markup import Markup


class Face(Struct, frozen=True):
    """What is printed on a cell. The mark and the caption say whatever the paint does.

    In a picture the `icon` takes the mark's place: it is SVG, about 32 high, around the origin.
    No car may enter a cell that is `blocked`.
    """

    paint: str
    mark: str = ""
    icon: Markup | None = None
    caption: str = ""
    blocked: bool = False


class Cell(Struct, frozen=True):
    """A space or a square, which reaches from `back` to `front` along its lane.

    `number` is what people call it, unless it is blocked. `leads_to` is the spot that it sends a
    car to, which a picture links it with.
    """

    spot: int
    number: str
    lane: int
    back: int
    front: int
    face: Face
    leads_to: int | None = None


class Piece(Struct, frozen=True):
    """Something on the table beside the board."""

    kind: Literal["die", "spent", "tile", "card", "badge"]
    mark: str
    paint: str
    name: str


class BoardView(ABC):
    """How one set-up is shown. Each game that has a drawing provides a subclass."""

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
        """Whether the event harms its seat, as being sent back does."""

    def planned_route(self, car: Any, move: Any) -> list[int]:
        """The spots that a legal move would take a car over, if the move itself says."""
        return []

    def status(self, car: Any) -> str:
        return "forfeited" if car.out else self.where(car)


def view_of(setup: Setup) -> BoardView:
    """How the set-up is drawn. Raises BadInput if its game has no drawing."""
    view = setup.view()
    if view is None:
        raise BadInput(f"{setup.game} has no drawing, so it can only be told in words")
    return view
