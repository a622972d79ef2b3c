"""A game told turn by turn, as it is played or from its record."""

from collections.abc import Callable, Sequence
from typing import Any, Protocol

from raceway_cli.files.words import printable
from raceway_cli.games.events import Event, TurnBegan, counted, listed
from raceway_cli.games.record import Fault, Record
from raceway_cli.games.setup import Setup


class Story:
    """Turns a game's events into lines for `say`. It is an observer and a referee's listener."""

    def __init__(self, setup: Setup, names: Sequence[str], say: Callable[[str], None]) -> None:
        self._setup = setup
        self._names = names
        self._write = say
        self._round = 0

    def _say(self, line: str) -> None:
        self._write(printable(line))

    def begin(self, seed: str) -> None:
        self._say(f"{self._setup.game} on {self._setup.board.name}, seed {seed}")
        for seat, name in enumerate(self._names):
            color = self._setup.car_color(seat)
            self._say(f"  Seat {seat}: {name}" + (f", in the {color} car" if color else ""))

    def watch(self, event: Event, state: Any) -> None:
        if not isinstance(event, TurnBegan):
            self._say("  " + event.tell(self._names))
        elif state.round != self._round:
            self._round = state.round
            self._say("")
            self._say(f"Round {state.round}")

    def listen(self, seat: int, news: Fault | str) -> None:
        if isinstance(news, str):
            self._say(f'  {self._names[seat]} says: "{news}"')
            return
        self._say(f"  Fault of {self._names[seat]} ({news.kind}): {news.detail}")
        for line in news.stderr.splitlines():
            self._say(f"    stderr | {line}")

    def make_room(self) -> None:
        """A human is about to be asked. Lines of text are in no one's way."""

    def end(self, record: Record) -> None:
        self._say("")
        self._say(verdict(record))
        for rank, seat in sorted((rank, seat) for seat, rank in enumerate(record.outcome.ranks)):
            forfeited = any(fault.seat == seat for fault in record.faults)
            self._say(f"  {rank}. {self._names[seat]}{' (forfeited)' * forfeited}")


class Teller(Protocol):
    def begin(self, seed: str) -> None: ...
    def watch(self, event: Event, state: Any) -> None: ...
    def listen(self, seat: int, news: Fault | str) -> None: ...
    def end(self, record: Record) -> None: ...
    def make_room(self) -> None: ...


def retell(record: Record, teller: Teller) -> None:
    """Tell a recorded game just as it was told when it was played."""
    teller.begin(record.seed)
    faults = {fault.decision: fault for fault in record.faults}
    for fault in record.faults:
        if fault.decision is None:
            teller.listen(fault.seat, fault)
    for number, (decision, _) in enumerate(record.replay(teller.watch)):
        if news := faults.get(number) or record.info.get(number):
            teller.listen(decision.seat, news)
    teller.end(record)


def verdict(record: Record) -> str:
    """Who won and how, in a sentence."""
    outcome = record.outcome
    out = {fault.seat for fault in record.faults}
    seats = [seat for seat, rank in enumerate(outcome.ranks) if rank == 1 and seat not in out]
    winners = listed([record.bots[seat] for seat in seats])
    if not seats:
        return "Nobody wins: every player forfeited."
    how = {
        "finish": f"in {counted(outcome.rounds, 'round')}",
        "forfeit": "by forfeit",
        "round-limit": f"on progress, at the limit of {counted(outcome.rounds, 'round')}",
    }[outcome.ending]
    return f"{winners} {'wins' if len(seats) == 1 else 'share the win'} {how}."
