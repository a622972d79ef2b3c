"""How much use each part of a board and each card gets, for whoever balances them."""

from collections import Counter
from typing import Any

from raceway_cli.engine.events import Event


class BoardUse:
    """An observer that counts over any number of games. Each game's subclass says what."""

    def __init__(self) -> None:
        self.stops: Counter[int] = Counter()
        """How often a car ended a move on each place."""
        self.visits: Counter[int] = Counter()
        """The same, and also the times that a car drove over it, where that counts."""
        self.cards: Counter[str] = Counter()
        self.happenings: Counter[str] = Counter()

    def places(self) -> dict[int, str]:
        """A label for each place that a car can stand on, by its number."""
        return {}

    def watch(self, event: Event, state: Any) -> None:
        """Count an event."""
