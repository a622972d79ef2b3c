"""A game told turn by turn, as it is played or from its record, with its faults."""

from collections.abc import Callable, Sequence
from typing import Any, Protocol

from raceway_cli.engine.events import Event, TurnBegan
from raceway_cli.engine.record import Fault, FaultKind, Record
from raceway_cli.engine.setup import Setup
from raceway_cli.players.player import advice_for
from raceway_cli.text import counted, listed, printable

FAULT_EXPLANATIONS: dict[FaultKind, str] = {
    "start": "The bot could not be run, or gave no valid answer to hello in time.",
    "timeout": "The bot did not answer in time. It may be slow, or may not flush its output.",
    "crash": "The bot exited, was stopped or closed its output before it answered.",
    "malformed": "The bot wrote a line that was no valid answer. Logs belong on stderr.",
    "illegal": "The bot chose a move that was not among the legal ones.",
    "retired": "The bot timed out or failed to start so often that it was no longer run.",
}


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
        self._say(f"{self._setup.title}, seed {seed}")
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
        self._say("  " + tell_fault(news, self._names[seat]))
        for line in news.stderr.splitlines():
            self._say(f"    stderr | {line}")
        if advice := advice_for(news.stderr):
            self._say(f"  {advice}")

    def make_room(self) -> None:
        """Do nothing, since a prompt can simply follow the lines that were printed."""

    def end(self, record: Record) -> None:
        self._say("")
        self._say(verdict(record))
        for rank, seat in sorted((rank, seat) for seat, rank in enumerate(record.outcome.ranks)):
            forfeited = any(fault.seat == seat for fault in record.faults)
            self._say(f"  {rank}. {self._names[seat]}" + (" (forfeited)" if forfeited else ""))


class Narrator(Protocol):
    """Whatever shows a game as it goes: a `Story`, or the terminal's animation."""

    def begin(self, seed: str) -> None: ...
    def watch(self, event: Event, state: Any) -> None: ...
    def listen(self, seat: int, news: Fault | str) -> None: ...
    def end(self, record: Record) -> None: ...
    def make_room(self) -> None: ...


def retell(record: Record, narrator: Narrator) -> None:
    """Tell a recorded game just as it was told when it was played."""
    narrator.begin(record.seed)
    faults = {fault.decision: fault for fault in record.faults}
    for fault in record.faults:
        if fault.decision is None:
            narrator.listen(fault.seat, fault)
    for number, (decision, _) in enumerate(record.replay(narrator.watch)):
        if news := faults.get(number) or record.info.get(number):
            narrator.listen(decision.seat, news)
    narrator.end(record)


def verdict(record: Record) -> str:
    """Who won and how, in a sentence."""
    outcome = record.outcome
    seats = [seat for seat, share in enumerate(record.win_shares()) if share]
    winners = listed([record.bots[seat] for seat in seats])
    if not seats:
        return "Nobody wins: every player forfeited."
    how = {
        "finish": f"in {counted(outcome.rounds, 'round')}",
        "forfeit": "by forfeit",
        "round-limit": f"on progress, at the limit of {counted(outcome.rounds, 'round')}",
    }[outcome.ending]
    return f"{winners} {'wins' if len(seats) == 1 else 'share the win'} {how}."


def tell_fault(fault: Fault, name: str, *, public: bool = False) -> str:
    """A fault in a line. Its detail may quote the bot's output, so the public gets none of it."""
    if public:
        cause = FAULT_EXPLANATIONS[fault.kind]
    else:
        cause = f"{fault.detail} ({fault.timing})" if fault.timing else fault.detail
    return f"Fault of {name} ({fault.kind}): {cause}"
