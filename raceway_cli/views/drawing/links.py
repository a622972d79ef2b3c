"""The link from a cell to the one that it sends a car to: a ladder forward, a chute back."""

from itertools import product
from typing import NamedTuple

from raceway_cli.views.drawing.circuit import Circuit, coordinates
from raceway_cli.views.drawing.markup import Markup, tag
from raceway_cli.views.drawing.palette import PAPER

_LADDER, _CHUTE, _CHUTE_BED = "#1d6b38", "#b3201c", "#f7b3a8"
_HEAD = 24
_LEAST_BOW, _MOST_BOW = 40, 130


class Link(NamedTuple):
    shaft: Markup
    head: Markup


def link(circuit: Circuit, start: float, end: float, *, forward: bool) -> Link:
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
    return Link(shaft, tag("path", d=head, fill=paint, stroke=PAPER, stroke_width=1.5))
