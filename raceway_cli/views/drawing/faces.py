"""What is printed on a cell, in SVG, centered on the origin."""

from unicodedata import east_asian_width

from raceway_cli.views.drawing.board_view import Face
from raceway_cli.views.drawing.markup import Markup, tag
from raceway_cli.views.drawing.palette import ink_on

FONT = "system-ui, 'Segoe UI', Helvetica, Arial, sans-serif"


def text_width(text: str, size: float) -> float:
    """A generous guess at the width of text, since the reader's font is unknown."""
    return size * sum(
        1 if east_asian_width(c) in "WF" else 0.7 if c.isupper() else 0.57 for c in text
    )


def shortened(text: str, size: float, room: float) -> str:
    """The text, cut with an ellipsis if it is wider than `room`."""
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
    """A face's icon, or else its mark, about 32 high."""
    size = min(24, 72 / max(len(face.mark), 1))
    return face.icon or label(face.mark, size, ink_on(face.paint))


def swatch(face: Face) -> Markup:
    """A face as a legend shows it, 48 wide and 40 high."""
    plate = tag("rect", x=-24, y=-20, width=48, height=40, rx=7, fill=face.paint, stroke="#0003")
    return tag("g", plate, tag("g", emblem(face), transform="scale(.85)"), text_anchor="middle")
