"""What `stats` counts in games of Monza."""

from typing import Any

from raceway_cli.engine.events import Event
from raceway_cli.engine.view import BoardUse
from raceway_cli.games.monza.board import MonzaBoard
from raceway_cli.games.monza.events import Bumped, Drove, Rolled
from raceway_cli.games.monza.rules import TIRE


class MonzaUse(BoardUse):
    def __init__(self, board: MonzaBoard) -> None:
        super().__init__()
        self._board = board

    def places(self) -> dict[int, str]:
        return {
            space.id: f"space {space.id} ({space.color}, lane {space.lane + 1})"
            for space in self._board.spaces
            if space.lane is not None and space.color != TIRE
        }

    def watch(self, event: Event, state: Any) -> None:
        match event:
            case Drove(path=path) if path:
                self.stops[path[-1].id] += 1
                self.visits.update(space.id for space in path)
                self.happenings["accelerator tiles spent"] += len(event.tiles)
                if event.decision == "bonus":
                    self.happenings["bonus steps"] += 1
            case Drove(decision="move", had_choice=False):
                self.happenings["turns with no step to take"] += 1
            case Rolled(purpose="reroll"):
                self.happenings["rerolls"] += 1
            case Rolled(purpose="turbo"):
                self.happenings["turbo rolls"] += 1
            case Bumped():
                self.happenings["bumps"] += 1
