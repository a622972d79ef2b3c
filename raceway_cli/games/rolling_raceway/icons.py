"""The pictures on Rolling Raceway's squares, in SVG."""

from markupsafe import Markup

from raceway_cli.views.drawing.palette import INK, PAPER
from raceway_cli.views.drawing.svg import join, label, tag

_MASK = "M-19-5q19-9 38 0q1 13-9 14q-6 0-10-5q-4 5-10 5q-10-1-9-14z"
_EYES = "M-14 0q5 7 10 0q-5-4-10 0zM4 0q5 7 10 0q-5-4-10 0z"
_OCTAGON = "M-6-14h12l8 8v12l-8 8h-12l-8-8v-12z"

BANDIT = tag("path", d=_MASK + _EYES, fill=PAPER, fill_rule="evenodd")
BOLT = tag("path", d="M4-16-10 3h8l-3 13L10-4H2z", fill=INK)
REPEAT = tag("path", d="M-13-10-1 0-13 10zM1-10 13 0 1 10z", fill=INK)


def card(letter: str) -> Markup:
    outline = tag(
        "rect", x=-11, y=-14, width=22, height=28, rx=4, fill=PAPER, stroke=INK, stroke_width=1.5
    )
    return tag("g", outline, label(letter, 17, INK), transform="rotate(-7)")


def stop_sign(turns: int) -> Markup:
    size = 17 if turns < 100 else 12
    return join(tag("path", d=_OCTAGON, fill=PAPER), label(str(turns), size, INK))


def die(rolls: int) -> Markup:
    outline = tag(
        "rect", x=-14, y=-14, width=28, height=28, rx=6, fill=PAPER, stroke=INK, stroke_width=1.5
    )
    return join(outline, label(f"+{rolls}", 15 if rolls < 10 else 11, INK))
