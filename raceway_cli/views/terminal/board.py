"""The board as text, with the cars, their hands and a legend."""

from collections.abc import Mapping, Sequence
from typing import Any

from raceway_cli.games.setup import Setup
from raceway_cli.views.drawing.look import Face, Look, Piece
from raceway_cli.views.drawing.looks import look_of
from raceway_cli.views.terminal.bands import Bands, Lanes, Squares, car_mark
from raceway_cli.views.terminal.lines import (
    BOLD,
    DIM,
    Line,
    columns,
    fitted,
    flowed,
    on,
    rendered,
    span,
    width_of,
    words,
)

_NARROWEST = 20


def draw_board(
    setup: Setup, *, width: int, color: bool, state: Any = None, names: Sequence[str] = ()
) -> str:
    """The board, or a position on it, in lines of at most `width` columns."""
    sketch = Sketch(look_of(setup), width, names)
    lines = [sketch.heading(state), [], *sketch.track(state), []]
    if state is not None:
        lines += [*sketch.cars(state), *sketch.dice(sketch.look.dice(state)), []]
    return "\n".join(rendered(lines + sketch.legend(), width, color)).rstrip("\n")


class Sketch:
    """The parts of a picture of the game."""

    def __init__(self, look: Look, width: int, names: Sequence[str]) -> None:
        self.look = look
        self.width = -1
        self._names = names
        self.resize(width)

    def resize(self, width: int) -> None:
        if width != self.width:
            layout: type[Lanes | Squares] = Squares if self.look.start is None else Lanes
            self._bands: Bands = layout(self.look, max(width, _NARROWEST))
            self.width = width

    def heading(self, state: Any = None) -> Line:
        when = f", round {state.round}" if state and state.round else ""
        return [span(f"{self.look.title} on {self.look.board}{when}", BOLD)]

    def track(
        self,
        state: Any = None,
        height: int | None = None,
        follow: int = 0,
        passing: Mapping[int, int] | None = None,
    ) -> list[Line]:
        """The track, or as much of it as fits in `height` lines around the car to `follow`.

        `passing` has the spots of cars that are still on their way to where `state` has them.
        """
        bands, cars = self._bands, state.cars if state else ()
        spots = {seat: self.look.spot(car) for seat, car in enumerate(cars)} | dict(passing or {})
        parked: dict[int, list[int]] = {}
        for seat, spot in spots.items():
            if not cars[seat].out:
                parked.setdefault(spot, []).append(seat)

        shown = range(bands.count)
        if height is not None:
            fit = max((height + 1) // (bands.height + 1), 1)
            first = bands.of_spot[spots[follow]] - (fit - 1) // 2
            shown = shown[max(min(first, bands.count - fit), 0) :][:fit]
        return [line for band in shown for line in [[], *bands.draw(band, parked)]][1:]

    def cars(self, state: Any, pointer: bool = True) -> list[Line]:
        """Each car's driver, place and hand. The `pointer` shows whose turn it is."""
        names = [span(name).text for name in self._names] or ["" for _ in state.cars]
        room = min(max(map(columns, names)), self.width // 4)
        lines = []
        for seat, (name, car) in enumerate(zip(names, state.cars, strict=True)):
            moving = pointer and state.round and seat == state.turn
            driver = [
                span("> " if moving else "  "),
                car_mark(self.look, seat),
                span(" " + fitted(name, room), BOLD if moving else ""),
            ]
            hand = [] if car.out else self.look.hand(car)
            tiles = [span(piece.mark, on(piece.paint)) for piece in hand if piece.kind == "tile"]
            items = [driver, [span(self.look.status(car))]]
            items += [[span("tiles "), *tiles]] if tiles else []
            items += [[span(p.mark, on(p.paint))] for p in hand if p.kind != "tile"]
            lines += flowed(items, self.width, gap="  ", indent=5)
        return lines

    def dice(self, dice: Sequence[Piece]) -> list[Line]:
        """A spent die loses its brackets as well as its paint."""
        faces = [
            [
                span(f" {die.mark} ", DIM)
                if die.kind == "spent"
                else span(f"[{die.mark}]", on(die.paint))
            ]
            for die in dice
        ]
        return flowed([[span("  Dice")], *faces], self.width, indent=7) if dice else []

    def legend(self) -> list[Line]:
        entries = [
            [*_sample(face, meaning), *words(meaning)] for face, meaning in self.look.legend()
        ]
        lines = [line for entry in entries for line in flowed(entry, self.width, indent=4)]
        if len(lines) > len(entries) or any(width_of(line) > self.width // 2 for line in lines):
            return lines
        return flowed(lines, self.width, gap="  ")


def _sample(face: Face, meaning: str) -> list[Line]:
    """A cell as the track shows it."""
    if face.icon == "tire":
        text = "#"
    elif not face.icon:
        text = face.mark
    else:
        text = " " if meaning.startswith(face.caption) else face.caption
    return [[span(f" {text} ", on(face.paint))]]
