"""What happens in a game, for whoever watches. Each game adds events of its own."""

from collections.abc import Callable, Sequence
from typing import Any

from msgspec import Struct


class Event(Struct, frozen=True, tag_field="event", tag=str.lower):
    """Something that `seat` did or suffered. An observer hears of it once the state shows it."""

    seat: int

    def tell(self, names: Sequence[str]) -> str:
        """The event as a sentence, given the players' names by seat."""
        raise NotImplementedError


Observer = Callable[[Event, Any], None]
"""Called with each event and the game's live state."""


class TurnBegan(Event, frozen=True):
    def tell(self, names: Sequence[str]) -> str:
        return f"It is {names[self.seat]}'s turn."


class Forfeited(Event, frozen=True):
    def tell(self, names: Sequence[str]) -> str:
        return f"{names[self.seat]} forfeits and leaves the track."


class Rolled(Event, frozen=True):
    """Dice came up, in a game that has no events of its own."""

    pips: tuple[int, ...]

    def tell(self, names: Sequence[str]) -> str:
        return f"{names[self.seat]} rolls {', '.join(map(str, self.pips))}."


class Chose(Event, frozen=True):
    """A move was made, in a game that has no events of its own."""

    describe: Callable[[Any, Sequence[str]], str]
    move: Any

    def tell(self, names: Sequence[str]) -> str:
        return f"{names[self.seat]}: {self.describe(self.move, names)}."
