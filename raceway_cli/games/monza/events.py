"""What happens in a turn of Monza."""

from collections.abc import Sequence

from raceway_cli.engine.events import Event
from raceway_cli.games.monza.board import Space
from raceway_cli.games.monza.state import Colors
from raceway_cli.text import counted, listed


def where(space: Space) -> str:
    if space.lane is None:
        return f"the {space.color}"
    return f"space {space.id} (lane {space.lane + 1}, progress {space.front})"


class Rolled(Event, frozen=True):
    """`dice` came up. After a reroll, the state has them among the dice that were kept."""

    purpose: str
    dice: Colors
    picked: Colors = ()

    def tell(self, names: Sequence[str]) -> str:
        name, dice = names[self.seat], ", ".join(self.dice)
        if self.purpose == "reroll":
            return f"{name} spends an extra-roll tile on {listed(self.picked)}, and gets {dice}."
        if self.purpose == "turbo":
            return f"{name} used every die, and rolls the turbo: {dice}."
        return f"{name} rolls {dice}."


class Drove(Event, frozen=True):
    """A `move`, `turbo` or `bonus` from `start` over `path`, which is empty to stay put.

    `dice` and `tiles` are those that paid for it.
    """

    decision: str
    start: Space
    path: tuple[Space, ...]
    dice: Colors
    tiles: Colors
    had_choice: bool

    def tell(self, names: Sequence[str]) -> str:
        name = names[self.seat]
        if self.decision == "bonus":
            if not self.path:
                return f"{name} {'declines' if self.had_choice else 'has no room for'} a bonus."
            return f"{name} takes a bonus step to {where(self.path[-1])}."
        if not self.path:
            return f"{name} {'stays' if self.had_choice else 'is stuck'} on {where(self.start)}."
        colors = ", ".join(space.color for space in self.path if space.lane is not None)
        noun = "tile" if len(self.tiles) == 1 else "tiles"
        tiles = f", spending the {listed(self.tiles)} {noun}" if self.tiles else ""
        over = f"over {colors} " if colors else ""
        return f"{name} drives {over}to {where(self.path[-1])}{tiles}."


class Bumped(Event, frozen=True):
    by: int
    start: Space
    to: Space

    def tell(self, names: Sequence[str]) -> str:
        return f"{names[self.by]} bumps {names[self.seat]} back to {where(self.to)}."


class Finished(Event, frozen=True):
    steps: int

    def tell(self, names: Sequence[str]) -> str:
        steps = counted(self.steps, "step")
        return f"{names[self.seat]} finishes in {steps}; this round is the last."


class TieBreak(Event, frozen=True):
    """Several cars finished in the last round, in these `steps` by seat. None beat `seat`."""

    steps: dict[int, int]

    def tell(self, names: Sequence[str]) -> str:
        ranked = sorted(self.steps.items(), key=lambda entry: entry[1])
        took = listed([f"{names[seat]} took {steps}" for seat, steps in ranked])
        return f"Of the cars that finished, the fewest steps in the last turn win: {took}."
