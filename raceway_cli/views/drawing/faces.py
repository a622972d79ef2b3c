"""What is printed on a cell, in SVG, centered on the origin."""

from unicodedata import east_asian_width

from raceway_cli.views.drawing.look import Face
from raceway_cli.views.drawing.markup import Markup, join, tag
from raceway_cli.views.drawing.palette import INK, PAPER, ink_on

FONT = "system-ui, 'Segoe UI', Helvetica, Arial, sans-serif"

_BOLT = "M4-16-10 3h8l-3 13L10-4H2z"
_MASK = "M-19-5q19-9 38 0q1 13-9 14q-6 0-10-5q-4 5-10 5q-10-1-9-14z"
_EYES = "M-14 0q5 7 10 0q-5-4-10 0zM4 0q5 7 10 0q-5-4-10 0z"
_OCTAGON = "M-6-14h12l8 8v12l-8 8h-12l-8-8v-12z"


def text_width(text: str, size: float) -> float:
    """A generous guess, since the reader's font is unknown."""
    return size * sum(
        1 if east_asian_width(c) in "WF" else 0.7 if c.isupper() else 0.57 for c in text
    )


def shortened(text: str, size: float, room: float) -> str:
    if text_width(text, size) <= room:
        return text
    while text and text_width(text + "…", size) > room:
        text = text[:-1]
    return text + "…"


def label(text: str, size: float, fill: str, y: float = 0, weight: int = 700) -> Markup:
    """Text centered on (0, y)."""
    if not text:
        return Markup()
    baseline = y + 0.35 * size
    return tag("text", text, y=baseline, font_size=size, font_weight=weight, fill=fill)


def emblem(face: Face) -> Markup:
    """A face's icon and mark, about 32 high."""
    ink = ink_on(face.paint)
    match face.icon:
        case "tire":
            return join(
                tag("circle", r=16, fill="#101216"),
                tag(
                    "circle",
                    r=14.5,
                    fill="none",
                    stroke="#9aa1ab",
                    stroke_width=3,
                    stroke_dasharray="3 2.7",
                ),
                tag("circle", r=6, fill="#aab0ba"),
                tag("circle", r=2, fill="#101216"),
            )
        case "card":
            card = tag(
                "rect",
                x=-11,
                y=-14,
                width=22,
                height=28,
                rx=4,
                fill=PAPER,
                stroke=INK,
                stroke_width=1.5,
            )
            return tag("g", card, label(face.mark, 17, INK), transform="rotate(-7)")
        case "bandit":
            return tag("path", d=_MASK + _EYES, fill=ink, fill_rule="evenodd")
        case "bolt":
            return tag("path", d=_BOLT, fill=ink)
        case "stop":
            size = 17 if len(face.mark) < 3 else 12
            return join(tag("path", d=_OCTAGON, fill=ink), label(face.mark, size, face.paint))
    return label(face.mark, min(24, 72 / max(len(face.mark), 1)), ink)


def swatch(face: Face) -> Markup:
    """A face as a legend shows it, 48 wide and 40 high."""
    plate = tag("rect", x=-24, y=-20, width=48, height=40, rx=7, fill=face.paint, stroke="#0003")
    return tag("g", plate, tag("g", emblem(face), transform="scale(.85)"), text_anchor="middle")
