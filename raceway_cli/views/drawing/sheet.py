"""A board as a sheet to print and play on: its name, the circuit, a legend and the rules."""

from collections.abc import Iterator

from markupsafe import Markup

from raceway_cli.engine.setup import Setup, view_of
from raceway_cli.engine.view import Face
from raceway_cli.views.drawing.palette import INK, PAPER
from raceway_cli.views.drawing.svg import (
    FONT,
    SVG_NAMESPACE,
    number,
    shortened,
    swatch,
    tag,
    text_width,
)
from raceway_cli.views.drawing.track import TrackDrawing

_WIDTH, _MARGIN, _HEADING = 1200, 30, 84
_INNER = _WIDTH - 2 * _MARGIN
_TEXT, _LINE = 15, 20
_SWATCH, _GUTTER = 50, 14
_GRAY = "#565d69"
_A4_PRINTABLE_MM = (198, 285)
# A browser fits the sheet to its window, or to whatever paper it is given.
_PRINT_STYLE = "@page {{ size: A4 {}; margin: 6mm }} :root {{ width: 100vw; height: 100vh }}"


def board_svg(setup: Setup, with_rules: bool = True) -> str:
    """The whole SVG file, which fills one sheet of A4."""
    view = view_of(setup)
    track = TrackDrawing(view)
    height = _INNER * track.size.imag / track.size.real
    name = tag("tspan", shortened(view.board, 34, 0.7 * _INNER), font_size=34, font_weight=800)
    game = tag("tspan", view.title, dx=14, font_size=20, fill=_GRAY)
    parts = [
        tag("text", name, game, x=_MARGIN, y=60),
        track.svg(x=_MARGIN, y=_HEADING, width=_INNER, height=height),
    ]
    y = _HEADING + height + 18
    for row_height, row in _legend(view.whole_legend() if with_rules else view.legend()):
        parts.append(tag("g", *row, transform=f"translate({_MARGIN} {number(y)})"))
        y += row_height
    reminder = _wrapped(view.reminder(), _INNER) if with_rules else []
    parts.append(tag("g", *_lines(reminder, _MARGIN, y + _LINE), fill=_GRAY))
    y += _LINE * len(reminder) + _MARGIN

    upright = y > _WIDTH
    across, down = _A4_PRINTABLE_MM if upright else _A4_PRINTABLE_MM[::-1]
    sheet = tag(
        "svg",
        tag("title", f"{view.board}: a board for {view.title}"),
        tag("style", _PRINT_STYLE.format("portrait" if upright else "landscape")),
        tag("rect", width=_WIDTH, height=y, fill=PAPER),
        *parts,
        xmlns=SVG_NAMESPACE,
        viewBox=f"0 0 {_WIDTH} {number(y)}",
        width=f"{across}mm",
        height=f"{down}mm",
        font_family=FONT,
        font_size=_TEXT,
        fill=INK,
    )
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{sheet}\n'


def _legend(entries: list[tuple[Face, str]]) -> Iterator[tuple[float, list[Markup]]]:
    """Rows of entries, each with its height. Short meanings get more columns."""
    widest = max((text_width(meaning, _TEXT) for _, meaning in entries), default=0)
    columns = max(int(_INNER / (_SWATCH + widest - _GUTTER)), 3)
    pitch = _INNER / columns
    for first in range(0, len(entries), columns):
        row, most_lines = [], 2
        for column, (face, meaning) in enumerate(entries[first : first + columns]):
            lines = _wrapped(meaning, pitch - _SWATCH) if columns == 3 else [meaning]
            x, most_lines = column * pitch, max(most_lines, len(lines))
            row.append(
                tag("g", swatch(face), transform=f"translate({number(x + 20)} 18) scale(.82)")
            )
            row += _lines(lines, x + _SWATCH, 23 if len(lines) == 1 else 14)
        yield most_lines * _LINE + 6, row


def _lines(lines: list[str], x: float, y: float) -> list[Markup]:
    return [tag("text", line, x=x, y=y + row * _LINE) for row, line in enumerate(lines)]


def _wrapped(text: str, room: float) -> list[str]:
    lines: list[str] = []
    for word in text.split():
        if lines and text_width(f"{lines[-1]} {word}", _TEXT) <= room:
            lines[-1] += f" {word}"
        else:
            lines.append(shortened(word, _TEXT, room))
    return lines
