"""How Monza looks: lanes of colored spaces, colored dice and tiles, and its menu of moves."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence

from raceway_cli.engine.decision import Decision
from raceway_cli.engine.events import Event
from raceway_cli.engine.view import SHORT_LIST, BoardView, Cell, Face, Menu, Piece
from raceway_cli.games.monza.events import Bumped, Drove
from raceway_cli.games.monza.rules import TIRE
from raceway_cli.games.monza.state import Drive, MonzaCar, MonzaState, Reroll
from raceway_cli.games.monza.track import Track
from raceway_cli.text import counted
from raceway_cli.views.drawing.palette import ASPHALT, PAINTS, letters, paints
from raceway_cli.views.drawing.svg import join, tag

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

    def __init__(self, track: Track) -> None:
        self._rules = rules = track.rules
        self._spaces = spaces = track.board.spaces
        letter, paint = letters(rules.colors), paints(rules.colors)
        self.faces = {color: Face(paint[color], letter[color]) for color in rules.colors}
        self.board = track.board.name
        self.lanes = len(track.board.lanes())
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
            "When a car finishes, play out the round. Of the cars that finished, the one that "
            "took the fewest steps in that round wins.": True,
        }
        return " ".join(sentence for sentence, applies in sentences.items() if applies)

    def car_paint(self, seat: int) -> str:
        return self.faces[self._rules.colors[seat]].paint

    def location(self, car: MonzaCar) -> int:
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


class MonzaMenu(Menu):
    def __init__(self, track: Track) -> None:
        self._track = track
        self._letter = {color: face.mark for color, face in MonzaView(track).faces.items()}

    def sensible(self, decision: Decision) -> list[int]:
        if len(decision.legal) <= SHORT_LIST:
            return list(range(len(decision.legal)))
        picks = self._rerolls(decision) if decision.kind == "reroll" else self._drives(decision)
        return sorted(list(dict.fromkeys(picks))[:SHORT_LIST])

    def _drives(self, decision: Decision) -> Iterable[int]:
        """The best move for each thing that a driver may want, then the furthest without tiles."""
        drives: Sequence[Drive] = decision.legal
        # Sorting keeps the order of the legal moves, furthest first, among those of one price.
        thrifty = sorted(range(len(drives)), key=lambda index: len(drives[index].tiles))
        wishes: list[Callable[[Drive], object]] = [
            lambda drive: True,
            lambda drive: drive.finishes,
            lambda drive: self._earns_turbo(decision, drive),
            lambda drive: drive.bumps is not None,
            lambda drive: len(drive.tiles) == 1 and drive.progress > drives[thrifty[0]].progress,
        ]
        yield 0
        for wish in wishes:
            yield from [index for index in thrifty if wish(drives[index])][:1]
        ends: dict[int, int] = {}
        for index in thrifty:
            yield ends.setdefault(drives[index].to, index)

    def _rerolls(self, decision: Decision) -> Iterable[int]:
        """None, all, or the dice that one of the furthest moves would leave over."""
        state, spaces = decision.state, self._track.board.spaces
        index_of = {move.reroll: index for index, move in enumerate(decision.legal)}
        yield from (0, len(decision.legal) - 1)
        track = self._track
        for drive in track.drives(state.cars[decision.seat].space, state.dice):
            left = Counter(state.dice) - Counter(spaces[space].color for space in drive.path)
            yield index_of[track.rolls.dice_colors(track.rolls.dice_of(left.elements()))]

    def _earns_turbo(self, decision: Decision, drive: Drive) -> bool:
        track = self._track
        return decision.kind == "move" and track.earns_turbo(
            drive.to, len(drive.path), len(drive.tiles)
        )

    def narrowed(self, decision: Decision, fitting: list[int]) -> list[int]:
        """Of drives to one space, drop those that waste a tile, miss the turbo or take longer."""
        drives = decision.legal
        if decision.kind == "reroll" or len({drives[index].to for index in fitting}) > 1:
            return fitting
        # At the finish a tile may buy fewer steps, so there it is the driver's choice.
        free = [
            index for index in fitting if not drives[index].tiles and not drives[index].finishes
        ]
        best: dict[tuple[str, ...], int] = {}
        for index in sorted(free or fitting):
            drive = drives[index]
            if drive.tiles not in best or self._earns_turbo(decision, drive):
                best[drive.tiles] = index
        return list(best.values())

    def remark(self, decision: Decision, move: Drive | Reroll) -> str:
        earns_turbo = isinstance(move, Drive) and self._earns_turbo(decision, move)
        return "; earns the turbo" if earns_turbo else ""

    def spellings(self, move: Drive | Reroll) -> list[str]:
        if isinstance(move, Reroll):
            return self._colors(move.reroll) if move.reroll else ["keep", "none"]
        space = self._track.board.spaces[move.to]
        ends = [f"{self._letter[space.color]}{space.id}" if space.lane is not None else space.color]
        # An id alone would be taken for a number of the list.
        ends += [f"to {ends[0]}", *(f"{word} {space.id}" for word in ("to", "space", "to space"))]
        ends += [] if move.path else ["stay", "none"]
        tiles = self._colors(move.tiles) if move.tiles else ["no tiles"]
        return ends + [f"{end} with {spent}" for end in ends for spent in tiles]

    def _colors(self, colors: Sequence[str]) -> list[str]:
        letters = [self._letter[color] for color in colors]
        return [" ".join(letters), "".join(letters), " ".join(colors)]
