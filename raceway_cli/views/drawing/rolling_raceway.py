"""How Rolling Raceway looks: one lane of squares, dice with pips, cards and shields."""

from raceway_cli.games.events import Event, counted
from raceway_cli.games.rolling_raceway.board import Square
from raceway_cli.games.rolling_raceway.events import Moved, Robbed, Rolled, Stalled, tell_set
from raceway_cli.games.rolling_raceway.rules import NO_EFFECT
from raceway_cli.games.rolling_raceway.setup import RacewaySetup
from raceway_cli.games.rolling_raceway.state import RacewayCar, RacewayState
from raceway_cli.views.drawing.look import Cell, Face, Look, Piece
from raceway_cli.views.drawing.palette import PAINTS, letters

_CARDS = (
    *("#f7ab6b", "#92c1f5", "#cbaaf2", "#f3b0d2", "#8edbd3", "#d5c48f"),
    *("#c5e07a", "#aab3f7", "#e0a79b", "#b9c6cf", "#fbd3a5", "#bfe6f7"),
)
_FORWARD, _BACK, _BANDIT = "#5cc276", "#d9362f", "#4a3b63"
_LONGEST_ROUTE = 24


class RacewayLook(Look):
    title = "Rolling Raceway"
    lanes = 1
    start = None

    def __init__(self, setup: RacewaySetup) -> None:
        self._rules = rules = setup.rules
        self._squares = squares = setup.board.squares
        self._goal = setup.track.goal
        letter = letters(rules.cards)
        self._cards = {
            kind: Face(paint, letter[kind], "card")
            for kind, paint in zip(rules.cards, _CARDS, strict=False)
        }
        self.board = setup.board.name
        self.finish = len(squares)
        self.cells = [
            Cell(index, str(index + 1), 0, index, index + 1, self._face(square, index))
            for index, square in enumerate(squares)
        ]

    def _face(self, square: Square, index: int | None = None) -> Face:
        effect, name = square.effect, square.name
        if effect.draw:
            card = self._cards[effect.draw]
            return Face(card.paint, card.mark, "card", name or effect.draw)
        if effect.rob:
            return Face(_BANDIT, "", "bandit", name or "bandit")
        if effect.advance:
            return Face(PAINTS["yellow"], "", "bolt", name or f">{effect.advance}")
        if effect.skip:
            return Face("#7f1f34", str(effect.skip), "stop", name or f"miss {effect.skip}")
        if effect.move:
            paint = _FORWARD if effect.move > 0 else _BACK
            return Face(paint, f"{effect.move:+}", None, name or self._end(index, effect.move))
        # A plain square shows its name only when some other square sends cars to it.
        sought = name and any(name == other.effect.advance for other in self._squares)
        return Face(PAINTS["white"], caption=name if name and sought else "")

    def _end(self, index: int | None, distance: int) -> str:
        """Where a move leads, if that is the same on every lap."""
        if index is None or not 0 <= index + distance < self.finish:
            return ""
        return f"to {index + distance + 1}"

    def legend(self) -> list[tuple[Face, str]]:
        entries: dict[str, Face] = {}
        for square in dict.fromkeys(self._squares):
            if square.effect != NO_EFFECT:
                entries.setdefault(_tell_square(square), self._face(square))
        for kind, sets in self._rules.cards.items():
            uses = (f"{n} to {tell_set(effect, 'an opponent')}" for n, effect in enumerate(sets, 1))
            entries[f"{kind} cards: play " + ", ".join(uses)] = self._cards[kind]
        return [(face, meaning) for meaning, face in entries.items()]

    def reminder(self) -> str:
        rules = self._rules
        dice = counted(rules.dice, "die", "dice") + f" of {rules.sides} sides" * (rules.sides != 6)
        sentences = {
            f"Start on square 1. The first to drive {counted(rules.laps, 'lap')} wins.": True,
            "Before you roll, you may play one set of cards.": bool(rules.cards),
            f"Roll {dice}, drive that far, and do what the square says.": True,
            f"A square that you are sent to {'acts too' if rules.chain else 'does nothing'}.": any(
                square.effect.move for square in self._squares
            ),
            "A move that would overshoot the finish is lost.": rules.finish == "stay",
        }
        return " ".join(sentence for sentence, applies in sentences.items() if applies)

    def car_paint(self, seat: int) -> str:
        return list(PAINTS.values())[seat]

    def spot(self, car: RacewayCar) -> int:
        return self._spot(car.progress)

    def _spot(self, progress: int) -> int:
        return self.finish if progress >= self._goal else progress % len(self._squares)

    def where(self, car: RacewayCar) -> str:
        if car.progress >= self._goal:
            return "finished"
        laps = self._rules.laps
        return f"square {car.square + 1}" + f", lap {car.lap} of {laps}" * (laps > 1)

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
        distance = min(event.to, self._goal) - event.start
        steps = min(abs(distance), _LONGEST_ROUTE)
        return [self._spot(event.start + distance * step // steps) for step in range(steps + 1)]

    def is_setback(self, event: Event) -> bool:
        if isinstance(event, Moved):
            return event.to < event.start
        return isinstance(event, Robbed | Stalled)


def _tell_square(square: Square) -> str:
    effect = square.effect
    if effect.draw:
        meaning = f"draw one {effect.draw} card"
    elif effect.rob:
        meaning = "the leader loses all cards, and the last car gets half"
    elif effect.advance:
        meaning = f"go to the next {effect.advance}"
    elif effect.skip:
        meaning = f"miss {counted(effect.skip, 'turn')}"
    elif effect.move:
        # Moves written in place share two entries, however many distances they have.
        how_far = abs(effect.move) if square.name else "as far as it says"
        meaning = f"go {'forward' if effect.move > 0 else 'back'} {how_far}"
    else:
        meaning = "nothing happens"
    return f"{square.name}: {meaning}" if square.name else meaning
