"""The track cut into bands that fit the terminal's width: staggered lanes, or rows of squares."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from math import ceil

from rich.cells import cell_len
from rich.text import Text

from raceway_cli.engine.view import BoardView, Cell
from raceway_cli.views.drawing.palette import ASPHALT
from raceway_cli.views.drawing.scale import to_scale
from raceway_cli.views.terminal.styled import (
    fitted,
    glowing,
    on,
    styled,
)

Parked = Mapping[int, Sequence[int]]
"""The seats of the cars on each location."""


def car_mark(view: BoardView, seat: int) -> Text:
    """A seat's car. It is bright on black, so that it stands out on a space of its own color."""
    return styled(f"@{seat}", glowing(view.car_paint(seat)))


class Bands(ABC):
    """A layout of the track as `count` bands, each `height` lines high."""

    count: int
    height: int
    of_location: dict[int, int]
    """The band that shows each location."""

    def __init__(self, view: BoardView) -> None:
        self._view = view

    @abstractmethod
    def draw(self, band: int, parked: Parked) -> list[Text]: ...

    def _box(self, text: str, seats: Sequence[int], room: int, paint: str) -> Text:
        """A cell of `room` columns: the text, then the cars, or as many as fit and a plus."""
        cars = [car_mark(self._view, seat) for seat in seats]
        if cars and cell_len(text) + _width_of(cars) > room:
            text = "|"
        more = ""
        while cars and 1 + _width_of(cars) + len(more) > room:
            cars, more = cars[:-1], "+"
        if not cars:
            return styled(fitted(text + more, room), on(paint))
        rest = fitted(more, room - cell_len(text) - _width_of(cars))
        return Text.assemble(styled(text, on(paint)), *cars, styled(rest, on(paint)))


class Lanes(Bands):
    """A line for each lane. A band's ends are ragged, so that no space's name is cut in two."""

    _END = 7

    def __init__(self, view: BoardView, width: int) -> None:
        super().__init__(view)
        self._overhang = max(map(_room, view.cells))
        self._stride = stride = width - self._overhang
        needed = max(to_scale(view.cells, _room).values()) + 2 * self._END
        # The last band is filled, if that takes only a little stretching.
        least = min(ceil(needed / stride) * stride, needed * 3 // 2) - 2 * self._END
        at = {edge: self._END + x for edge, x in to_scale(view.cells, _room, least).items()}
        self._finish = max(at.values())
        self.count, self.height = self._finish // stride + 1, view.lanes
        self.of_location = {0: 0, view.finish: self.count - 1}
        self._cells: list[list[tuple[Cell, int, int]]] = [[] for _ in range(self.count)]
        for cell in view.cells:
            left, right = at[cell.back], at[cell.front]
            first = self.of_location[cell.location] = left // stride
            for band in range(first, max(first, (right - self._overhang - 1) // stride) + 1):
                self._cells[band].append((cell, left - band * stride, right - band * stride))

    def draw(self, band: int, parked: Parked) -> list[Text]:
        view = self._view
        lines = [Text() for _ in range(view.lanes)]
        if band == 0:
            self._add_end(lines, "", "START", parked.get(0, ()), 0)
        for cell, left, right in self._cells[band]:
            begins = self.of_location[cell.location] == band
            left = left if begins else self._overhang
            room = min(right, self._stride + self._overhang) - left
            seats = parked.get(cell.location, ()) if begins else ()
            if cell.face.blocked:
                text = ("|" if begins else "").ljust(room, "#")
            elif begins:
                text = f"|{cell.face.mark}{'' if seats else cell.number}"
            else:
                text = ""
            _put(lines[cell.lane], left, self._box(text, seats, room, cell.face.paint))
        if band == self.count - 1:
            left = self._finish - band * self._stride
            self._add_end(lines, "|", "FINISH", parked.get(view.finish, ()), left)
        return lines

    def _add_end(
        self, lines: list[Text], edge: str, word: str, seats: Sequence[int], left: int
    ) -> None:
        """Add the start or the finish, which spans all lanes."""
        room = min(self._END, self._stride + self._overhang - left)
        for lane, line in enumerate(lines):
            here = seats[lane :: len(lines)]
            text = edge + word if lane == len(lines) // 2 and not here else edge
            _put(line, left, self._box(text, here, room, ASPHALT))


class Squares(Bands):
    """Two lines for each row of squares: numbers and cars, then what the squares do."""

    height = 2

    def __init__(self, view: BoardView, width: int) -> None:
        super().__init__(view)
        longest = max(cell_len(_caption(cell)) for cell in view.cells)
        fit = max(width // (1 + min(max(longest, 6), 12)), 1)
        # Rows of ten or five make a square's number easy to find.
        self._across = 10 if width >= 70 and longest < 9 else 5 if 5 <= fit < 10 else min(fit, 10)
        self._room = min(width // self._across, 14)
        self.count = ceil(len(view.cells) / self._across)
        self.of_location = {cell.location: cell.location // self._across for cell in view.cells}
        self.of_location[view.finish] = self.count - 1

    def draw(self, band: int, parked: Parked) -> list[Text]:
        above, below = Text(), Text()
        for cell in self._view.cells[band * self._across : (band + 1) * self._across]:
            paint = cell.face.paint
            above += self._box(f"|{cell.number}", parked.get(cell.location, ()), self._room, paint)
            below += self._box(f"|{_caption(cell)}", (), self._room, paint)
        return [above, below]


def _room(cell: Cell) -> int:
    return 2 + max(len(cell.number), 2)


def _caption(cell: Cell) -> str:
    face = cell.face
    if face.icon:
        return face.caption
    return face.mark or face.caption or ("START" if cell.location == 0 else "")


def _put(line: Text, left: int, box: Text) -> None:
    line.pad_right(max(left - line.cell_len, 0))
    line.append(box)


def _width_of(pieces: list[Text]) -> int:
    return sum(piece.cell_len for piece in pieces)
