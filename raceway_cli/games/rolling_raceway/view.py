"""How Rolling Raceway looks: its squares, dice, cards and shields, and its menu of moves."""

from collections.abc import Sequence
from math import ceil

from markupsafe import Markup

from raceway_cli.engine.decision import Decision
from raceway_cli.engine.events import Event
from raceway_cli.engine.view import SHORT_LIST, BoardView, Cell, Face, Menu, Piece
from raceway_cli.games.rolling_raceway.board import Square
from raceway_cli.games.rolling_raceway.events import (
    Moved,
    Robbed,
    Rolled,
    Stalled,
    tell_cards,
    tell_set,
)
from raceway_cli.games.rolling_raceway.rules import MAX_EXTRA_ROLLS, NO_EFFECT, SetEffect
from raceway_cli.games.rolling_raceway.state import CardSet, Give, RacewayCar, RacewayState
from raceway_cli.games.rolling_raceway.track import Track
from raceway_cli.text import counted, listed
from raceway_cli.views.drawing.palette import INK, PAINTS, PAPER, letters
from raceway_cli.views.drawing.svg import join, label, tag

_MASK = "M-19-5q19-9 38 0q1 13-9 14q-6 0-10-5q-4 5-10 5q-10-1-9-14z"
_EYES = "M-14 0q5 7 10 0q-5-4-10 0zM4 0q5 7 10 0q-5-4-10 0z"
_OCTAGON = "M-6-14h12l8 8v12l-8 8h-12l-8-8v-12z"

_BANDIT_ICON = tag("path", d=_MASK + _EYES, fill=PAPER, fill_rule="evenodd")
_BOLT_ICON = tag("path", d="M4-16-10 3h8l-3 13L10-4H2z", fill=INK)
_REPEAT_ICON = tag("path", d="M-13-10-1 0-13 10zM1-10 13 0 1 10z", fill=INK)

_CARDS = (
    *("#f7ab6b", "#92c1f5", "#cbaaf2", "#f3b0d2", "#8edbd3", "#d5c48f"),
    *("#c5e07a", "#aab3f7", "#e0a79b", "#b9c6cf", "#fbd3a5", "#bfe6f7"),
)
_FORWARD, _BACK, _BANDIT = "#5cc276", PAINTS["red"], "#4a3b63"
_LONGEST_ROUTE = 24
_MOST_SETS = 10


class RacewayView(BoardView):
    title = "Rolling Raceway"
    lanes = 1
    start = None

    def __init__(self, track: Track) -> None:
        self._rules = rules = track.rules
        self._squares = squares = track.board.squares
        self._count_from = track.board.count_from
        self._goal = track.goal
        letter = letters(rules.cards)
        self._cards = {
            kind: Face(paint, letter[kind], _card_icon(letter[kind]))
            for kind, paint in zip(rules.cards, _CARDS, strict=False)
        }
        self.board = track.board.name
        self.finish = len(squares)
        self.cells = [self._cell(index, square) for index, square in enumerate(squares)]

    def _cell(self, index: int, square: Square) -> Cell:
        target = self._target(index, square)
        face = self._face(square, index, target)
        return Cell(index, self._number(index), 0, index, index + 1, face, target)

    def _number(self, index: int) -> str:
        return str(index + self._count_from)

    def _target(self, index: int, square: Square) -> int | None:
        """The location that a square's move leads to, if that is the same on every lap."""
        if not square.effect.move:
            return None if square.effect.goto == index else square.effect.goto
        target = index + square.effect.move
        farthest = self.finish if self._rules.laps == 1 else self.finish - 1
        return target if 0 <= target <= farthest else None

    def _face(self, square: Square, index: int, target: int | None = None) -> Face:
        effect, name = square.effect, square.name
        if effect.draw:
            card = self._cards[effect.draw]
            return Face(card.paint, card.mark, card.icon, name or effect.draw)
        if effect.rob:
            return Face(_BANDIT, "", _BANDIT_ICON, name or "bandit")
        if effect.advance:
            return Face(PAINTS["yellow"], "", _BOLT_ICON, name or f">{effect.advance}")
        if effect.skip:
            icon = _stop_sign_icon(effect.skip)
            return Face(PAINTS["maroon"], str(effect.skip), icon, name or f"miss {effect.skip}")
        if effect.move:
            paint = _FORWARD if effect.move > 0 else _BACK
            caption = "" if target is None else f"to {self._number(target)}"
            return Face(paint, f"{effect.move:+}", None, name or caption)
        if effect.goto is not None:
            paint = _BACK if effect.goto < index else _FORWARD
            number = self._number(effect.goto)
            return Face(paint, f">{number}", None, name or f"to {number}")
        if effect.repeat:
            return Face(PAINTS["turquoise"], ">>", _REPEAT_ICON, name or "repeat")
        if effect.again:
            mark = f"@{effect.again}"
            return Face(PAINTS["lime"], mark, _die_icon(effect.again), name or "again")
        # A plain square shows its name only when some other square sends cars to it.
        sought = name and any(name == other.effect.advance for other in self._squares)
        return Face(PAINTS["white"], caption=name if name and sought else "")

    def legend(self) -> list[tuple[Face, str]]:
        entries: dict[str, Face] = {}
        for index, square in enumerate(self._squares):
            if square.effect != NO_EFFECT and (meaning := _tell_square(square)) not in entries:
                entries[meaning] = self._face(square, index)
        return [(face, meaning) for meaning, face in entries.items()]

    def card_legend(self) -> list[tuple[Face, str]]:
        entries = []
        for kind, sets in self._rules.cards.items():
            uses = (f"{n} to {_tell_use(effect)}" for n, effect in enumerate(sets, 1))
            entries.append((self._cards[kind], f"{kind} cards: play " + "; ".join(uses)))
        return entries

    def reminder(self) -> str:
        rules = self._rules
        squares = [square.effect for square in self._squares]
        sets = [effect for effects in rules.cards.values() for effect in effects]
        guards = {effect.guard for effect in sets}
        laps, dice = counted(rules.laps, "lap"), counted(rules.dice, "die", "dice")
        if rules.sides != 6:
            dice += f" of {rules.sides} sides"
        sent = "acts too, but only once in a roll" if rules.chain else "does nothing"
        hand, lucky = rules.cards_at_start, listed([str(total) for total in rules.lucky_totals])
        sends = any(e.move or e.repeat or e.goto is not None for e in squares)
        senders = "+, - or >" if any(e.repeat or e.goto is not None for e in squares) else "+ or -"
        sentences = {
            f"Start on square {self._number(0)}. The first to drive {laps} wins.": True,
            f"The finish line counts as square {self._number(self.finish)}.": rules.laps == 1,
            "The highest roll goes first.": rules.first != "seat-order",
            f"Everyone starts with these cards: {tell_cards(hand)}.": bool(hand),
            "Before you roll, you may play one set of cards.": bool(sets),
            f"Roll {dice}, drive that far, and do what the square says.": True,
            f"These totals of the dice earn another roll: {lucky}.": bool(lucky),
            f"A turn has at most {MAX_EXTRA_ROLLS} extra rolls.": bool(lucky)
            or any(effect.again for effect in squares),
            f"A square that a {senders} square sends you to {sent}.": sends,
            "A square that you are pushed to does nothing.": any(effect.push for effect in sets),
            "A negative square sends you back or makes you miss a turn.": any(guards),
            "Reversed, it sends you as far forward, or lets you roll again.": "reverse" in guards,
            "A shield stays up until it stops one negative square or stun; "
            "you can have only one.": "shield" in guards,
            "Of level cars, the bandit counts the next to move as ahead.": any(
                effect.rob for effect in squares
            ),
            "A move that would overshoot the finish is lost.": rules.finish == "stay",
            "A move that overshoots the finish counts back from it.": rules.finish == "bounce",
        }
        return " ".join(sentence for sentence, applies in sentences.items() if applies)

    def car_paint(self, seat: int) -> str:
        return list(PAINTS.values())[seat]

    def location(self, car: RacewayCar) -> int:
        return self._location(car.progress)

    def _location(self, progress: int) -> int:
        return self.finish if progress >= self._goal else progress % len(self._squares)

    def where(self, car: RacewayCar) -> str:
        if car.progress >= self._goal:
            return "finished"
        laps = self._rules.laps
        square = f"square {self._number(car.square)}"
        return f"{square}, lap {car.lap} of {laps}" if laps > 1 else square

    def hand(self, car: RacewayCar) -> list[Piece]:
        pieces = [
            Piece("card", f"{held} {kind}", self._cards[kind].paint, counted(held, f"{kind} card"))
            for kind, held in car.cards.items()
            if held
        ]
        if car.shield:
            pieces.append(Piece("badge", "shield", PAINTS["cyan"], "shield"))
        if car.skips:
            pieces.append(Piece("badge", f"misses {car.skips}", PAINTS["maroon"], "turns to miss"))
        return pieces

    def dice(self, state: RacewayState, event: Event | None = None) -> list[Piece]:
        if not isinstance(event, Rolled):
            return []
        pieces = [Piece("die", str(pips), PAINTS["white"], str(pips)) for pips in event.dice]
        if event.added:
            pieces.append(Piece("card", f"+{event.added}", _FORWARD, "added by cards"))
        return pieces

    def route(self, event: Event) -> list[int]:
        if not isinstance(event, Moved) or event.start == event.to:
            return []
        if self.takes_link(event):
            return [self._location(event.start), self._location(event.to)]
        distance = min(event.to, self._goal) - event.start
        steps = min(abs(distance), _LONGEST_ROUTE)
        return [self._location(event.start + distance * step // steps) for step in range(steps + 1)]

    def takes_link(self, event: Event) -> bool:
        if not isinstance(event, Moved) or event.cause != "move":
            return False
        return self.cells[self._location(event.start)].leads_to == self._location(event.to)

    def is_setback(self, event: Event) -> bool:
        if isinstance(event, Moved):
            return event.to < event.start
        return isinstance(event, Robbed | Stalled)


def _tell_use(effect: SetEffect) -> str:
    """What a set does, in more detail than the commentary gives."""
    if effect.stun:
        return f"stun an opponent, who misses {counted(effect.stun, 'turn')}"
    if effect.push:
        return f"push all cars on plain squares back {effect.push}, yours too"
    if effect.steal:
        return f"steal {counted(effect.steal, 'card')} at random from each opponent"
    if effect.add_if_shared:
        return f"add {effect.add_if_shared} to the roll if another car is on your square"
    return tell_set(effect, "")


def _tell_square(square: Square) -> str:
    effect = square.effect
    if effect.draw:
        meaning = f"draw one {effect.draw} card"
    elif effect.rob:
        meaning = "the leader loses all cards, and picks half, rounded up, for the last car"
    elif effect.advance:
        meaning = f"go to the next {effect.advance}, and stop there"
    elif effect.skip:
        meaning = f"miss {counted(effect.skip, 'turn')}"
    elif effect.move:
        # Moves written in place share two entries, however many distances they have.
        how_far = abs(effect.move) if square.name else "as far as it says"
        meaning = f"go {'forward' if effect.move > 0 else 'back'} {how_far}"
    elif effect.goto is not None:
        meaning = "go to the square of that number"
    elif effect.repeat:
        meaning = "go as far again, the same way"
    elif effect.again:
        meaning = f"take {counted(effect.again, 'extra roll')}"
    else:
        meaning = "nothing happens"
    return f"{square.name}: {meaning}" if square.name else meaning


class RacewayMenu(Menu):
    def __init__(self, names: Sequence[str]) -> None:
        self._names = names

    def sensible(self, decision: Decision) -> list[int]:
        moves, cars = decision.legal, decision.state.cars
        if decision.kind == "give":
            # Gifts are in order of their counts, so an even sample has every sort.
            return list(range(0, len(moves), ceil(len(moves) / SHORT_LIST)))
        if len(moves) <= _MOST_SETS:
            return list(range(len(moves)))
        targets = {move.target for move in moves} - {None}
        leader = max(targets, key=lambda seat: cars[seat].progress, default=None)
        aimed = [index for index, move in enumerate(moves) if move.target in (None, leader)]
        return aimed[:_MOST_SETS]

    def spellings(self, move: CardSet | Give) -> list[str]:
        if isinstance(move, Give):
            return [" ".join(f"{count} {kind}" for kind, count in move.give.items() if count)]
        if move.card is None:
            return ["none", "no cards", "pass", "roll"]
        sets = [f"{move.count} {move.card}", move.card]
        if move.target is None:
            return sets
        targets = (self._names[move.target], f"@{move.target}", "")
        return [f"{cards} {target}".strip() for cards in sets for target in targets]


def _card_icon(letter: str) -> Markup:
    outline = tag(
        "rect", x=-11, y=-14, width=22, height=28, rx=4, fill=PAPER, stroke=INK, stroke_width=1.5
    )
    return tag("g", outline, label(letter, 17, INK), transform="rotate(-7)")


def _stop_sign_icon(turns: int) -> Markup:
    size = 17 if turns < 100 else 12
    return join(tag("path", d=_OCTAGON, fill=PAPER), label(str(turns), size, INK))


def _die_icon(rolls: int) -> Markup:
    outline = tag(
        "rect", x=-14, y=-14, width=28, height=28, rx=6, fill=PAPER, stroke=INK, stroke_width=1.5
    )
    return join(outline, label(f"+{rolls}", 15 if rolls < 10 else 11, INK))
