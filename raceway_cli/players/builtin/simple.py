"""`random` and `greedy`: the bots to beat first."""

from random import Random

from raceway_cli.games.game import Decision
from raceway_cli.games.monza.setup import MonzaSetup
from raceway_cli.games.rolling_raceway.rules import NO_EFFECT
from raceway_cli.games.rolling_raceway.setup import RacewaySetup
from raceway_cli.games.rolling_raceway.state import CardSet, RacewayCar, RacewayState
from raceway_cli.players.player import Player


class RandomBot(Player):
    """Any legal move, each as likely."""

    def __init__(self) -> None:
        self._random = Random(0)

    def start(self, seat: int, seed: int) -> None:
        self._random.seed(seed)

    def choose(self, decision: Decision) -> int:
        # Only random() is promised to give the same numbers in every version of Python.
        return int(self._random.random() * len(decision.legal))


class GreedyMonza(Player):
    """Drives as far as it can, and rolls all the dice again when they allow no step."""

    def __init__(self, setup: MonzaSetup) -> None:
        self._track = setup.track

    def choose(self, decision: Decision) -> int:
        if decision.kind == "reroll":
            space = decision.state.cars[decision.seat].space
            if not self._track.drives(space, decision.state.dice, ())[0].path:
                return len(decision.legal) - 1
        return 0


class GreedyRaceway(Player):
    """Plays the set that gains the most squares right now, if that is worth a card."""

    _WORTH_PLAYING = 0.75
    _CARD = 1.5

    def __init__(self, setup: RacewaySetup) -> None:
        self._rules = rules = setup.rules
        self._track = setup.track
        self._die = (rules.sides + 1) / 2
        self._turn = rules.dice * self._die

    def choose(self, decision: Decision) -> int:
        if decision.kind == "give":
            return 0
        gains = [self._gain(move, decision.state, decision.seat) for move in decision.legal]
        return gains.index(max(gains))

    def _gain(self, move: CardSet, state: RacewayState, seat: int) -> float:
        if move.card is None:
            return self._WORTH_PLAYING
        effect = self._rules.cards[move.card][move.count - 1]
        car = state.cars[seat]
        rivals = [other for other in state.cars if other is not car and not other.out]
        if effect.stun and move.target is not None:
            target = state.cars[move.target]
            gain = 1 if target.shield else effect.stun * self._turn / len(rivals)
            return gain + target.progress / self._track.goal
        if effect.push:
            pushed = sum(map(self._is_pushed, rivals)) / max(len(rivals), 1)
            return effect.push * (pushed - self._is_pushed(car))
        if effect.steal:
            return self._CARD * sum(min(effect.steal, sum(r.cards.values())) for r in rivals)
        if effect.guard == "shield":
            return self._turn / 2
        if effect.guard:
            return self._danger(car) * (2 if effect.guard == "reverse" else 1)
        if self._rules.finish == "stay" and self._track.goal - car.progress <= self._turn:
            return 0
        if effect.dice:
            return effect.dice * self._die - self._turn
        if effect.add_if_shared and any(rival.square == car.square for rival in rivals):
            return effect.add_if_shared
        return effect.add or 0

    def _is_pushed(self, car: RacewayCar) -> bool:
        return car.progress > 0 and self._track.squares[car.square].effect == NO_EFFECT

    def _danger(self, car: RacewayCar) -> float:
        """The squares that the next roll stands to lose, taking all totals as equally likely."""
        rules, squares = self._rules, self._track.squares
        totals = range(rules.dice, rules.dice * rules.sides + 1)[: len(squares)]
        effects = (squares[(car.square + total) % len(squares)].effect for total in totals)
        losses = (self._turn * (e.skip or 0) - (e.move or 0) for e in effects if e.negative)
        return sum(losses) / len(totals)
