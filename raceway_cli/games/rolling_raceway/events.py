"""What happens in a turn of Rolling Raceway."""

from collections.abc import Sequence

from raceway_cli.engine.events import Event
from raceway_cli.games.rolling_raceway.rules import Guard, SetEffect
from raceway_cli.games.rolling_raceway.state import Cards
from raceway_cli.text import counted, listed


def tell_cards(cards: Cards) -> str:
    return listed([f"{count} {kind}" for kind, count in cards.items() if count]) or "nothing"


def tell_set(effect: SetEffect, target: str) -> str:
    """What a set does. `target` is whom a stun hits."""
    if effect.add:
        return f"add {effect.add} to the roll"
    if effect.dice:
        return f"roll {counted(effect.dice, 'die', 'dice')}"
    if effect.stun:
        return f"stun {target}"
    if effect.add_if_shared:
        return f"add {effect.add_if_shared} if the square is shared"
    if effect.push:
        return f"push cars on plain squares back {effect.push}"
    if effect.steal:
        return f"steal {counted(effect.steal, 'card')} from each opponent"
    if effect.guard == "shield":
        return "raise a shield"
    return f"{effect.guard} negative squares this turn" if effect.guard else "no effect"


class Rolled(Event, frozen=True):
    """`dice` came up, in pips; the car has not moved yet. `guard` holds for this roll."""

    purpose: str
    dice: tuple[int, ...]
    added: int = 0
    guard: Guard | None = None

    def tell(self, names: Sequence[str]) -> str:
        terms = [*map(str, self.dice), *([f"{self.added} for cards"] if self.added else [])]
        total = f" = {sum(self.dice) + self.added}" if len(terms) > 1 else ""
        purpose = self.purpose.rstrip("0123456789")
        why = {"order": " to see who starts", "again": " again"}.get(purpose, "")
        return f"{names[self.seat]} rolls{why}: {' + '.join(terms)}{total}."


class Starts(Event, frozen=True):
    def tell(self, names: Sequence[str]) -> str:
        return f"{names[self.seat]} starts."


class Skipped(Event, frozen=True):
    def tell(self, names: Sequence[str]) -> str:
        return f"{names[self.seat]} misses this turn."


class Played(Event, frozen=True):
    """The cards have left the hand; their effect is still to come."""

    card: str
    count: int
    target: int | None
    effect: SetEffect

    def tell(self, names: Sequence[str]) -> str:
        effect = tell_set(self.effect, "" if self.target is None else names[self.target])
        return f"{names[self.seat]} plays {counted(self.count, self.card + ' card')}: {effect}."


class Moved(Event, frozen=True):
    """The car went from progress `start` to `to`, for one of the causes in `tell`."""

    cause: str
    start: int
    to: int
    place: str

    def tell(self, names: Sequence[str]) -> str:
        name, distance = names[self.seat], abs(self.to - self.start)
        if not distance:
            return f"{name} cannot go that far, and stays on {self.place}."
        how = {
            "roll": "drives",
            "move": f"is sent {'forward' if self.to > self.start else 'back'} {distance}",
            "reverse": f"reverses the square and goes forward {distance}",
            "advance": "races ahead",
            "repeat": f"goes as far again, {'on' if self.to > self.start else 'back'}",
            "bounce": f"overshoots, and bounces back {distance}",
            "push": f"is pushed back {distance}",
        }[self.cause]
        return f"{name} {how} to {self.place}."


class Drew(Event, frozen=True):
    card: str

    def tell(self, names: Sequence[str]) -> str:
        return f"{names[self.seat]} draws one {self.card} card."


class Stalled(Event, frozen=True):
    """The car owes `skips` more turns, for a square or a stun."""

    skips: int

    def tell(self, names: Sequence[str]) -> str:
        return f"{names[self.seat]} will miss {counted(self.skips, 'turn')}."


class Spared(Event, frozen=True):
    """A negative square or a stun did nothing."""

    by: Guard

    def tell(self, names: Sequence[str]) -> str:
        name = names[self.seat]
        if self.by == "shield":
            return f"{name}'s shield takes the hit, and is gone."
        if self.by == "reverse":
            return f"{name} turns the missed turn into another roll."
        return f"{name} ignores the square."


class Stole(Event, frozen=True):
    victim: int
    card: str

    def tell(self, names: Sequence[str]) -> str:
        return f"{names[self.seat]} steals one {self.card} card from {names[self.victim]}."


class Robbed(Event, frozen=True):
    lost: Cards
    given: Cards
    to: int

    def tell(self, names: Sequence[str]) -> str:
        return (
            f"The bandit robs the leader, {names[self.seat]}, of {tell_cards(self.lost)}; "
            f"{names[self.to]} gets {tell_cards(self.given)}."
        )


class FoundNothing(Event, frozen=True):
    """The bandit left the leader as it was, since it has no cards or is racing `alone`."""

    alone: bool

    def tell(self, names: Sequence[str]) -> str:
        if self.alone:
            return f"The bandit lets {names[self.seat]} pass: no other car is racing."
        return f"The bandit finds nothing: the leader, {names[self.seat]}, has no cards."
