"""Where a roll takes a car.

A square acts on a car that lands on it; a car that did not move has not landed. With `chain`, a
square reached by a `move`, `goto` or `repeat` acts too, unless it has already acted in this roll.
`ignore` and `reverse` meet a negative square before a shield does.
"""

from typing import Final, Literal

from raceway_cli.games.rolling_raceway.board import RacewayBoard, turns_can_loop
from raceway_cli.games.rolling_raceway.cards import Sets
from raceway_cli.games.rolling_raceway.rules import (
    MAX_EXTRA_ROLLS,
    NO_EFFECT,
    Guard,
    RacewayRules,
    SquareEffect,
)
from raceway_cli.games.rolling_raceway.state import Cards

Cause = Literal["roll", "move", "reverse", "advance", "repeat", "bounce"]

_MAX_REMEMBERED: Final = 150_000  # hops, since a landing on a board of long chains has many


class Landing:
    """Where one roll ends, and what the square there has still to do: `draw`, `skip` or `rob`.

    `hops` has each move of the car on the way, with the progress after it. `spared_by` is what
    stopped a negative square; a `shield` is used up by that. `again` counts the rolls that the
    square earns, as a `skip` does under `reverse`.
    """

    def __init__(
        self, hops: list[tuple[Cause, int]], effect: SquareEffect, spared_by: Guard | None
    ) -> None:
        self.hops = hops
        self.progress: int = hops[-1][1]
        self.draw: str | None = effect.draw
        self.skip: int = effect.skip or 0
        self.rob: bool = effect.rob is not None
        self.spared_by = spared_by
        self.again: int = 1 if spared_by == "reverse" else effect.again or 0


class Track:
    """A board under a set of rules. It remembers landings, which come round again."""

    def __init__(self, rules: RacewayRules, board: RacewayBoard) -> None:
        self.rules = rules
        self.board = board
        self.dice: int = rules.dice
        self.sides: int = rules.sides
        most_dice = max(
            [rules.dice, *[effect.dice or 0 for sets in rules.cards.values() for effect in sets]]
        )
        self.ways: list[int] = [rules.sides**dice for dice in range(most_dice + 1)]
        self.max_rounds: int = rules.max_rounds
        self.squares = board.squares
        self.count_from: int = board.count_from
        self.lap = len(board.squares)
        self.goal: int = rules.laps * self.lap
        self.sets = Sets(rules)
        starting = rules.cards_at_start
        self.starting_cards: Cards = {kind: starting.get(kind, 0) for kind in rules.cards}
        self.has_cards = bool(starting) or any(square.effect.draw for square in board.squares)
        self.again_on = frozenset(rules.lucky_totals)
        self.has_again_on = bool(self.again_on)
        self.can_loop = turns_can_loop(board.squares, rules)
        self._plain = [square.effect == NO_EFFECT for square in board.squares]
        self._landings: dict[int, Landing] = {}
        self._size = 0

    def is_plain(self, progress: int) -> bool:
        """Whether the square at this progress has no effect."""
        return self._plain[progress % self.lap]

    def shift(self, index: int) -> int:
        """How far the `move` or `goto` of a square sends a car; back if negative."""
        effect = self.squares[index].effect
        return effect.move or 0 if effect.goto is None else effect.goto - index

    def rolls_owed(self, owed: int, made: int, pips: int, landing: Landing) -> int:
        """The rolls owed after a roll of `pips`, given those `owed` and `made` before it."""
        owed += landing.again + (1 if pips in self.again_on else 0)
        return min(owed, MAX_EXTRA_ROLLS - made) if self.can_loop else owed

    def land(self, progress: int, total: int, guard: Guard | None, shield: bool) -> Landing:
        """Where a roll of `total` takes a car that is short of the goal."""
        protection = (1 if shield else 0) if guard is None else (2 if guard == "ignore" else 3)
        key = (total * self.goal + progress) * 4 + protection
        landing = self._landings.get(key)
        if landing is None:
            if self._size > _MAX_REMEMBERED:
                self._landings, self._size = {}, 0
            landing = self._landings[key] = self._land(progress, total, guard, shield)
            self._size += len(landing.hops)
        return landing

    def _land(self, progress: int, total: int, guard: Guard | None, shield: bool) -> Landing:
        hops: list[tuple[Cause, int]] = []
        acted = set()
        cause: Cause = "roll"
        while True:
            start, progress = progress, self._moved(progress, total)
            if progress > self.goal and self.rules.finish == "bounce":
                hops.append((cause, self.goal))
                progress = max(2 * self.goal - progress, 0)
                hops.append(("bounce", progress))
                total = -total  # a `repeat` goes on the way that the car is going
            else:
                hops.append((cause, progress))
                if progress == start:
                    return Landing(hops, NO_EFFECT, None)
            index = progress % self.lap
            acts = cause == "roll" or (cause != "advance" and self.rules.chain)
            if not acts or progress >= self.goal or index in acted:
                return Landing(hops, NO_EFFECT, None)
            acted.add(index)

            effect = self.squares[index].effect
            shift = total if effect.repeat else self.shift(index)
            if shift < 0 and guard == "reverse":
                cause, total = "reverse", -shift
            elif (shift < 0 or effect.skip) and (guard or shield):
                return Landing(hops, NO_EFFECT, guard or "shield")
            elif shift:
                cause, total = "repeat" if effect.repeat else "move", shift
            elif effect.advance:
                cause, total = "advance", self._distance(index, effect.advance)
            else:
                return Landing(hops, effect, None)

    def _moved(self, progress: int, distance: int) -> int:
        if self.rules.finish == "stay" and progress + distance > self.goal:
            return progress
        return max(progress + distance, 0)

    def _distance(self, index: int, name: str) -> int:
        """How far it is to the next square of that name."""
        distance = 1
        while self.squares[(index + distance) % self.lap].name != name:
            distance += 1
        return distance

    def where(self, progress: int) -> str:
        """A place in a few words."""
        if progress >= self.goal:
            return "the finish"
        laps_done, index = divmod(progress, self.lap)
        return self.square_name(index, f" of lap {laps_done + 1}" if self.rules.laps > 1 else "")

    def square_name(self, index: int, lap: str = "") -> str:
        """A square by its number, and by its name if it has an effect."""
        name, numbered = self.squares[index].name, f"square {index + self.count_from}{lap}"
        return f"{numbered} ({name})" if name and not self._plain[index] else numbered
