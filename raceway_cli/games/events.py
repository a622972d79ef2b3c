"""What happens in a game, for whoever watches. Each game adds events of its own."""

from collections.abc import Sequence

from msgspec import Struct


class Event(Struct, frozen=True, tag_field="event", tag=str.lower):
    """Something that `seat` did or suffered. An observer hears of it once the state shows it."""

    seat: int

    def tell(self, names: Sequence[str]) -> str:
        """The event as a sentence, given the players' names by seat."""
        raise NotImplementedError


class TurnBegan(Event, frozen=True):
    def tell(self, names: Sequence[str]) -> str:
        return f"It is {names[self.seat]}'s turn."


class Forfeited(Event, frozen=True):
    def tell(self, names: Sequence[str]) -> str:
        return f"{names[self.seat]} forfeits and leaves the track."


def counted(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def listed(words: Sequence[str]) -> str:
    """`a`, `a and b`, or `a, b and c`."""
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))
