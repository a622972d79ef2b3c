"""A board's cells laid on a circuit, and painted."""

from collections.abc import Iterator
from functools import cached_property
from itertools import product
from random import Random
from typing import NamedTuple

from markupsafe import Markup

from raceway_cli.engine.view import BoardView, Cell
from raceway_cli.views.drawing.circuit import Circuit, coordinates
from raceway_cli.views.drawing.palette import ASPHALT, INK, PAINTS, PAPER, ink_on
from raceway_cli.views.drawing.scale import to_scale
from raceway_cli.views.drawing.svg import FONT, emblem, join, label, number, shortened, tag

_VERGE = 44
_FLAG = 26
_PADDOCK = 112
_CAPTION = 66
_GRASS, _SAND, _TREES = "#cfe6b8", "#efe6c8", ("#8dbf7b", "#79b06e", "#a2cb88")
_LADDER, _CHUTE, _CHUTE_BED = "#1d6b38", "#b3201c", "#f7b3a8"
_HEAD = 24
_LEAST_BOW, _MOST_BOW = 40, 130


class Location(NamedTuple):
    """The middle of the room that cars have on a location, and its size."""

    distance: float
    offset: float
    length: float
    width: float


class TrackDrawing:
    """A board as a circuit in SVG. The race runs anticlockwise from the home straight."""

    def __init__(self, view: BoardView) -> None:
        self._view = view
        self._captioned = any(cell.face.caption for cell in view.cells)
        self._lane = 88 if view.lanes == 1 else 54
        # The inside of a bend is shorter than its middle, and more so on a wide track.
        room = 78 if view.lanes == 1 else 40 + 8 * view.lanes
        edges = to_scale(view.cells, lambda cell: room)
        gap = _FLAG + (0 if view.start is None else 2 * _PADDOCK)
        length = max(edges.values())
        self.circuit = circuit = Circuit(length + gap, self._lane * view.lanes)

        self._flag = (circuit.stretches[0].length - gap) / 2
        stretch = (circuit.length - gap) / length
        self._at = {edge: self._flag + gap + at * stretch for edge, at in edges.items()}
        self.corner = circuit.corner - complex(_VERGE, _VERGE)
        self.size = circuit.size + 2 * complex(_VERGE, _VERGE)
        box = (self.corner.real, self.corner.imag, self.size.real, self.size.imag)
        self.box = dict(zip(("x", "y", "width", "height"), map(number, box), strict=True))
        self.view_box = " ".join(self.box.values())
        self.middle_line = circuit.line(0, circuit.length) + "Z"

    def locations(self) -> dict[int, Location]:
        """Where each location is on the circuit."""
        view, width = self._view, self.circuit.width
        locations = {cell.location: self._location(cell) for cell in view.cells}
        if view.start is None:
            return locations | {view.finish: Location(self._flag + _FLAG / 2, 0, _FLAG, width)}
        finish = Location(self._flag + _FLAG + _PADDOCK / 2, 0, _PADDOCK, width)
        start = finish._replace(distance=finish.distance + _PADDOCK)
        return locations | {view.start: start, view.finish: finish}

    def _location(self, cell: Cell) -> Location:
        back, front = self._at[cell.back], self._at[cell.front]
        offset = (cell.lane + 0.5) * self._lane - self.circuit.width / 2
        return Location((back + front) / 2, offset, front - back, self._lane)

    @cached_property
    def links(self) -> dict[int, "_Link"]:
        """The ladder or chute from each location that has one."""
        at = {key: location.distance for key, location in self.locations().items()}
        ends = [(cell.location, cell.leads_to) for cell in self._view.cells]
        return {
            start: _link(self.circuit, at[start], at[end], forward=end > start)
            for start, end in ends
            if end is not None
        }

    def svg(self, **attributes: str | float) -> Markup:
        """The drawing, as an `svg` element."""
        cells = tag("g", *map(self._cell, self._view.cells), stroke=ASPHALT, stroke_width=3)
        return tag(
            "svg",
            tag("rect", **self.box, rx=18, fill=_GRASS),
            *self._trees(),
            *self._road(),
            cells,
            *self._finish_line(),
            *self._links(cells),
            *map(self._printing, self._view.cells),
            viewBox=self.view_box,
            font_family=FONT,
            text_anchor="middle",
            **attributes,
        )

    def _trees(self) -> Iterator[Markup]:
        circuit, scatter = self.circuit, Random(len(self._view.cells)).random
        road = [circuit.point(distance) for distance in range(0, int(circuit.length), 40)]
        for _ in range(150):
            radius = 9 + 11 * scatter()
            inside = self.size - complex(50, 50)
            at = self.corner + complex(25 + scatter() * inside.real, 25 + scatter() * inside.imag)
            if all(abs(at - point) > circuit.width / 2 + 32 + radius for point in road):
                x, y, fill = at.real, at.imag, _TREES[int(radius) % len(_TREES)]
                yield tag("circle", cx=x + 3, cy=y + 3, r=radius, fill="#3d6b3526")
                yield tag("circle", cx=x, cy=y, r=radius, fill=fill)

    def _road(self) -> Iterator[Markup]:
        circuit, width = self.circuit, self.circuit.width
        yield tag("path", d=self.middle_line, fill="none", stroke=_SAND, stroke_width=width + 48)
        edges = (-width / 2 - 9, width / 2 + 9)
        kerbs = "".join(circuit.line(*bend, edge) for bend in circuit.bends() for edge in edges)
        yield tag(
            "g",
            tag("path", d=kerbs, stroke=PAPER),
            tag("path", d=kerbs, stroke=PAINTS["red"], stroke_dasharray="14 14"),
            fill="none",
            stroke_width=9,
        )
        yield tag("path", d=self.middle_line, fill="none", stroke=ASPHALT, stroke_width=width + 10)

    def _cell(self, cell: Cell) -> Markup:
        left = cell.lane * self._lane - self.circuit.width / 2
        shape = self.circuit.patch(
            self._at[cell.back], self._at[cell.front], left, left + self._lane
        )
        return tag("path", d=shape, fill=cell.face.paint)

    def _links(self, cells: Markup) -> Iterator[Markup]:
        """The links. The `cells` are painted again over them, so that numbers can be read."""
        if links := self.links.values():
            yield from (each.shaft for each in links)
            yield tag("g", cells, opacity=0.74)
            yield from (each.head for each in links)

    def _printing(self, cell: Cell) -> Markup:
        """A cell's number, emblem and caption."""
        face, ink = cell.face, ink_on(cell.face.paint)
        if face.blocked:
            parts = [emblem(face)]
        elif not face.mark and not face.icon:
            parts = [label(cell.number, min(30, 100 / len(cell.number)), "#4d535e", weight=600)]
        elif self._captioned:
            parts = [
                label(cell.number, 22, ink, -25),
                tag("g", emblem(face), transform="scale(.8)"),
            ]
        else:
            raised = tag("g", emblem(face), transform="translate(0 -9) scale(.88)")
            parts = [raised, label(cell.number, 16, ink, 12, 500)]
        size = max(12, min(18, 100 / max(len(face.caption), 1)))
        caption = label(shortened(face.caption, size, _CAPTION), size, ink, 23, 600)
        location = self._location(cell)
        return self._placed(location.distance, location.offset, *parts, caption)

    def _finish_line(self) -> Iterator[Markup]:
        circuit, flag, half = self.circuit, self._flag, self.circuit.width / 2
        rows = round(circuit.width / (_FLAG / 2))
        across, along = circuit.width / rows, _FLAG / 2
        checks = (
            circuit.patch(back, back + along, row * across - half, (row + 1) * across - half)
            for row in range(rows)
            for back in [flag + row % 2 * along]
        )
        yield tag("path", d=circuit.patch(flag, flag + _FLAG, -half, half), fill=PAPER)
        yield tag("path", d="".join(checks), fill=INK)

        arrow = tag("path", d="M-26-3h34v-6l18 9-18 9v-6h-34z", fill=ASPHALT)
        yield self._placed(self._at[0] + 34, half + 22, arrow)
        if self._view.start is None:
            yield self._placed(flag - 56, half + 22, label("START / FINISH", 15, ASPHALT))
            return
        between = flag + _FLAG + _PADDOCK
        yield tag("path", d=circuit.patch(between - 2, between + 2, -half, half), fill=PAPER)
        for word, side in (("FINISH", -1), ("START", 1)):
            yield self._placed(between + side * _PADDOCK / 2, 0, label(word, 21, "#c9ced6"))

    def _placed(self, distance: float, offset: float, *parts: Markup) -> Markup:
        at = self.circuit.point(distance, offset)
        return tag("g", join(*parts), transform=f"translate({number(at.real)} {number(at.imag)})")


class _Link(NamedTuple):
    curve: str
    """Its middle line, as the data of a path."""
    shaft: Markup
    head: Markup


def _link(circuit: Circuit, start: float, end: float, *, forward: bool) -> _Link:
    """An arrow between two distances on the circuit, from the edge of the road to its edge."""
    half = circuit.width / 2

    def gap(sides: tuple[int, ...]) -> int:
        beside = half + _LEAST_BOW
        here, there = circuit.point(start, sides[0] * beside), circuit.point(end, sides[1] * beside)
        return round(abs(here - there))

    # It leaves and arrives at right angles, on the sides of the road that face each other.
    sides = min(product((-1, 1), repeat=2), key=gap)
    leaving, arriving = sides
    bow = half + min(max(gap(sides) / 4, _LEAST_BOW), _MOST_BOW)
    tip, neck = (circuit.point(end, arriving * (half - 12 + out)) for out in (0, _HEAD))
    controls = circuit.point(start, leaving * bow), circuit.point(end, arriving * bow)
    curve = f"M{coordinates(circuit.point(start, leaving * (half - 4)))}C" + " ".join(
        map(coordinates, (*controls, neck))
    )
    wing = (neck - tip) * 0.65j
    head = "M" + "L".join(map(coordinates, (tip, neck + wing, neck - wing))) + "Z"

    paint = _LADDER if forward else _CHUTE
    inside = {"stroke": PAPER, "stroke_dasharray": "8 3"} if forward else {"stroke": _CHUTE_BED}
    shaft = tag(
        "g",
        tag("path", d=curve, stroke=paint, stroke_width=12),
        tag("path", d=curve, stroke_width=6, **inside),
        fill="none",
        class_="link",
    )
    return _Link(curve, shaft, tag("path", d=head, fill=paint, stroke=PAPER, stroke_width=1.5))
