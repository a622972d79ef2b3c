"""How a game is shown to people: its board and pieces, its menu of moves, and its board's use.

The terms fit any game of cars on a track. A location is wherever a car can stand: a cell, the start
or the finish.
"""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Sequence
from typing import Any, Literal

from markupsafe import Markup
from msgspec import Struct

from raceway_cli.engine.decision import Decision
from raceway_cli.engine.events import Event

SHORT_LIST = 6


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

    `number` is what people call it, unless it is blocked. `leads_to` is the location that it sends
    a car to, which a picture links it with.
    """

    location: int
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
    """The location before the first cells, if cars do not start on a cell."""
    finish: int

    @abstractmethod
    def legend(self) -> list[tuple[Face, str]]:
        """Each kind of cell, and what it means."""

    def card_legend(self) -> list[tuple[Face, str]]:
        """Each kind of card, and what the rules let it do."""
        return []

    def whole_legend(self) -> list[tuple[Face, str]]:
        return self.legend() + self.card_legend()

    @abstractmethod
    def reminder(self) -> str:
        """The rules in a few sentences, for those who play on paper."""

    @abstractmethod
    def car_paint(self, seat: int) -> str: ...

    @abstractmethod
    def location(self, car: Any) -> int: ...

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
        """The locations that the event takes its seat's car over, from where it stood."""

    @abstractmethod
    def is_setback(self, event: Event) -> bool:
        """Whether the event harms its seat, as being sent back does."""

    def takes_link(self, event: Event) -> bool:
        """Whether the event sends a car straight from a cell to the one that it `leads_to`."""
        return False

    def planned_route(self, car: Any, move: Any) -> list[int]:
        """The locations that a legal move would take a car over, if the move itself says."""
        return []

    def status(self, car: Any) -> str:
        return "forfeited" if car.out else self.where(car)


class Menu:
    """Offers the first few moves, to be typed by number or as described. A game can do better."""

    def sensible(self, decision: Decision) -> list[int]:
        """The indices of the few legal moves that are offered unasked."""
        return list(range(min(len(decision.legal), SHORT_LIST)))

    def spellings(self, move: Any) -> list[str]:
        """The ways to type a move, the plainest first. Several moves may share one."""
        return []

    def remark(self, decision: Decision, move: Any) -> str:
        """What to add to a move's description."""
        return ""

    def narrowed(self, decision: Decision, fitting: list[int]) -> list[int]:
        """Of several moves that fit what was typed, those that could have been meant."""
        return fitting


class BoardUse:
    """An observer that counts over any number of games. Each game's subclass says what."""

    def __init__(self) -> None:
        self.stops: Counter[int] = Counter()
        """How often a car ended a move on each place."""
        self.visits: Counter[int] = Counter()
        """The same, and also the times that a car drove over it, where that counts."""
        self.cards: Counter[str] = Counter()
        self.happenings: Counter[str] = Counter()

    def places(self) -> dict[int, str]:
        """A label for each place that a car can stand on, by its number."""
        return {}

    def watch(self, event: Event, state: Any) -> None:
        """Count an event."""
