"""One game as a page: the circuit, the table, the commentary and the winning chances."""

from msgspec import structs

from raceway_cli.analysis.results import GameReview
from raceway_cli.games.record import Record
from raceway_cli.views.drawing.faces import label, swatch
from raceway_cli.views.drawing.look import Look
from raceway_cli.views.drawing.looks import look_of
from raceway_cli.views.drawing.markup import Markup, number, tag
from raceway_cli.views.drawing.palette import PAPER, ink_on
from raceway_cli.views.drawing.track import TrackDrawing
from raceway_cli.views.pages.document import document, note, section
from raceway_cli.views.pages.frames import Film

_ASSETS = ("replay.css", "circuit.js", "table.js", "controls.js")
_MOST_MARKS = 40
_BODY = "M-27-12h7v7l5-4h13l8 4 14 2v-9h5v24h-5v-9l-14 2-8 4h-13l-5-4v7h-7z"
_WHEELS = "M-19-17h12v7h-12zM-19 10h12v7h-12zM7-15h10v7h-10zM7 8h10v7h-10z"
_BUTTONS = {
    "first": ("To the start (Home)", "M5 5h2v14H5zM19 5v14L8 12z"),
    "back": ("Step back (←)", "M15 5l1.6 1.6L11.2 12l5.4 5.4L15 19l-7-7z"),
    "play": ("Play or pause (Space)", "M8 5v14l11-7z"),
    "next": ("Step forward (→)", "M9 5L7.4 6.6 12.8 12l-5.4 5.4L9 19l7-7z"),
    "last": ("To the end (End)", "M17 5h2v14h-2zM5 5v14l11-7z"),
}


def replay_page(record: Record, review: GameReview, *, show_seed: bool = True) -> str:
    """The whole HTML file. `review` is of this record."""
    look = look_of(record.setup)
    track, film = TrackDrawing(look), Film(record, review, look)
    seats = range(len(record.bots))
    title = " v. ".join(record.bots)
    about = f"{look.title} on {look.board}" + f" · seed {record.seed}" * show_seed
    circuit = track.svg(
        tag("g", id="trail"),
        *(_car(look, seat) for seat in seats),
        id="circuit",
        role="img",
        aria_label=f"The board {look.board}, with the cars",
    )
    body = [
        tag("header", tag("h1", title), note(about)),
        tag(
            "main",
            tag("section", circuit, _now(), _controls(), id="race", class_="panel"),
            tag(
                "ul", *(_driver(look, record, seat) for seat in seats), id="drivers", class_="panel"
            ),
            _graph(look, film, review),
            section("Commentary", tag("ol", id="commentary"), id="story"),
        ),
        _legend(look),
    ]
    data = {
        "frames": film.frames,
        "cars": list(film.cars),
        "pieces": [structs.asdict(piece) | {"ink": ink_on(piece.paint)} for piece in film.pieces],
        "chances": [[at, [round(c, 4) for c in chances]] for at, chances in film.chances.items()],
        "ranks": record.outcome.ranks,
        "paints": [look.car_paint(seat) for seat in seats],
        "length": track.circuit.length,
        "spots": {key: [round(n, 1) for n in spot] for key, spot in track.spots().items()},
    }
    return document(f"{title} · {look.title}", body, _ASSETS, data)


def _car(look: Look, seat: int) -> Markup:
    paint = look.car_paint(seat)
    chassis = tag(
        "g",
        # Without its dark plate a car would vanish on a space of its own color.
        tag("rect", x=-35, y=-21, width=70, height=42, rx=19, class_="plate"),
        tag("path", d=_WHEELS, fill="#aab0ba"),
        tag("path", d=_BODY, fill=paint, stroke=PAPER, stroke_width=1.2),
        stroke_linejoin="round",
    )
    return tag("g", chassis, tag("g", label(str(seat), 15, ink_on(paint))), class_="car")


def _chip(look: Look, seat: int) -> Markup:
    return tag("span", str(seat), class_="chip", style=_colors(look, seat))


def _colors(look: Look, seat: int) -> str:
    paint = look.car_paint(seat)
    return f"--paint:{paint};--on-paint:{ink_on(paint)}"


def _now() -> Markup:
    return tag("div", tag("div", id="dice"), tag("p", id="caption", aria_live="polite"), id="now")


def _controls() -> Markup:
    buttons = (
        tag(
            "button",
            tag("svg", tag("path", d=icon), viewBox="0 0 24 24"),
            id=name,
            title=meaning,
            aria_label=meaning,
        )
        for name, (meaning, icon) in _BUTTONS.items()
    )
    return tag(
        "div",
        *buttons,
        Markup('<input id="scrub" type="range" value="0" aria-label="Position in the game">'),
        tag("span", id="round"),
        tag("button", id="speed", title="Speed (S)"),
        tag("button", "Follow", id="follow", title="Follow the car closely (F)"),
        id="controls",
    )


def _driver(look: Look, record: Record, seat: int) -> Markup:
    name = record.bots[seat]
    return tag(
        "li",
        _chip(look, seat),
        tag("b", name, title=name),
        *(tag("span", class_=part) for part in ("chance", "status", "hand")),
        style=_colors(look, seat),
    )


def _graph(look: Look, film: Film, review: GameReview) -> Markup:
    """The chances by frame, in percent of the plot's width and height."""
    last = len(film.frames) - 1
    seats = range(len(review.final))
    lines = []
    for seat in seats:
        points = " ".join(
            f"{number(100 * frame / last)},{number(100 - 100 * chances[seat])}"
            for frame, chances in film.chances.items()
        )
        lines.append(tag("polyline", points=points, class_="halo"))
        lines.append(tag("polyline", points=points, stroke=look.car_paint(seat)))
    dearest = sorted(film.mistakes, key=lambda shown: shown[1].cost)[-_MOST_MARKS:]
    marks = (
        tag(
            "button",
            "?",
            class_="blunder",
            title=film.tell(mistake),
            data_frame=frame,
            style=f"left:{100 * frame / last:.2f}%;{_colors(look, mistake.seat)};"
            f"--size:{min(0.6 + 8 * mistake.cost, 1.2):.2f}",
        )
        for frame, mistake in dearest
    )
    plot = tag(
        "div",
        tag("svg", *lines, viewBox="0 0 100 100", preserveAspectRatio="none"),
        tag("div", *(_chip(look, seat) for seat in seats), id="cursor"),
        *marks,
        id="plot",
    )
    axis = tag("div", *(tag("span", text) for text in ("100%", "50%", "0")), id="axis")
    basis = "Exact, under best play." if review.exact else "Estimated, not exact."
    summary = note(basis, " Each ? is a mistake." if film.mistakes else " No mistakes were found.")
    return section("Winning chances", summary, tag("div", axis, plot, id="chart"), id="graph")


def _legend(look: Look) -> Markup:
    entries = (
        tag("li", tag("svg", swatch(face), viewBox="-25 -21 50 42"), meaning)
        for face, meaning in look.legend()
    )
    keys = "Space plays and pauses; ← and → step; ↑ and ↓ go by turns; Home and End jump."
    return section("The board", tag("ul", *entries), note(look.reminder()), note(keys), id="legend")
