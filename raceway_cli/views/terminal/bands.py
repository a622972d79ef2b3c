"""The track cut into bands that fit the terminal's width: staggered lanes, or rows of squares."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from math import ceil

from raceway_cli.views.drawing.look import Cell, Look
from raceway_cli.views.drawing.palette import ASPHALT
from raceway_cli.views.drawing.scale import to_scale
from raceway_cli.views.terminal.lines import (
    Line,
    Span,
    columns,
    fitted,
    glowing,
    on,
    span,
    width_of,
)

Parked = Mapping[int, Sequence[int]]
"""The seats of the cars on each spot."""


def car_mark(look: Look, seat: int) -> Span:
    """A car is bright on black, so that it stands out on a space of its own color."""
    return span(f"@{seat}", glowing(look.car_paint(seat)))


class Bands(ABC):
    count: int
    height: int
    of_spot: dict[int, int]
    """The band that shows each spot."""

    def __init__(self, look: Look) -> None:
        self._look = look

    @abstractmethod
    def draw(self, band: int, parked: Parked) -> list[Line]: ...

    def _box(self, text: str, seats: Sequence[int], room: int, paint: str) -> Line:
        """`room` columns: the text, then the cars, or as many of them as fit and a plus."""
        cars = [car_mark(self._look, seat) for seat in seats]
        if cars and columns(text) + width_of(cars) > room:
            text = "|"
        more = ""
        while cars and 1 + width_of(cars) + len(more) > room:
            cars, more = cars[:-1], "+"
        if not cars:
            return [Span(fitted(text + more, room), on(paint))]
        rest = fitted(more, room - columns(text) - width_of(cars))
        return [Span(text, on(paint)), *cars, Span(rest, on(paint))]


class Lanes(Bands):
    """A line for each lane. A band's ends are ragged, so that no space's name is cut in two."""

    _END = 7

    def __init__(self, look: Look, width: int) -> None:
        super().__init__(look)
        self._overhang = max(map(_room, look.cells))
        self._stride = stride = width - self._overhang
        needed = max(to_scale(look.cells, _room).values()) + 2 * self._END
        # The last band is filled, if that takes only a little stretching.
        least = min(ceil(needed / stride) * stride, needed * 3 // 2) - 2 * self._END
        at = {edge: self._END + x for edge, x in to_scale(look.cells, _room, least).items()}
        self._finish = max(at.values())
        self.count, self.height = self._finish // stride + 1, look.lanes
        self.of_spot = {0: 0, look.finish: self.count - 1}
        self._cells: list[list[tuple[Cell, int, int]]] = [[] for _ in range(self.count)]
        for cell in look.cells:
            left, right = at[cell.back], at[cell.front]
            first = self.of_spot[cell.spot] = left // stride
            for band in range(first, max(first, (right - self._overhang - 1) // stride) + 1):
                self._cells[band].append((cell, left - band * stride, right - band * stride))

    def draw(self, band: int, parked: Parked) -> list[Line]:
        look = self._look
        lines: list[Line] = [[] for _ in range(look.lanes)]
        if band == 0:
            self._add_end(lines, "START", parked.get(0, ()), 0)
        for cell, left, right in self._cells[band]:
            begins = self.of_spot[cell.spot] == band
            left = left if begins else self._overhang
            room = min(right, self._stride + self._overhang) - left
            seats = parked.get(cell.spot, ()) if begins else ()
            if not cell.number:
                text = ("|" * begins).ljust(room, "#")
            elif begins:
                text = f"|{cell.face.mark}{'' if seats else cell.number}"
            else:
                text = ""
            _put(lines[cell.lane], left, self._box(text, seats, room, cell.face.paint))
        if band == self.count - 1:
            left = self._finish - band * self._stride
            self._add_end(lines, "|FINISH", parked.get(look.finish, ()), left)
        return lines

    def _add_end(self, lines: list[Line], word: str, seats: Sequence[int], left: int) -> None:
        room = min(self._END, self._stride + self._overhang - left)
        for lane, line in enumerate(lines):
            here = seats[lane :: len(lines)]
            text = word if lane == len(lines) // 2 and not here else "|" * word.startswith("|")
            _put(line, left, self._box(text, here, room, ASPHALT))


class Squares(Bands):
    """Two lines for each row of squares: numbers and cars, then what the squares do."""

    height = 2

    def __init__(self, look: Look, width: int) -> None:
        super().__init__(look)
        longest = max(columns(_caption(cell)) for cell in look.cells)
        fit = max(width // (1 + min(max(longest, 6), 12)), 1)
        # Rows of ten or five make a square's number easy to find.
        self._across = 10 if width >= 70 and longest < 9 else 5 if 5 <= fit < 10 else min(fit, 10)
        self._room = min(width // self._across, 14)
        self.count = ceil(len(look.cells) / self._across)
        self.of_spot = {cell.spot: cell.spot // self._across for cell in look.cells}
        self.of_spot[look.finish] = self.count - 1

    def draw(self, band: int, parked: Parked) -> list[Line]:
        above: Line = []
        below: Line = []
        for cell in self._look.cells[band * self._across : (band + 1) * self._across]:
            paint = cell.face.paint
            above += self._box(f"|{cell.number}", parked.get(cell.spot, ()), self._room, paint)
            below += self._box(f"|{_caption(cell)}", (), self._room, paint)
        return [above, below]


def _room(cell: Cell) -> int:
    return 2 + max(len(cell.number), 2)


def _caption(cell: Cell) -> str:
    face = cell.face
    return face.caption if face.icon else face.mark or face.caption or "START" * (cell.spot == 0)


def _put(line: Line, left: int, box: Line) -> None:
    line += [span(" " * (left - width_of(line))), *box]
