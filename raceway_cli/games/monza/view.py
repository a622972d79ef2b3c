"""How Monza looks: lanes of colored spaces, colored dice and tiles."""

from collections import Counter

from raceway_cli.engine.events import Event
from raceway_cli.games.monza.events import Bumped, Drove
from raceway_cli.games.monza.rules import TIRE
from raceway_cli.games.monza.setup import MonzaSetup
from raceway_cli.games.monza.state import Drive, MonzaCar, MonzaState, Reroll
from raceway_cli.text import counted
from raceway_cli.views.drawing.board_view import BoardView, Cell, Face, Piece
from raceway_cli.views.drawing.markup import join, tag
from raceway_cli.views.drawing.palette import ASPHALT, PAINTS, letters, paints

_TIRE_ICON = join(
    tag("circle", r=16, fill="#101216"),
    tag("circle", r=14.5, fill="none", stroke="#9aa1ab", stroke_width=3, stroke_dasharray="3 2.7"),
    tag("circle", r=6, fill="#aab0ba"),
    tag("circle", r=2, fill="#101216"),
)
_TIRE = Face(ASPHALT, icon=_TIRE_ICON, blocked=True)


class MonzaView(BoardView):
    title = "Monza"
    start = 0

    def __init__(self, setup: MonzaSetup) -> None:
        self._rules = rules = setup.rules
        self._spaces = spaces = setup.board.spaces
        letter, paint = letters(rules.colors), paints(rules.colors)
        self.faces = {color: Face(paint[color], letter[color]) for color in rules.colors}
        self.board = setup.board.name
        self.lanes = len(setup.board.lanes())
        self.finish = spaces[-1].id
        self.cells = [
            Cell(s.id, "", s.lane, s.back, s.front, _TIRE)
            if s.color == TIRE
            else Cell(s.id, str(s.id), s.lane, s.back, s.front, self.faces[s.color])
            for s in spaces
            if s.lane is not None
        ]

    def legend(self) -> list[tuple[Face, str]]:
        colors = [(face, color) for color, face in self.faces.items()]
        return [*colors, (_TIRE, "tire: no entry")]

    def reminder(self) -> str:
        rules = self._rules
        sentences = {
            f"Roll {counted(rules.dice, 'die', 'dice')}, and pay for each step with a die of the "
            "color entered; any die pays for the finish. A step goes to a space that touches "
            "yours, if only at a corner, and ends further ahead. Stop on a car to bump it back "
            "in its lane.": True,
            "Drive as many steps as you can.": rules.path == "longest",
            "Everyone has a tile of each color, which pays like a die, once.": rules.accelerators,
            f"Everyone has {counted(rules.rerolls, 'extra roll')} of any dice.": rules.rerolls,
            f"Use every die to roll {rules.turbo_dice} more.": rules.turbo_dice,
            "The car of the color that you stop on may take a free step.": rules.bonus_move,
            "When a car finishes, play out the round: the fewest steps in it win.": True,
        }
        return " ".join(sentence for sentence, applies in sentences.items() if applies)

    def car_paint(self, seat: int) -> str:
        return self.faces[self._rules.colors[seat]].paint

    def spot(self, car: MonzaCar) -> int:
        return car.space

    def where(self, car: MonzaCar) -> str:
        space = self._spaces[car.space]
        if car.finished is not None:
            return f"finished in {counted(car.finished, 'step')}"
        if space.lane is None:
            return f"at the {space.color}"
        return f"space {space.id}, progress {car.progress}"

    def hand(self, car: MonzaCar) -> list[Piece]:
        faces = self.faces
        pieces = [Piece("tile", faces[c].mark, faces[c].paint, f"{c} tile") for c in car.tiles]
        if car.rerolls:
            rerolls = counted(car.rerolls, "reroll")
            pieces.append(Piece("badge", rerolls, PAINTS["silver"], "extra-roll tiles"))
        return pieces

    def dice(self, state: MonzaState, event: Event | None = None) -> list[Piece]:
        spent = Counter(event.dice if isinstance(event, Drove) else ())
        pieces = []
        for color in state.dice:
            face = self.faces[color]
            pieces.append(
                Piece("spent" if spent[color] > 0 else "die", face.mark, face.paint, color)
            )
            spent[color] -= 1
        return pieces

    def route(self, event: Event) -> list[int]:
        if isinstance(event, Drove) and event.path:
            return [space.id for space in (event.start, *event.path)]
        return [event.start.id, event.to.id] if isinstance(event, Bumped) else []

    def planned_route(self, car: MonzaCar, move: Drive | Reroll) -> list[int]:
        return [car.space, *move.path] if isinstance(move, Drive) else []

    def is_setback(self, event: Event) -> bool:
        return isinstance(event, Bumped)
