"""A game of Rolling Raceway.

A turn: pay a skip, or else play a set, roll, move, and let the square act. The first car to reach
the goal wins at once, and the rest rank by progress.
"""

from collections.abc import Collection, Sequence
from functools import cache, lru_cache
from itertools import count

from raceway_cli.games.dice import chance, faces
from raceway_cli.games.game import Decision, Forfeit, Game, Observer, Play
from raceway_cli.games.rolling_raceway import events
from raceway_cli.games.rolling_raceway.rules import NO_EFFECT, Guard, SetEffect
from raceway_cli.games.rolling_raceway.state import CardSet, Give, RacewayCar, RacewayState
from raceway_cli.games.rolling_raceway.track import NO_SET, Landing, Track, gives

_NO_CARDS = SetEffect()


class RollingRaceway(Game[RacewayState]):
    def __init__(
        self, track: Track, players: int, seed: str, absent: Collection[int], watch: Observer | None
    ) -> None:
        self.rules = rules = track.rules
        self.track = track
        cars = [RacewayCar(0, 1, 0, dict.fromkeys(rules.cards, 0)) for _ in range(players)]
        self._targets = _targets(players, ())
        super().__init__(RacewayState(0, 0, 0, cars), seed, rules.max_rounds, absent, watch)

    def _leave(self, seats: Collection[int]) -> bool:
        over = super()._leave(seats)
        out = tuple(seat for seat, car in enumerate(self.state.cars) if car.out)
        self._targets = _targets(len(self.state.cars), out)
        return over

    def _order(self) -> Sequence[int]:
        state, attempts = self.state, count(1)
        tied = [seat for seat, car in enumerate(state.cars) if not car.out]
        while self.rules.first == "highest-roll" and len(tied) > 1:
            purpose = f"order{next(attempts)}"
            totals = {seat: self._roll(seat, purpose, self.rules.dice) for seat in tied}
            tied = [seat for seat in tied if totals[seat] == max(totals.values())]
        state.first = state.turn = tied[0]
        if self._watch:
            self._watch(events.Starts(state.first), state)
        return [state.first, *self._opponents(state.first)]

    def _turn(self, seat: int) -> Play[bool]:
        cars = self.state.cars
        car = cars[seat]
        if car.skips:
            car.skips -= 1
            if self._watch:
                self._watch(events.Skipped(seat), self.state)
            return False

        targets = self._targets[seat]
        legal = self.track.sets(tuple(car.cards.values()), car.shield, targets)
        move = yield Decision(seat, "play", self.state, legal)
        cards = _NO_CARDS if move is NO_SET else self._play(seat, move)

        guard = None if cards.guard == "shield" else cards.guard
        added = cards.add or 0
        if cards.add_if_shared and any(cars[other].square == car.square for other in targets):
            added = cards.add_if_shared
        total = self._roll(seat, "roll", cards.dice or self.rules.dice, added, guard)
        landing = self._drive(seat, total, guard)
        again = 0
        while landing.spared_by == "reverse":
            again += 1
            total = self._roll(seat, f"again{again}", self.rules.dice, 0, guard)
            landing = self._drive(seat, total, guard)

        if kind := landing.effect.draw:
            car.cards[kind] += 1
            if self._watch:
                self._watch(events.Drew(seat, kind), self.state)
        elif landing.effect.skip:
            self._stall(seat, landing.effect.skip)
        elif landing.effect.rob:
            yield from self._rob(seat)
        return car.progress >= self.track.goal

    def _play(self, seat: int, move: CardSet) -> SetEffect:
        """Spend a set, and carry out what it does before the roll."""
        assert move.card is not None
        car, effect = self.state.cars[seat], self.rules.cards[move.card][move.count - 1]
        car.cards[move.card] -= move.count
        if effect.guard == "shield":
            car.shield = True
        if self._watch:
            self._watch(events.Played(seat, move.card, move.count, move.target, effect), self.state)
        if effect.stun and move.target is not None:
            self._stun(move.target, effect.stun)
        elif effect.push:
            self._push(effect.push)
        elif effect.steal:
            self._steal(seat, effect.steal)
        return effect

    def _roll(
        self, seat: int, purpose: str, dice: int, added: int = 0, guard: Guard | None = None
    ) -> int:
        sides = self.rules.sides
        number = chance(self.seed, seat, self.state.round, purpose) % sides**dice
        pips = _pips(number, dice, sides)
        if self._watch:
            self._watch(events.Rolled(seat, purpose, pips, added, guard), self.state)
        return sum(pips) + added

    def _drive(self, seat: int, total: int, guard: Guard | None) -> Landing:
        car = self.state.cars[seat]
        landing = self.track.land(car.progress, total, guard, car.shield)
        if self._watch:
            for cause, progress in landing.hops:
                self._place(seat, progress, cause)
        car.progress, car.lap, car.square = landing.place
        if landing.spared_by:
            self._spare(seat, landing.spared_by)
        return landing

    def _place(self, seat: int, progress: int, cause: str) -> None:
        car = self.state.cars[seat]
        start = car.progress
        car.progress, car.lap, car.square = self.track.place(progress)
        if self._watch:
            self._watch(events.Moved(seat, cause, start, progress, self._where(car)), self.state)

    def _where(self, car: RacewayCar) -> str:
        if car.progress >= self.track.goal:
            return "the finish"
        square = self.track.squares[car.square]
        name = f" ({square.name})" if square.name and square.effect != NO_EFFECT else ""
        lap = f" of lap {car.lap}" if self.rules.laps > 1 else ""
        return f"square {car.square + 1}{lap}{name}"

    def _spare(self, seat: int, by: Guard) -> None:
        if by == "shield":
            self.state.cars[seat].shield = False
        if self._watch:
            self._watch(events.Spared(seat, by), self.state)

    def _stall(self, seat: int, skips: int) -> None:
        self.state.cars[seat].skips += skips
        if self._watch:
            self._watch(events.Stalled(seat, skips), self.state)

    def _stun(self, target: int, skips: int) -> None:
        if self.state.cars[target].shield:
            self._spare(target, "shield")
        else:
            self._stall(target, skips)

    def _push(self, distance: int) -> None:
        for seat, car in enumerate(self.state.cars):
            if not car.out and car.progress and self.track.squares[car.square].effect == NO_EFFECT:
                self._place(seat, max(car.progress - distance, 0), "push")

    def _steal(self, thief: int, cards: int) -> None:
        state = self.state
        for victim in self._opponents(thief):
            hand = state.cars[victim].cards
            for nth in range(1, min(cards, sum(hand.values())) + 1):
                purpose = f"steal{victim}" if nth == 1 else f"steal{victim}.{nth}"
                position = chance(self.seed, thief, state.round, purpose) % sum(hand.values())
                for kind in hand:
                    position -= hand[kind]
                    if position < 0:
                        break
                hand[kind] -= 1
                state.cars[thief].cards[kind] += 1
                if self._watch:
                    self._watch(events.Stole(thief, victim, kind), state)

    def _rob(self, mover: int) -> Play[None]:
        cars = self.state.cars
        places = sorted([*self._opponents(mover), mover], key=lambda seat: -cars[seat].progress)
        leader, last = places[0], places[-1]
        if leader == last or not any(cars[leader].cards.values()):
            return
        legal = gives(cars[leader].cards, last)
        try:
            self._give(leader, (yield Decision(leader, "give", self.state, legal)))
        except Forfeit:
            if leader != mover:
                self._give(leader, legal[0])
            raise

    def _give(self, leader: int, move: Give) -> None:
        cars = self.state.cars
        lost, cars[leader].cards = cars[leader].cards, dict.fromkeys(self.rules.cards, 0)
        for kind, number in move.give.items():
            cars[move.to].cards[kind] += number
        if self._watch:
            self._watch(events.Robbed(leader, lost, move.give, move.to), self.state)

    def _opponents(self, seat: int) -> list[int]:
        """The other cars still racing, from the next seat on."""
        cars = self.state.cars
        return [i for i in (*range(seat + 1, len(cars)), *range(seat)) if not cars[i].out]


@lru_cache(4096)
def _pips(number: int, dice: int, sides: int) -> tuple[int, ...]:
    return tuple([face + 1 for face in faces(number, dice, sides)])


@cache
def _targets(players: int, out: tuple[int, ...]) -> list[tuple[int, ...]]:
    """For each seat, the other cars that are still racing."""
    seats = range(players)
    return [tuple(other for other in seats if other not in (seat, *out)) for seat in seats]
