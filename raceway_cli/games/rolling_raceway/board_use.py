"""What `stats` counts in games of Rolling Raceway."""

from typing import Any

from msgspec import to_builtins

from raceway_cli.engine.events import Event
from raceway_cli.engine.view import BoardUse
from raceway_cli.games.rolling_raceway import events
from raceway_cli.games.rolling_raceway.rules import SquareEffect
from raceway_cli.games.rolling_raceway.track import Track


class RacewayUse(BoardUse):
    def __init__(self, track: Track) -> None:
        super().__init__()
        self._track = track
        for kind, sets in track.rules.cards.items():
            self.cards[f"{kind} drawn"] = 0
            self.cards.update({f"{kind} set of {n + 1} played": 0 for n in range(len(sets))})

    def places(self) -> dict[int, str]:
        count_from = self._track.count_from
        return {
            index: f"square {index + count_from} ({square.name or _effect_in_words(square.effect)})"
            for index, square in enumerate(self._track.squares)
        }

    def watch(self, event: Event, state: Any) -> None:
        match event:
            case events.Moved() if event.to != event.start and event.to < self._track.goal:
                self.stops[event.to % self._track.lap] += 1
                self.visits[event.to % self._track.lap] += 1
            case events.Drew():
                self.cards[f"{event.card} drawn"] += 1
            case events.Played():
                self.cards[f"{event.card} set of {event.count} played"] += 1
            case events.Rolled() if event.purpose.startswith("again") and self._track.can_loop:
                self.happenings["extra rolls"] += 1
            case events.Skipped():
                self.happenings["turns missed"] += 1
            case events.Robbed():
                self.happenings["robberies"] += 1
            case events.Stole():
                self.happenings["cards stolen"] += 1


def _effect_in_words(effect: SquareEffect) -> str:
    return "".join(f"{key} {value}" for key, value in to_builtins(effect).items()) or "no effect"
