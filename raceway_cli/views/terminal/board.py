"""The board as text, with the cars, their hands and a legend."""

from collections.abc import Mapping, Sequence
from typing import Any

from rich.cells import cell_len
from rich.text import Text

from raceway_cli.engine.setup import Setup, view_of
from raceway_cli.engine.view import BoardView, Face, Piece
from raceway_cli.text import printable
from raceway_cli.views.terminal.bands import Bands, Lanes, Squares, car_mark
from raceway_cli.views.terminal.styled import (
    fitted,
    flowed,
    on,
    rendered,
    styled,
    words,
)

_NARROWEST = 20


def draw_board(
    setup: Setup,
    *,
    width: int,
    color: bool,
    state: Any = None,
    names: Sequence[str] = (),
    with_rules: bool = True,
) -> str:
    """The board, or a position on it, in lines of at most `width` columns."""
    board = TextBoard(view_of(setup), width, names)
    lines = [board.heading(state), Text(), *board.track(state), Text()]
    if state is not None:
        lines += [*board.cars(state), *board.dice(board.view.dice(state)), Text()]
    elif board.view.lanes > 1:
        lines += flowed(
            words("Each space has its color and number. The inside lane is on top."), width
        )
    return "\n".join(rendered(lines + board.legend(with_rules), width, color)).rstrip("\n")


class TextBoard:
    """Draws the parts of a game in text: the heading, track, cars, dice and legend."""

    def __init__(self, view: BoardView, width: int, names: Sequence[str]) -> None:
        self.view = view
        self.width = -1
        self._names = names
        self.resize(width)

    def resize(self, width: int) -> None:
        if width != self.width:
            layout: type[Lanes | Squares] = Squares if self.view.start is None else Lanes
            self._bands: Bands = layout(self.view, max(width, _NARROWEST))
            self.width = width

    def heading(self, state: Any = None) -> Text:
        when = f", round {state.round}" if state and state.round else ""
        return styled(f"{self.view.title} on {self.view.board}{when}", "bold")

    def track(
        self,
        state: Any = None,
        height: int | None = None,
        follow: int = 0,
        passing: Mapping[int, int] | None = None,
    ) -> list[Text]:
        """The track, or as much of it as fits in `height` lines around the car to `follow`.

        `passing` has the locations of cars that are still on their way to where `state` has them.
        """
        bands, cars = self._bands, state.cars if state else ()
        locations = {seat: self.view.location(car) for seat, car in enumerate(cars)} | dict(
            passing or {}
        )
        parked: dict[int, list[int]] = {}
        for seat, location in locations.items():
            if not cars[seat].out:
                parked.setdefault(location, []).append(seat)

        shown = range(bands.count)
        if height is not None:
            fit = max((height + 1) // (bands.height + 1), 1)
            first = bands.of_location[locations[follow]] - (fit - 1) // 2
            shown = shown[max(min(first, bands.count - fit), 0) :][:fit]
        return [line for band in shown for line in [Text(), *bands.draw(band, parked)]][1:]

    def cars(self, state: Any, pointer: bool = True) -> list[Text]:
        """Each car's driver, place and hand. The `pointer` shows whose turn it is."""
        names = [printable(name) for name in self._names] or ["" for _ in state.cars]
        room = min(max(map(cell_len, names)), self.width // 4)
        lines = []
        for seat, (name, car) in enumerate(zip(names, state.cars, strict=True)):
            moving = pointer and state.round and seat == state.turn
            driver = Text.assemble(
                styled("> " if moving else "  "),
                car_mark(self.view, seat),
                styled(" " + fitted(name, room), "bold" if moving else ""),
            )
            hand = [] if car.out else self.view.hand(car)
            tiles = [styled(piece.mark, on(piece.paint)) for piece in hand if piece.kind == "tile"]
            items = [driver, styled(self.view.status(car))]
            items += [Text.assemble("tiles ", *tiles)] if tiles else []
            items += [styled(p.mark, on(p.paint)) for p in hand if p.kind != "tile"]
            lines += flowed(items, self.width, gap="  ", indent=5)
        return lines

    def dice(self, dice: Sequence[Piece]) -> list[Text]:
        """The dice on the table. A spent one loses its brackets as well as its paint."""
        faces = [
            styled(f" {die.mark} ", "dim")
            if die.kind == "spent"
            else styled(f"[{die.mark}]", on(die.paint))
            for die in dice
        ]
        return flowed([styled("  Dice"), *faces], self.width, indent=7) if dice else []

    def legend(self, with_rules: bool = True) -> list[Text]:
        """What each kind of cell means, and what the cards do. Short entries share a line."""
        legend = self.view.whole_legend() if with_rules else self.view.legend()
        entries = [[_sample(face, meaning), *words(meaning)] for face, meaning in legend]
        lines = [line for entry in entries for line in flowed(entry, self.width, indent=4)]
        if len(lines) > len(entries) or any(line.cell_len > self.width // 2 for line in lines):
            return lines
        return flowed(lines, self.width, gap="  ")


def _sample(face: Face, meaning: str) -> Text:
    """A cell as the track shows it, for the legend."""
    if face.blocked:
        text = "#"
    elif not face.icon:
        text = face.mark
    else:
        text = " " if meaning.startswith(face.caption) else face.caption
    return styled(f" {text} ", on(face.paint))
