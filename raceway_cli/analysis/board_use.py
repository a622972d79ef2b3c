"""How much use each part of a board and each card gets, for whoever balances them."""

from collections import Counter
from typing import Any

from msgspec import to_builtins

from raceway_cli.games.events import Event
from raceway_cli.games.monza import events as monza
from raceway_cli.games.monza.rules import TIRE
from raceway_cli.games.monza.setup import MonzaSetup
from raceway_cli.games.rolling_raceway import events as raceway
from raceway_cli.games.rolling_raceway.rules import SquareEffect
from raceway_cli.games.rolling_raceway.setup import RacewaySetup
from raceway_cli.games.setup import Setup


class BoardUse:
    """An observer that counts, over any number of games."""

    def __init__(self, setup: Setup) -> None:
        self._setup = setup
        self.stops: Counter[int] = Counter()
        """How often a car ended a move on each space, or landed on each square."""
        self.visits: Counter[int] = Counter()
        """The same, and also the times that a Monza car drove over it."""
        self.cards: Counter[str] = Counter()
        self.happenings: Counter[str] = Counter()
        if isinstance(setup, RacewaySetup):
            for kind, sets in setup.rules.cards.items():
                self.cards[f"{kind} drawn"] = 0
                self.cards.update({f"{kind} set of {n + 1} played": 0 for n in range(len(sets))})

    def places(self) -> dict[int, str]:
        """A label for each space that a car can stand on, or each square, by its id or index."""
        setup = self._setup
        if isinstance(setup, MonzaSetup):
            spaces = (s for s in setup.board.spaces if s.lane is not None and s.color != TIRE)
            return {s.id: f"space {s.id} ({s.color}, lane {(s.lane or 0) + 1})" for s in spaces}
        assert isinstance(setup, RacewaySetup)
        return {
            index: f"square {index + 1} ({square.name or _spelt(square.effect)})"
            for index, square in enumerate(setup.board.squares)
        }

    def watch(self, event: Event, state: Any) -> None:
        match event:
            case monza.Drove(path=path) if path:
                self.stops[path[-1].id] += 1
                self.visits.update(space.id for space in path)
                self.happenings["accelerator tiles spent"] += len(event.tiles)
                self.happenings["bonus steps"] += event.decision == "bonus"
            case monza.Drove(decision="move", had_choice=False):
                self.happenings["turns with no step to take"] += 1
            case monza.Rolled(purpose="reroll" | "turbo"):
                self.happenings["rerolls" if event.purpose == "reroll" else "turbo rolls"] += 1
            case monza.Bumped():
                self.happenings["bumps"] += 1
            case raceway.Moved() if event.to != event.start:
                assert isinstance(self._setup, RacewaySetup)
                if event.to < self._setup.track.goal:
                    self.stops[state.cars[event.seat].square] += 1
                    self.visits[state.cars[event.seat].square] += 1
            case raceway.Drew():
                self.cards[f"{event.card} drawn"] += 1
            case raceway.Played():
                self.cards[f"{event.card} set of {event.count} played"] += 1
            case raceway.Skipped():
                self.happenings["turns missed"] += 1
            case raceway.Robbed():
                self.happenings["robberies"] += 1
            case raceway.Stole():
                self.happenings["cards stolen"] += 1


def _spelt(effect: SquareEffect) -> str:
    return "".join(f"{key} {value}" for key, value in to_builtins(effect).items()) or "no effect"
