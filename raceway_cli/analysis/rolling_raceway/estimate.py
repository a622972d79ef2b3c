"""Rolling Raceway with cards, judged by how many turns each car is from the goal.

A car's *lag* is the turns it needs, plus its skips and its wait for its next turn, less the worth
of its cards. The chances are a softmax of the lags, which sharpens as the leader nears the goal.
"""

from collections.abc import Sequence
from functools import lru_cache
from math import exp, sqrt
from operator import mul
from pathlib import Path

from msgspec import structs

from raceway_cli.analysis.rolling_raceway.judge import RacewayJudge, in_turn
from raceway_cli.analysis.rolling_raceway.pace import Pace
from raceway_cli.analysis.rolling_raceway.totals import countable, totals
from raceway_cli.games.game import Decision
from raceway_cli.games.rolling_raceway.events import Rolled
from raceway_cli.games.rolling_raceway.rules import NO_EFFECT, Guard, SetEffect
from raceway_cli.games.rolling_raceway.setup import RacewaySetup
from raceway_cli.games.rolling_raceway.state import CardSet, Give, RacewayCar, RacewayState

SHARPNESS = 1.1
DOUBT = 0.08  # a variance of turns that is left even beside the goal
WAIT = 1.2  # turns, for waiting a whole round
FADE = 1.5  # with this many turns to go, a card has half its worth
GLUT = 0.5  # turns, at which a hand's worth starts to level off: one set a turn can be played
HASTE = 1e-7  # a turn's price in chance, which keeps a car driving in a race that is decided

Step = tuple[float, int, float, float, bool]
"""What a total leads to: its chance, the progress, turns to go, worth gained, and the bandit."""


class RacewayEstimate(RacewayJudge):
    def __init__(self, setup: RacewaySetup, players: int, cache: Path | None) -> None:
        super().__init__(setup)
        self._pace = Pace(setup, players, cache)
        self._card_worth = dict(zip(setup.rules.cards, self._pace.cards, strict=True))
        self._steps = lru_cache(4096)(self._look_ahead)

    def chances(self, state: RacewayState) -> list[float]:
        field = _Field(self._pace, state, in_turn(state, state.turn), rolling=False)
        return field.chances(field.lags)

    def worths(self, decision: Decision) -> list[float]:
        worth = self._worth_of_give if decision.kind == "give" else self._worth_of_set
        return [worth(decision.state, decision.seat, move) for move in decision.legal]

    def _luck_of_roll(self, roll: Rolled, state: RacewayState) -> list[float] | None:
        dice = len(roll.dice)
        if not countable(dice, self._rules.sides):
            return None
        car = state.cars[roll.seat]
        steps = self._steps(car.progress, dice, roll.added, roll.guard, car.shield)
        field = self._rolling(state, roll.seat)
        rolled = field.mean_chances([(1.0, *steps[sum(roll.dice) - dice][1:])])
        return [got - mean for got, mean in zip(rolled, field.mean_chances(steps), strict=True)]

    def _worth_of_set(self, state: RacewayState, seat: int, move: CardSet) -> float:
        effect = SetEffect()
        if move.card is not None:
            effect = self._rules.cards[move.card][move.count - 1]
            state = _copy(state)
            state.cars[seat].cards[move.card] -= move.count
            self._play(state, seat, effect, move.target)
        car, added = state.cars[seat], effect.add or 0
        if effect.add_if_shared:
            others = (state.cars[other] for other in in_turn(state, seat)[1:])
            added = effect.add_if_shared * any(other.square == car.square for other in others)
        guard = None if effect.guard == "shield" else effect.guard
        steps = self._steps(car.progress, effect.dice or self._rules.dice, added, guard, car.shield)
        field = self._rolling(state, seat)
        field.mind_bandit(self._bandit_risk(state, seat))
        lag = sum(step[0] * step[2] for step in steps) - field.hands[seat] * field.fade
        return field.mean_chances(steps)[seat] - HASTE * lag

    def _play(self, state: RacewayState, seat: int, effect: SetEffect, target: int | None) -> None:
        """What a set does before the roll. A thief is taken to get the likeliest cards."""
        cars = state.cars
        if effect.guard == "shield":
            cars[seat].shield = True
        elif effect.stun and target is not None:
            cars[target].skips += 0 if cars[target].shield else effect.stun
            cars[target].shield = False
        elif effect.push:
            for car in cars:
                if self._track.squares[car.square].effect == NO_EFFECT:
                    car.progress = max(car.progress - effect.push, 0)
        elif effect.steal:
            for victim in in_turn(state, seat)[1:]:
                _steal(cars[seat], cars[victim], effect.steal)

    def _worth_of_give(self, state: RacewayState, seat: int, move: Give) -> float:
        state = _copy(state)
        state.turn = (state.turn + 1) % len(state.cars)
        state.cars[seat].cards = dict.fromkeys(move.give, 0)
        for kind, count in move.give.items():
            state.cars[move.to].cards[kind] += count
        return self.chances(state)[seat]

    def _bandit_risk(self, state: RacewayState, seat: int) -> float:
        """The chance that another car meets the bandit before this seat's next turn."""
        safe = 1.0
        for other in in_turn(state, seat)[1:]:
            if not (car := state.cars[other]).skips:
                steps = self._steps(car.progress, self._rules.dice, 0, None, car.shield)
                safe *= 1 - sum(step[0] for step in steps if step[4])
        return 1 - safe

    def _rolling(self, state: RacewayState, seat: int) -> "_Field":
        return _Field(self._pace, state, in_turn(state, seat + 1), rolling=True)

    def _look_ahead(
        self, progress: int, dice: int, added: int, guard: Guard | None, shield: bool
    ) -> list[Step]:
        steps: list[Step] = []
        for total, chance in totals(dice, self._rules.sides):
            landing = self._track.land(progress, total + added, guard, shield)
            if landing.progress >= self._track.goal:
                steps.append((chance, landing.progress, 0.0, 0.0, False))
                continue
            effect, (turns, _) = landing.effect, self._pace.to_go(landing.progress)
            turns += (effect.skip or 0) - 0.99 * (landing.spared_by == "reverse")
            gain = self._card_worth[effect.draw] if effect.draw else 0.0
            gain -= self._pace.shield * (landing.spared_by == "shield")
            steps.append((chance, landing.progress, turns, gain, bool(effect.rob)))
        return steps


class _Field:
    """The lags of the cars in `order`. If `rolling`, the last of them is about to roll."""

    def __init__(self, pace: Pace, state: RacewayState, order: list[int], rolling: bool) -> None:
        self._cars, self._order = state.cars, order
        self._mover = mover = order[-1]
        self.lags = lags = [0.0] * len(state.cars)
        self.hands = hands = lags.copy()
        nearest = variance = float("inf")
        for seat in order:
            turns, spread = pace.to_go(state.cars[seat].progress)
            if rolling and seat == mover:
                lags[seat] = 0.0
                turns, spread = max(turns - 1, 1), spread * max(turns - 1, 1) / max(turns, 1)
            else:
                lags[seat] = turns
            if turns < nearest:
                nearest, variance = turns, spread
        self._sharpness = SHARPNESS / sqrt(variance + DOUBT)
        self.fade = fade = nearest / (nearest + FADE)
        for place, seat in enumerate(order):
            car = state.cars[seat]
            held = sum(map(mul, car.cards.values(), pace.cards))
            hands[seat] = held / (1 + GLUT * held / nearest)
            spare = hands[seat] + pace.shield * car.shield
            lags[seat] += car.skips + WAIT * place / len(order) - fade * spare

    def chances(self, lags: list[float]) -> list[float]:
        return self._softmax(lags, self._order)[0]

    def mean_chances(self, steps: Sequence[Step]) -> list[float]:
        """Every seat's chance after the roll, averaged over `steps`."""
        mover, lags, fade, sharpness = self._mover, self.lags, self.fade, self._sharpness
        if len(self._order) == 1:
            return self.chances(lags)
        # The mover's roll seldom changes how the rivals share what is left.
        shares, rivals_lag, weight = self._softmax(lags, self._order[:-1])
        behind = lags[mover] - rivals_lag
        own = rest = 0.0
        robberies = []
        for chance, progress, turns, gain, bandit in steps:
            if not turns:
                own += chance
            elif bandit:
                robberies.append((chance, self.chances(self._robbed(progress, turns))))
            else:
                odds = weight * exp(min(sharpness * (behind + turns - fade * gain), 50))
                own += chance / (1 + odds)
                rest += chance * odds / (1 + odds)
        means = [rest * share for share in shares]
        means[mover] = own
        for chance, chances in robberies:
            means = [mean + chance * each for mean, each in zip(means, chances, strict=True)]
        return means

    def mind_bandit(self, risk: float) -> None:
        """Mark the leader's hand down by the `risk` of losing it."""
        leader = max(self._order, key=lambda seat: self._cars[seat].progress)
        self.lags[leader] += risk * self.fade * self.hands[leader]

    def _robbed(self, progress: int, turns: float) -> list[float]:
        """The lags after the mover has met the bandit there."""
        mover, cars, lags = self._mover, self._cars, self.lags.copy()
        places = sorted(self._order, key=lambda s: -(progress if s == mover else cars[s].progress))
        loot = self.fade * self.hands[places[0]]
        lags[mover] += turns
        lags[places[0]] += loot
        lags[places[-1]] -= loot / 3  # half of the cards, and those the worse half
        return lags

    def _softmax(self, lags: list[float], seats: list[int]) -> tuple[list[float], float, float]:
        """These seats' shares, their least lag, and their weight beside a car with that lag."""
        least = min([lags[seat] for seat in seats])
        weights = [0.0] * len(lags)
        for seat in seats:
            weights[seat] = exp(self._sharpness * (least - lags[seat]))
        total = sum(weights)
        return [weight / total for weight in weights], least, total


def _copy(state: RacewayState) -> RacewayState:
    cars = [structs.replace(car, cards=car.cards.copy()) for car in state.cars]
    return structs.replace(state, cars=cars)


def _steal(thief: RacewayCar, victim: RacewayCar, count: int) -> None:
    for _ in range(min(count, sum(victim.cards.values()))):
        likeliest = max(victim.cards, key=victim.cards.__getitem__)
        victim.cards[likeliest] -= 1
        thief.cards[likeliest] += 1
