"""Where a roll takes a car, and which cards a hand can play or give.

A square acts on a car that lands on it; a car that did not move has not landed. With `chain`, a
square reached by a `move` acts too, unless it has already acted in this roll. `ignore` and
`reverse` meet a negative square before a shield does.
"""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import islice
from typing import Literal

from msgspec import Struct

from raceway_cli.games.rolling_raceway.board import RacewayBoard
from raceway_cli.games.rolling_raceway.rules import NO_EFFECT, Guard, RacewayRules, SquareEffect
from raceway_cli.games.rolling_raceway.state import Cards, CardSet, Give

MAX_GIVES = 5000
NO_SET = CardSet(None, 0, None)

Cause = Literal["roll", "move", "reverse", "advance"]
Place = tuple[int, int, int]
"""A car's progress, lap and square."""


class Landing(Struct, frozen=True, gc=False):
    """Where one roll ends."""

    place: Place
    hops: tuple[tuple[Cause, int], ...]
    """Each move of the car on the way, with the progress after it."""
    effect: SquareEffect = NO_EFFECT
    """A `draw`, `rob` or `skip` that is still to be carried out."""
    spared_by: Guard | None = None
    """What stopped a negative square. `reverse` earns another roll; a `shield` is used up."""

    @property
    def progress(self) -> int:
        return self.place[0]


class Track:
    """A board under a set of rules. It remembers landings and hands, which come round again."""

    def __init__(self, rules: RacewayRules, board: RacewayBoard) -> None:
        self.rules = rules
        self.squares = board.squares
        self.goal = rules.laps * len(board.squares)
        # A landing on a board of long chains is large, so fewer of those are kept.
        movers = sum(square.effect.move is not None for square in board.squares)
        self.land = lru_cache(min(1 << 16, 500_000 // (movers + 1)))(self._land)
        most_sets = 1 + 3 * len(rules.cards) * rules.players.max
        self.sets = lru_cache(1_000_000 // most_sets)(self._sets)

    def place(self, progress: int) -> Place:
        laps_done, square = divmod(progress, len(self.squares))
        return progress, laps_done + 1, square

    def _land(self, progress: int, total: int, guard: Guard | None, shield: bool) -> Landing:
        hops: list[tuple[Cause, int]] = []
        acted = set()
        cause: Cause = "roll"
        while True:
            start, progress = progress, self._moved(progress, total)
            hops.append((cause, progress))
            index = progress % len(self.squares)
            acts = cause == "roll" or (cause != "advance" and self.rules.chain)
            if not acts or progress == start or progress >= self.goal or index in acted:
                return Landing(self.place(progress), tuple(hops))
            acted.add(index)

            effect = self.squares[index].effect
            if effect.move and effect.move < 0 and guard == "reverse":
                cause, total = "reverse", -effect.move
            elif effect.negative and (guard or shield):
                return Landing(self.place(progress), tuple(hops), spared_by=guard or "shield")
            elif effect.move:
                cause, total = "move", effect.move
            elif effect.advance:
                cause, total = "advance", self._distance(index, effect.advance)
            else:
                return Landing(self.place(progress), tuple(hops), effect)

    def _moved(self, progress: int, distance: int) -> int:
        if self.rules.finish == "stay" and progress + distance > self.goal:
            return progress
        return max(progress + distance, 0)

    def _distance(self, index: int, name: str) -> int:
        size = len(self.squares)
        return next(n for n in range(1, size + 1) if self.squares[(index + n) % size].name == name)

    def _sets(
        self, hand: tuple[int, ...], shield: bool, opponents: tuple[int, ...]
    ) -> tuple[CardSet, ...]:
        """The legal moves at `play`, for a hand counted by kind."""
        legal = [NO_SET]
        for (kind, effects), held in zip(self.rules.cards.items(), hand, strict=True):
            for count, effect in enumerate(effects[:held], 1):
                if effect.stun:
                    legal += [CardSet(kind, count, target) for target in opponents]
                elif not (effect.guard == "shield" and shield):
                    legal.append(CardSet(kind, count, None))
        return tuple(legal)


def gives(hand: Cards, to: int) -> list[Give]:
    """The ways to give half of a hand, rounded up. Hands have no limit, so this list has one."""
    half = (sum(hand.values()) + 1) // 2
    splits = islice(_splits(list(hand.values()), half), MAX_GIVES)
    return [Give(dict(zip(hand, split, strict=True)), to) for split in splits]


def _splits(held: Sequence[int], total: int) -> Iterator[tuple[int, ...]]:
    if not held:
        yield ()
        return
    for count in range(max(0, total - sum(held[1:])), min(held[0], total) + 1):
        for rest in _splits(held[1:], total - count):
            yield count, *rest
