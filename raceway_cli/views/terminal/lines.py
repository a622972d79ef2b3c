"""Lines of painted text, measured in columns. Nobody's text reaches the terminal unchecked."""

import os
import unicodedata
from bisect import bisect
from collections.abc import Iterable
from functools import cache
from typing import NamedTuple, TextIO

from raceway_cli.files.words import printable
from raceway_cli.views.drawing.palette import channels, ink_on

BOLD, DIM = "1", "2"
PLAIN_WIDTH = 80
# Where each level of the color cube begins. The first is wide, or red would come out orange.
_CUBE = (64, 115, 155, 195, 235)


class Span(NamedTuple):
    text: str
    style: str


Line = list[Span]


def span(text: str, style: str = "") -> Span:
    return Span(printable(text), style)


def on(paint: str) -> str:
    """The style of text on that paint."""
    return f"38;5;{_code(ink_on(paint))};48;5;{_code(paint)}"


def glowing(paint: str) -> str:
    """The style of text in that paint at its brightest, on black."""
    levels = channels(paint)
    bright = bytes(255 * level // max(levels) for level in levels)
    return f"{BOLD};38;5;{_code('#' + bright.hex())};48;5;16"


@cache
def _code(paint: str) -> int:
    """The nearest of the 256 colors, which more terminals have than have true color."""
    levels = channels(paint)
    if max(levels) - min(levels) < 20:
        return 232 + sum(levels) // 33
    red, green, blue = (bisect(_CUBE, level) for level in levels)
    return 16 + 36 * red + 6 * green + blue


def columns(text: str) -> int:
    if text.isascii():
        return len(text)
    visible = (c for c in text if unicodedata.category(c) not in ("Mn", "Me"))
    return sum(2 if unicodedata.east_asian_width(c) in "WF" else 1 for c in visible)


def width_of(line: Line) -> int:
    return sum(columns(text) for text, _ in line)


def _head(text: str, room: int) -> str:
    text = text[: 4 * max(room, 0)]
    while columns(text) > max(room, 0):
        text = text[:-1]
    return text


def fitted(text: str, room: int) -> str:
    """Exactly `room` columns: padded, or cut short with a mark."""
    if columns(text) > room > 0:
        text = _head(text, room - 1) + "~"
    return _head(text, room) + " " * (room - columns(text))


def clipped(line: Line, room: int) -> Line:
    kept = []
    for text, style in line:
        kept.append(Span(_head(text, room), style))
        room -= columns(text)
    return kept


def flowed(items: Iterable[Line], width: int, gap: str = " ", indent: int = 0) -> list[Line]:
    """As many items on each line as fit, with lines after the first indented."""
    lines: list[Line] = []
    for item in items:
        if lines and width_of(lines[-1]) + len(gap) + width_of(item) <= width:
            lines[-1] += [span(gap), *item]
        else:
            lines.append([span(" " * indent * bool(lines)), *item])
    return lines


def words(text: str, style: str = "") -> list[Line]:
    return [[span(word, style)] for word in text.split(" ")]


def wrapped(text: str, width: int, style: str = "") -> list[Line]:
    return flowed(words(text, style), width, indent=2)


def rendered(lines: Iterable[Line], width: int, color: bool) -> list[str]:
    """Each span resets its own style, so output that is cut short leaves none behind."""
    return [
        "".join(
            f"\x1b[{style}m{text}\x1b[0m" if color and style and text else text
            for text, style in clipped(line, width)
        ).rstrip()
        for line in lines
    ]


def screen(out: TextIO) -> os.terminal_size | None:
    """The room on `out`, if it is a terminal that can move its cursor."""
    if not out.isatty() or os.environ.get("TERM") == "dumb":
        return None
    try:
        width, height = os.get_terminal_size(out.fileno())
    except OSError:
        width = height = 0
    return os.terminal_size((width or PLAIN_WIDTH, height or 24))
