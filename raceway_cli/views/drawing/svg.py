"""A builder for SVG in which text stays text, and what is printed on a cell, around the origin.

Only `Markup` is taken as markup.
"""

from unicodedata import east_asian_width

from markupsafe import Markup, escape

from raceway_cli.engine.view import Face
from raceway_cli.text import printable
from raceway_cli.views.drawing.palette import ink_on

SVG_NAMESPACE = "http://www.w3.org/2000/svg"
FONT = "system-ui, 'Segoe UI', Helvetica, Arial, sans-serif"


def join(*parts: str) -> Markup:
    """The parts one after another, with those that are plain text escaped."""
    return Markup().join(part if isinstance(part, Markup) else printable(part) for part in parts)


def tag(name: str, /, *children: str, **attributes: str | float | None) -> Markup:
    """An element. In an attribute's name `_` is `-`, or is dropped at the end, as in `class_`."""
    written = "".join(
        f' {key.rstrip("_").replace("_", "-")}="{_value(value)}"'
        for key, value in attributes.items()
        if value is not None
    )
    return Markup(f"<{name}{written}>{join(*children)}</{name}>")


def number(value: float) -> str:
    """A coordinate, with no more digits than can be seen."""
    return f"{value:.2f}".rstrip("0").rstrip(".")


def _value(value: str | float) -> str:
    return escape(printable(value)) if isinstance(value, str) else number(value)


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
