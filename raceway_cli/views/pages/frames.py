"""A recorded game as a list of frames, so that a page can show it and know no rules."""

from collections.abc import Collection, Iterable
from typing import Any, Literal

from msgspec import Struct, structs

from raceway_cli.analysis.reports import GameReview, Mistake
from raceway_cli.engine.events import Event, TurnBegan
from raceway_cli.engine.position import Position
from raceway_cli.engine.record import Fault, Record
from raceway_cli.engine.view import Piece
from raceway_cli.text import printable
from raceway_cli.views.pages.scenes import Scene, scene_of
from raceway_cli.views.story import tell_fault, verdict


class Note(Struct, frozen=True, omit_defaults=True):
    """Something said beside a decision. `log` is a faulty bot's standard error."""

    kind: Literal["info", "fault"]
    text: str
    log: str = ""


class ShownCar(Struct, frozen=True):
    """A car at one moment. `hand` has indices of pieces. Off the track it has no location."""

    location: int | None
    status: str
    hand: tuple[int, ...]


class Frame(Struct, frozen=True, omit_defaults=True):
    """The table after an event of `seat`. `cars` and `dice` are indices of cars and of pieces.

    A mistake has a frame of its own, which shows the table as it was before the move. There
    `route` is where the move will drive, and `better` is where the best one would have.

    A route that is `linked` goes by the ladder or chute at its first location, and not by road.
    In a game with no drawing, `state` has the fields that differ from those of the last event.
    """

    round: int
    mover: int | None
    seat: int | None
    text: str
    cars: list[int]
    dice: tuple[int, ...] = ()
    route: tuple[int, ...] = ()
    linked: bool = False
    better: tuple[int, ...] = ()
    kind: Literal["plain", "setback", "mistake"] = "plain"
    notes: tuple[Note, ...] = ()
    state: dict[str, str] = {}


class ReplayFrames:
    """The frames of one game. Cars and pieces are kept once each, since frames repeat them.

    Only for the `private_seats` do they hold `info`, standard error and a fault's detail.
    Without a `review` there are no chances and no mistakes.
    """

    def __init__(
        self,
        record: Record,
        review: GameReview | None,
        scene: Scene,
        private_seats: Collection[int],
    ) -> None:
        self.frames: list[Frame] = []
        self.cars: dict[ShownCar, int] = {}
        self.pieces: dict[Piece, int] = {}
        self.decisions: list[int] = []
        """The frame that shows each decision."""
        self.mistakes: dict[int, Mistake] = {}
        """By the frame that shows each."""
        self.faults: list[tuple[int, str]] = []
        """Each in words, with the frame that shows it."""
        self.turns: list[int] = []
        """The last frame before each turn."""
        self._record = record
        self._scene = scene
        self._private_seats = private_seats
        self._state: dict[str, str] = {}
        self._dice: tuple[int, ...] = ()
        self._notes: list[Note] = []

        self._follow_game({each.decision: each for each in review.mistakes} if review else {})
        self.chances = self._chances(review) if review else {}
        """The seats' winning chances, by the frame from which they hold."""

    def _chances(self, review: GameReview) -> dict[int, list[float]]:
        known = dict(zip(self.turns, (turn.chances for turn in review.turns), strict=False))
        known[len(self.frames) - 1] = review.final
        # A forfeit changes the chances at once, and not only when the next turn begins.
        at_forfeits = {
            frame: known[min(later for later in known if later >= frame)]
            for frame, _ in self.faults
        }
        return dict(sorted((known | at_forfeits).items()))

    def _follow_game(self, mistakes: dict[int, Mistake]) -> None:
        record = self._record
        faults = {fault.decision: fault for fault in record.faults}
        for fault in record.faults:
            if fault.decision is None:
                self._note_fault(fault, frame=1)
        position = record.opening(self._watch)
        moves = (move for _, _, move in record.follow(position) if position.choices)
        for number, move in enumerate(moves):
            self.decisions.append(len(self.frames))
            if number in record.info and position.seat in self._private_seats:
                said = f"{record.bots[position.seat]}: “{record.info[number]}”"
                self._notes.append(Note("info", printable(said)))
            if move is None:
                self._note_fault(faults[number], frame=len(self.frames))
            elif number in mistakes:
                self._add_mistake(mistakes[number], position, move)
        self._add(verdict(record), position)

    def _note_fault(self, fault: Fault, frame: int) -> None:
        public = fault.seat not in self._private_seats
        text = printable(tell_fault(fault, self._record.bots[fault.seat], public=public))
        log = "" if public else "\n".join(map(printable, fault.stderr.splitlines()))
        self._notes.append(Note("fault", text, log))
        self.faults.append((frame, text))

    def _add_mistake(self, mistake: Mistake, position: Position, move: int) -> None:
        scene, seat = self._scene, mistake.seat
        assert mistake.line.best
        text = (
            f"Mistake of {self._record.bots[seat]}, costing {100 * mistake.cost:.1f}%: "
            f"{mistake.played}. Better: {mistake.better}. {mistake.why}"
        )
        self._dice = self._indices(scene.dice(position))
        self.mistakes[len(self.frames)] = mistake
        self._add_about(
            seat,
            text,
            position,
            route=tuple(scene.planned_route(position, move)),
            better=tuple(scene.planned_route(position, mistake.line.best[0])),
            kind="mistake",
        )

    def _watch(self, event: Event, position: Position) -> None:
        scene = self._scene
        if not self.frames:
            self._add(scene.opening, position)
        if isinstance(event, TurnBegan):
            self.turns.append(len(self.frames) - 1)
            self._dice = ()
            return
        self._dice = self._indices(scene.dice(position, event)) or self._dice
        kind = "setback" if scene.is_setback(event) else "plain"
        text = event.tell(self._record.bots)
        route, linked = tuple(scene.route(event)), scene.takes_link(event)
        self._add_about(event.seat, text, position, route=route, linked=linked, kind=kind)

    def _add_about(self, seat: int, text: str, position: Position, **fields: Any) -> None:
        """Add a frame about a seat, with the dice on the table and the notes that are waiting."""
        fields.update(seat=seat, mover=self._scene.mover(position, seat))
        self._add(text, position, dice=self._dice, notes=tuple(self._notes), **fields)
        self._notes.clear()

    def _add(self, text: str, position: Position, **fields: Any) -> None:
        cars = (self._car(position, seat) for seat in range(position.players))
        shown = [self.cars.setdefault(car, len(self.cars)) for car in cars]
        state = self._scene.fields(position)
        changes = {name: value for name, value in state.items() if value != self._state.get(name)}
        frame = Frame(position.round if self.frames else 0, None, None, printable(text), shown)
        self.frames.append(structs.replace(frame, state=changes, **fields))
        if self.frames[-1].kind != "mistake":
            self._state = state

    def _car(self, position: Position, seat: int) -> ShownCar:
        location, status, hand = self._scene.car(position, seat)
        return ShownCar(location, status, self._indices(hand))

    def _indices(self, pieces: list[Piece]) -> tuple[int, ...]:
        return tuple(self.pieces.setdefault(piece, len(self.pieces)) for piece in pieces)


def tell_the_game(frames: Iterable[Frame], record: Record) -> bool:
    """Whether the frames of a page have every roll, move and state just as the record has."""
    played = ReplayFrames(record, None, scene_of(record.setup.view()), private_seats=()).frames
    shown = [(frame.text, frame.state) for frame in frames if frame.kind != "mistake"]
    return shown == [(frame.text, frame.state) for frame in played]
