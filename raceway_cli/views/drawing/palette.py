"""Paints and letters for the names that a rules file chooses."""

from collections.abc import Iterable, Sequence
from itertools import chain, cycle
from string import ascii_uppercase

from raceway_cli.text import fold

INK = "#1b1f27"
PAPER = "#ffffff"
ASPHALT = "#363b45"

PAINTS = {
    "red": "#d92e2e",
    "blue": "#256fd6",
    "green": "#3db25b",
    "yellow": "#f9cf2f",
    "purple": "#8a4cc7",
    "orange": "#f58a24",
    "cyan": "#3cc8de",
    "pink": "#f591bd",
    "brown": "#8a5a35",
    "lime": "#b2dd3c",
    "navy": "#233b82",
    "teal": "#11807c",
    "magenta": "#c92b9b",
    "olive": "#75791f",
    "maroon": "#7f1f2e",
    "gray": "#9aa1ab",
    "white": "#f7f6f1",
    "black": "#15171c",
    "gold": "#d9a821",
    "silver": "#c6cbd2",
    "violet": "#ad85ec",
    "indigo": "#4b3bb0",
    "turquoise": "#45dcc0",
    "beige": "#e5d5b0",
}


def paints(names: Sequence[str]) -> dict[str, str]:
    """A paint for each name: its own if it names a color, or else one that no other has."""
    own = {name: PAINTS.get(fold(name)) for name in names}
    spare = cycle(paint for paint in PAINTS.values() if paint not in own.values())
    return {name: paint or next(spare) for name, paint in own.items()}


def letters(names: Iterable[str]) -> dict[str, str]:
    """A different letter for each of up to 26 names: its initial, unless that is taken."""
    spelt = {name: [c for c in name.upper() if c in ascii_uppercase] for name in names}
    owners: dict[str, str] = {}
    for name, own in spelt.items():
        if own:
            owners.setdefault(own[0], name)
    for name, own in spelt.items():
        if name not in owners.values():
            owners[next(c for c in chain(own, ascii_uppercase) if c not in owners)] = name
    return {name: letter for letter, name in owners.items()}


def channels(paint: str) -> bytes:
    """Red, green and blue."""
    return bytes.fromhex(paint[1:])


def ink_on(paint: str) -> str:
    """Dark or white, whichever can be read on `paint`."""
    red, green, blue = channels(paint)
    return INK if 0.299 * red + 0.587 * green + 0.114 * blue > 128 else PAPER
