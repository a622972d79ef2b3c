"""Lines for a terminal, as rich's `Text`. Text from users and bots gets there only escaped."""

import os
from collections.abc import Iterable
from typing import TextIO

from rich.cells import cell_len, set_cell_size
from rich.console import Console
from rich.text import Text

from raceway_cli.text import printable
from raceway_cli.views.drawing.palette import channels, ink_on

PLAIN_WIDTH = 80
"""The width of output that goes to a pipe or a file."""


def styled(text: str, style: str = "") -> Text:
    """Text with its control characters spelt out, in one of rich's styles."""
    return Text.assemble((printable(text), style))


def on(paint: str) -> str:
    """The style of text on that paint."""
    return f"{ink_on(paint)} on {paint}"


def glowing(paint: str) -> str:
    """The style of text in that paint at its brightest, on black."""
    levels = channels(paint)
    bright = bytes(255 * level // max(levels) for level in levels)
    return f"bold #{bright.hex()} on #000000"


def fitted(text: str, room: int) -> str:
    """The text in exactly `room` columns: padded, or cut short with a mark."""
    if cell_len(text) > room > 0:
        return set_cell_size(text, room - 1) + "~"
    return set_cell_size(text, max(room, 0))


def flowed(items: Iterable[Text], width: int, gap: str = " ", indent: int = 0) -> list[Text]:
    """Lines that hold as many whole items as fit. Those after the first are indented."""
    lines: list[Text] = []
    for item in items:
        if not lines:
            lines.append(item)
        elif lines[-1].cell_len + len(gap) + item.cell_len <= width:
            lines[-1] = Text.assemble(lines[-1], gap, item)
        else:
            lines.append(Text.assemble(" " * indent, item))
    return lines


def words(text: str, style: str = "") -> list[Text]:
    return [styled(word, style) for word in text.split(" ")]


def wrapped(text: str, width: int, style: str = "") -> list[Text]:
    return flowed(words(text, style), width, indent=2)


def rendered(lines: Iterable[Text], width: int, color: bool) -> list[str]:
    """The lines as they are written, cut to `width`. Each one resets the styles that it sets."""
    # More terminals have 256 colors than true color. rich obeys a width only beside a height.
    console = Console(
        width=width, height=1, color_system="256" if color else None, legacy_windows=False
    )
    with console.capture() as capture:
        for line in lines:
            console.print(line, no_wrap=True, overflow="crop")
    return [line.rstrip() for line in capture.get().splitlines()]


def screen_size(out: TextIO) -> os.terminal_size | None:
    """The size of `out`, if it is a terminal that can move its cursor."""
    if not out.isatty() or os.environ.get("TERM") == "dumb":
        return None
    try:
        width, height = os.get_terminal_size(out.fileno())
    except OSError:
        width = height = 0
    return os.terminal_size((width or PLAIN_WIDTH, height or 24))
