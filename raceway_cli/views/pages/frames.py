"""A recorded game as the frames of a film, so that a page can show it and know no rules."""

from collections.abc import Iterator
from typing import Any, Literal

from msgspec import Struct

from raceway_cli.analysis.results import GameReview, Mistake
from raceway_cli.files.words import printable
from raceway_cli.games.events import Event, TurnBegan
from raceway_cli.games.record import Fault, Record
from raceway_cli.views.drawing.look import Look, Piece
from raceway_cli.views.story import verdict


class Note(Struct, frozen=True):
    """Something said beside a decision. `log` is a faulty bot's standard error."""

    kind: Literal["info", "fault", "mistake"]
    text: str
    log: str = ""


class Car(Struct, frozen=True):
    """A car at one moment. `hand` indexes the film's pieces. Off the track it has no spot."""

    spot: int | None
    status: str
    hand: tuple[int, ...]


class Frame(Struct, frozen=True):
    """The table after an event of `seat`. `cars` and `dice` index the film's cars and pieces."""

    round: int
    mover: int | None
    seat: int | None
    text: str
    cars: list[int]
    dice: tuple[int, ...] = ()
    route: tuple[int, ...] = ()
    setback: bool = False
    notes: tuple[Note, ...] = ()


class Film:
    """Cars and pieces are kept once each, since most frames repeat most of them."""

    def __init__(self, record: Record, review: GameReview, look: Look) -> None:
        self.frames: list[Frame] = []
        self.cars: dict[Car, int] = {}
        self.pieces: dict[Piece, int] = {}
        self.mistakes: list[tuple[int, Mistake]] = []
        """Each with the frame that shows it."""
        self._names = record.bots
        self._look = look
        self._turns: list[int] = []
        self._dice: tuple[int, ...] = ()
        self._notes = [self._fault(fault) for fault in record.faults if fault.decision is None]

        game = record.start(self._watch)
        mistakes = {mistake.decision: mistake for mistake in review.mistakes}
        for number, (decision, _) in enumerate(record.follow(game)):
            self._notes += self._beside(record, number, decision.seat)
            if mistake := mistakes.get(number):
                self._notes.append(Note("mistake", self.tell(mistake)))
                self.mistakes.append((len(self.frames), mistake))
        self._add_still(verdict(record), game.state)

        shares = [turn.chances for turn in review.turns]
        self.chances = dict(zip(self._turns, shares, strict=False))
        """The seats' winning chances, by the frame from which they hold."""
        self.chances[len(self.frames) - 1] = review.final

    def tell(self, mistake: Mistake) -> str:
        name, cost = self._names[mistake.seat], 100 * mistake.cost
        told = f"Mistake of {name}, costing {cost:.1f}%: {mistake.played}."
        return printable(f"{told} Better: {mistake.better}.")

    def _beside(self, record: Record, decision: int, seat: int) -> Iterator[Note]:
        if info := record.info.get(decision):
            yield Note("info", printable(f"{self._names[seat]}: “{info}”"))
        yield from (self._fault(fault) for fault in record.faults if fault.decision == decision)

    def _fault(self, fault: Fault) -> Note:
        text = f"Fault of {self._names[fault.seat]} ({fault.kind}): {fault.detail}"
        return Note("fault", printable(text), "\n".join(map(printable, fault.stderr.splitlines())))

    def _watch(self, event: Event, state: Any) -> None:
        if not self.frames:
            self._add_still("The cars line up.", state)
        if isinstance(event, TurnBegan):
            self._turns.append(len(self.frames) - 1)
            self._dice = ()
            return
        look = self._look
        self._dice = self._indices(look.dice(state, event)) or self._dice
        frame = Frame(
            round=state.round,
            mover=state.turn if state.round else event.seat,
            seat=event.seat,
            text=printable(event.tell(self._names)),
            cars=self._cars(state),
            dice=self._dice,
            route=tuple(look.route(event)),
            setback=look.is_setback(event),
            notes=tuple(self._notes),
        )
        self.frames.append(frame)
        self._notes.clear()

    def _add_still(self, text: str, state: Any) -> None:
        number = state.round if self.frames else 0
        self.frames.append(Frame(number, None, None, printable(text), self._cars(state)))

    def _cars(self, state: Any) -> list[int]:
        look = self._look
        cars = (
            Car(
                None if car.out else look.spot(car), look.status(car), self._indices(look.hand(car))
            )
            for car in state.cars
        )
        return [self.cars.setdefault(car, len(self.cars)) for car in cars]

    def _indices(self, pieces: list[Piece]) -> tuple[int, ...]:
        return tuple(self.pieces.setdefault(piece, len(self.pieces)) for piece in pieces)
