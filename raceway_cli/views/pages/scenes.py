"""What a replay shows of a position: the cars and dice of a drawing, or else the bare state."""

from typing import Any

import msgspec

from raceway_cli.engine.events import Event, Rolled
from raceway_cli.engine.position import Position
from raceway_cli.engine.view import BoardView, Piece
from raceway_cli.text import printable
from raceway_cli.views.drawing.palette import PAINTS


class Scene:
    """Shows any game, by its seats' scores and the state that its bots are sent."""

    opening = "The game begins."

    def paint(self, seat: int) -> str:
        paints = list(PAINTS.values())
        return paints[seat % len(paints)]

    def mover(self, position: Position, seat: int) -> int:
        """Whose turn it is, when something has happened to `seat`."""
        return seat

    def car(self, position: Position, seat: int) -> tuple[int | None, str, list[Piece]]:
        """A seat's location, which is None once it is out, its status and its hand."""
        if position.is_out(seat):
            return None, "forfeited", []
        return 0, f"score {position.setup.progress(position, seat)}", []

    def fields(self, position: Position) -> dict[str, str]:
        """The state as text, by the names of its fields."""
        state = msgspec.json.decode(msgspec.json.encode(position.state, order="deterministic"))
        fields = state if isinstance(state, dict) else {"state": state}
        return {printable(name): _lines(value) for name, value in fields.items()}

    def dice(self, position: Position, event: Event | None = None) -> list[Piece]:
        pips = map(str, event.pips) if isinstance(event, Rolled) else ()
        return [Piece("die", face, PAINTS["white"], face) for face in pips]

    def route(self, event: Event) -> list[int]:
        return []

    def takes_link(self, event: Event) -> bool:
        return False

    def planned_route(self, position: Position, move: int) -> list[int]:
        return []

    def is_setback(self, event: Event) -> bool:
        return False


class DrawnScene(Scene):
    """Shows a game that has a drawing, as cars on its track."""

    opening = "The cars line up."

    def __init__(self, view: BoardView) -> None:
        self._view = view

    def paint(self, seat: int) -> str:
        return self._view.car_paint(seat)

    def mover(self, position: Position, seat: int) -> int:
        return int(position.state.turn) if position.round else seat

    def car(self, position: Position, seat: int) -> tuple[int | None, str, list[Piece]]:
        view, car = self._view, position.state.cars[seat]
        return None if car.out else view.location(car), view.status(car), view.hand(car)

    def fields(self, position: Position) -> dict[str, str]:
        return {}

    def dice(self, position: Position, event: Event | None = None) -> list[Piece]:
        return self._view.dice(position.state, event)

    def route(self, event: Event) -> list[int]:
        return self._view.route(event)

    def takes_link(self, event: Event) -> bool:
        return self._view.takes_link(event)

    def planned_route(self, position: Position, move: int) -> list[int]:
        return self._view.planned_route(position.state.cars[position.seat], position.legal[move])

    def is_setback(self, event: Event) -> bool:
        return self._view.is_setback(event)


def scene_of(view: BoardView | None) -> Scene:
    return DrawnScene(view) if view else Scene()


def _lines(value: Any) -> str:
    """A value as JSON. A list of lists or of objects has a line for each."""
    is_nested = isinstance(value, list) and any(isinstance(item, list | dict) for item in value)
    rows = value if is_nested else [value]
    return "\n".join(
        printable(msgspec.json.format(msgspec.json.encode(row), indent=0).decode()) for row in rows
    )
