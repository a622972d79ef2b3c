"""Which sets a hand can play, and how it can be split for the bandit."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Final

from raceway_cli.games.rolling_raceway.rules import Guard, RacewayRules, SetEffect
from raceway_cli.games.rolling_raceway.state import Cards, CardSet, Give

MAX_GIVES: Final = 5000
LARGEST_SET: Final = 3
_MAX_REMEMBERED: Final = 300_000


class Play:
    """A legal move at `play`, with what it does. An effect that it lacks is 0."""

    def __init__(self, move: CardSet, effect: SetEffect) -> None:
        self.move = move
        self.effect = effect
        self.card: str = move.card or ""
        self.count: int = move.count
        self.target: int = move.target or 0
        self.add: int = effect.add or 0
        self.add_if_shared: int = effect.add_if_shared or 0
        self.dice: int = effect.dice or 0
        self.stun: int = effect.stun or 0
        self.push: int = effect.push or 0
        self.steal: int = effect.steal or 0
        self.shield: bool = effect.guard == "shield"
        self.guard: Guard | None = None if self.shield else effect.guard


class Plays:
    """The legal moves at one `play` decision, playing nothing first."""

    def __init__(self, options: list[Play]) -> None:
        self.options = options
        self.legal: tuple[CardSet, ...] = tuple([play.move for play in options])


NO_CARDS: Final = Play(CardSet(None, 0, None), SetEffect())


class Hand:
    """A car's cards. It never changes, so positions share it, and the results cached on it."""

    def __init__(self, cards: Cards) -> None:
        self.cards = cards
        self.size = sum(cards.values())
        self.after_drawing: dict[str, Hand] = {}
        self.plays: dict[int, Plays] = {}


class Sets:
    """The hands of one rule set and what they can play, which it remembers, since hands recur."""

    def __init__(self, rules: RacewayRules) -> None:
        self._effects = rules.cards
        self._hands: dict[tuple[int, ...], Hand] = {}
        self._plays: dict[tuple[int, bool, tuple[int, ...]], Plays] = {}
        self._size = 0

    def hand(self, cards: Cards) -> Hand:
        """The hand of these cards, which are by kind in the rules' order."""
        key = tuple(cards.values())
        hand = self._hands.get(key)
        if hand is None:
            self._grow(10 + len(cards))
            hand = self._hands[key] = Hand(cards)
        return hand

    def with_more(self, hand: Hand, kind: str, count: int) -> Hand:
        """A hand with more cards of a kind, or for a negative count with fewer."""
        if count == 1 and (known := hand.after_drawing.get(kind)):
            return known
        changed = self.hand(hand.cards | {kind: hand.cards[kind] + count})
        if count == 1:
            hand.after_drawing[kind] = changed
        return changed

    def plays(self, hand: Hand, shield: bool, opponents: int) -> Plays:
        """What a car can play. `opponents` has a bit for each seat that it could stun."""
        key = ~opponents if shield else opponents
        plays = hand.plays.get(key)
        if plays is None:
            plays = hand.plays[key] = self._shared_plays(hand, shield, opponents)
        return plays

    def _shared_plays(self, hand: Hand, shield: bool, opponents: int) -> Plays:
        key = opponents, shield, tuple([min(held, LARGEST_SET) for held in hand.cards.values()])
        if key not in self._plays:
            plays = self._list(hand.cards, shield, opponents)
            self._grow(3 * len(plays.options))
            self._plays[key] = plays
        return self._plays[key]

    def _grow(self, size: int) -> None:
        self._size += size
        if self._size > _MAX_REMEMBERED:
            for hand in self._hands.values():
                hand.after_drawing.clear()
                hand.plays.clear()
            self._hands, self._plays, self._size = {}, {}, 0

    def _list(self, hand: Cards, shield: bool, opponents: int) -> Plays:
        targets = [seat for seat in range(opponents.bit_length()) if opponents >> seat & 1]
        options = [NO_CARDS]
        for kind, effects in self._effects.items():
            for count, effect in enumerate(effects[: hand[kind]], 1):
                if effect.stun:
                    options += [Play(CardSet(kind, count, target), effect) for target in targets]
                elif not (effect.guard == "shield" and shield):
                    options.append(Play(CardSet(kind, count, None), effect))
        return Plays(options)


def gives(hand: Cards, to: int) -> list[Give]:
    """The ways to give half of a hand, rounded up. Hands have no limit, so this list has one."""
    half = (sum(hand.values()) + 1) // 2
    splits = islice(_splits(list(hand.values()), half), MAX_GIVES)
    return [Give(dict(zip(hand, split, strict=True)), to) for split in splits]


def _splits(held: Sequence[int], total: int) -> Iterator[tuple[int, ...]]:
    if not held:
        yield ()
        return
    others = held[1:]
    for count in range(max(0, total - sum(others)), min(held[0], total) + 1):
        for rest in _splits(others, total - count):
            yield count, *rest
