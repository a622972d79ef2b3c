"""A closed circuit of any length, laid like a belt around pulleys.

Points are complex numbers, x + yj, with y growing downwards as in SVG. A place on the circuit is
a distance along its middle and an offset to the driver's right, which is the outside.
"""

import cmath
import math
from bisect import bisect_right
from collections.abc import Iterator
from itertools import accumulate, count, pairwise
from typing import NamedTuple, TypeVar

from raceway_cli.views.drawing.svg import number

LEFT, RIGHT = -1, 1
_KERB_RADIUS = 58
_GRASS = 64
_ASPECT = 1.6
# Bends of unequal reach make a circuit of what would be a comb.
_REACH = (1.0, 0.62, 0.95, 0.8, 1.0, 0.72)

Pulley = tuple[complex, int]
T = TypeVar("T")


class Stretch(NamedTuple):
    """A straight, or a bend to the `side`."""

    origin: complex
    heading: complex
    length: float
    side: int = 0


class Circuit:
    """A track `width` wide and at least `length` long. Distance 0 begins the home straight."""

    def __init__(self, length: float, width: float) -> None:
        self.width = width
        self._radius = radius = width / 2 + _KERB_RADIUS
        for bends in count(2):
            pulleys = self._fit(bends, length)
            xs, ys = [c.real for c, _ in pulleys], [c.imag for c, s in pulleys if s == LEFT]
            rim = complex(1, 1) * (radius + width / 2)
            self.corner = complex(min(xs), min(ys)) - rim
            self.size = complex(max(xs), max(ys)) + rim - self.corner
            if self.size.real / self.size.imag > _ASPECT * 0.8:
                break
        self.stretches = list(self._belt(pulleys))
        *self._starts, self.length = accumulate((s.length for s in self.stretches), initial=0.0)

    def _fit(self, bends: int, length: float) -> list[Pulley]:
        """Pulleys for that many far bends, as deep as it takes to use up the length."""
        shallow, deep = 1.7 * self._radius, length
        while deep - shallow > 0.5:
            depth = (shallow + deep) / 2
            if sum(s.length for s in self._belt(self._pulleys(bends, depth))) < length:
                shallow = depth
            else:
                deep = depth
        return self._pulleys(bends, max(shallow, deep))

    def _pulleys(self, bends: int, depth: float) -> list[Pulley]:
        radius = self._radius
        pitch = radius * (5.2 if bends == 2 else 4.4)
        right = pitch * (bends - 1)
        pulleys = [(complex(0.35 * radius), LEFT), (complex(right - 0.2 * radius), LEFT)]
        for bend in range(bends):
            x = right - bend * pitch
            pulleys.append((complex(x, -depth * _REACH[bend % len(_REACH)]), LEFT))
            pulleys.append((complex(x - pitch / 2, -self.width - _GRASS), RIGHT))
        return pulleys[:-1]

    def _belt(self, pulleys: list[Pulley]) -> Iterator[Stretch]:
        radius = self._radius
        straights = []
        for (here, side), (there, next_side) in zip(pulleys, _shifted(pulleys), strict=True):
            span, angle = cmath.polar(there - here)
            slant = math.asin((side - next_side) * radius / span)
            heading = cmath.rect(1, angle + slant)
            origin = here - 1j * side * radius * heading
            straights.append(Stretch(origin, heading, span * math.cos(slant)))
        for straight, following, (_, side) in zip(
            straights, _shifted(straights), _shifted(pulleys), strict=True
        ):
            yield straight
            turn = side * cmath.phase(following.heading / straight.heading) % math.tau
            end = straight.origin + straight.heading * straight.length
            yield Stretch(end, straight.heading, turn * radius, side)

    def bends(self) -> Iterator[tuple[float, float]]:
        """The distances at which each bend begins and ends."""
        for start, stretch in zip(self._starts, self.stretches, strict=True):
            if stretch.side:
                yield start, start + stretch.length

    def point(self, distance: float, offset: float = 0) -> complex:
        start, stretch = self._stretch_at(distance)
        along = distance % self.length - start
        if not stretch.side:
            return stretch.origin + stretch.heading * complex(along, offset)
        inward = 1j * stretch.side * self._radius * stretch.heading
        turned = cmath.rect(1, stretch.side * along / self._radius)
        return stretch.origin + inward + turned * (1j * offset * stretch.heading - inward)

    def _stretch_at(self, distance: float) -> tuple[float, Stretch]:
        index = bisect_right(self._starts, distance % self.length) - 1
        return self._starts[index], self.stretches[index]

    def line(self, start: float, end: float, offset: float = 0) -> str:
        """SVG path data along the track, in either direction, within its first two laps."""
        low, high = sorted((start, end))
        joints = (joint + lap for lap in (0, self.length) for joint in self._starts)
        stops = sorted([start, end, *(j for j in joints if low < j < high)], reverse=end < start)
        path = f"M{coordinates(self.point(start, offset))}"
        for before, stop in pairwise(stops):
            side = self._stretch_at((before + stop) / 2)[1].side
            if side:
                radius = number(self._radius - side * offset)
                large = abs(stop - before) > math.pi * self._radius
                path += f"A{radius} {radius} 0 {large:d} {side * (stop - before) > 0:d} "
            else:
                path += "L"
            path += coordinates(self.point(stop, offset))
        return path

    def patch(self, start: float, end: float, left: float, right: float) -> str:
        """SVG path data around a part of the track."""
        return f"{self.line(start, end, left)}L{self.line(end, start, right)[1:]}Z"


def _shifted(items: list[T]) -> list[T]:
    return items[1:] + items[:1]


def coordinates(point: complex) -> str:
    """A point as SVG path data."""
    return f"{number(point.real)} {number(point.imag)}"
