"""A recorded game as a list of frames, so that a page can show it and know no rules."""

from collections.abc import Collection
from typing import Any, Literal

from msgspec import Struct, structs

from raceway_cli.analysis.reports import GameReview, Mistake
from raceway_cli.engine.events import Event, TurnBegan
from raceway_cli.engine.position import Position, watching_states
from raceway_cli.engine.record import Fault, Record
from raceway_cli.engine.view import BoardView, Piece
from raceway_cli.text import printable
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
    """

    round: int
    mover: int | None
    seat: int | None
    text: str
    cars: list[int]
    dice: tuple[int, ...] = ()
    route: tuple[int, ...] = ()
    better: tuple[int, ...] = ()
    kind: Literal["plain", "setback", "mistake"] = "plain"
    notes: tuple[Note, ...] = ()


class ReplayFrames:
    """The frames of one game. Cars and pieces are kept once each, since frames repeat them.

    Only for the `private_seats` do they hold `info`, standard error and a fault's detail.
    """

    def __init__(
        self, record: Record, review: GameReview, view: BoardView, private_seats: Collection[int]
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
        self._record = record
        self._view = view
        self._private_seats = private_seats
        self._turns: list[int] = []
        self._dice: tuple[int, ...] = ()
        self._notes: list[Note] = []

        self._follow_game({mistake.decision: mistake for mistake in review.mistakes})
        self.chances = self._chances(review)
        """The seats' winning chances, by the frame from which they hold."""

    def _chances(self, review: GameReview) -> dict[int, list[float]]:
        known = dict(zip(self._turns, (turn.chances for turn in review.turns), strict=False))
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
        position = record.opening(watching_states(self._watch))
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
        self.frames.append(self._frame(verdict(record), position.state))

    def _note_fault(self, fault: Fault, frame: int) -> None:
        public = fault.seat not in self._private_seats
        text = printable(tell_fault(fault, self._record.bots[fault.seat], public=public))
        log = "" if public else "\n".join(map(printable, fault.stderr.splitlines()))
        self._notes.append(Note("fault", text, log))
        self.faults.append((frame, text))

    def _add_mistake(self, mistake: Mistake, position: Position, move: int) -> None:
        view, state, seat = self._view, position.state, mistake.seat
        assert mistake.line.best
        names, best = self._record.bots, position.legal[mistake.line.best[0]]
        text = (
            f"Mistake of {names[seat]}, costing {100 * mistake.cost:.1f}%: {mistake.played}. "
            f"Better: {mistake.better}."
        )
        self._dice = self._indices(view.dice(state))
        self.mistakes[len(self.frames)] = mistake
        self._add(
            text,
            state,
            seat,
            route=tuple(view.planned_route(state.cars[seat], position.legal[move])),
            better=tuple(view.planned_route(state.cars[seat], best)),
            kind="mistake",
        )

    def _watch(self, event: Event, state: Any) -> None:
        if not self.frames:
            self.frames.append(self._frame("The cars line up.", state))
        if isinstance(event, TurnBegan):
            self._turns.append(len(self.frames) - 1)
            self._dice = ()
            return
        view = self._view
        self._dice = self._indices(view.dice(state, event)) or self._dice
        kind = "setback" if view.is_setback(event) else "plain"
        text = event.tell(self._record.bots)
        self._add(text, state, event.seat, route=tuple(view.route(event)), kind=kind)

    def _add(self, text: str, state: Any, seat: int, **fields: Any) -> None:
        """Add a frame about a seat, with the dice on the table and the notes that are waiting."""
        fields.update(seat=seat, mover=state.turn if state.round else seat)
        fields.update(dice=self._dice, notes=tuple(self._notes))
        self.frames.append(structs.replace(self._frame(text, state), **fields))
        self._notes.clear()

    def _frame(self, text: str, state: Any) -> Frame:
        """A frame that shows only the cars."""
        cars = [self.cars.setdefault(self._car(car), len(self.cars)) for car in state.cars]
        return Frame(state.round if self.frames else 0, None, None, printable(text), cars)

    def _car(self, car: Any) -> ShownCar:
        view = self._view
        location = None if car.out else view.location(car)
        return ShownCar(location, view.status(car), self._indices(view.hand(car)))

    def _indices(self, pieces: list[Piece]) -> tuple[int, ...]:
        return tuple(self.pieces.setdefault(piece, len(self.pieces)) for piece in pieces)
