"""The rules of Rolling Raceway, as a position that is stepped.

A turn: pay a skip, or else play a set, roll, move, and let the square act; then take any rolls
that are owed. The first car to reach the goal wins at once, and the rest rank by progress.
"""

from collections.abc import Hashable, Iterator, Sequence
from typing import Any, Final

from raceway_cli.engine.dice import dice_number, distinct_totals, faces, turn_number
from raceway_cli.engine.rounds import RoundsPosition
from raceway_cli.games.rolling_raceway import events
from raceway_cli.games.rolling_raceway.cards import NO_CARDS, Hand, Play, Plays, gives
from raceway_cli.games.rolling_raceway.rules import Guard
from raceway_cli.games.rolling_raceway.state import Cards, Give, OwedRolls, RacewayCar, RacewayState
from raceway_cli.games.rolling_raceway.track import Landing, Track

# The stages of a game. PLAY and GIVE wait for a decision, and the others for chance.
WHO_STARTS: Final = 0
PLAY: Final = 1
STEAL: Final = 2
ROLL: Final = 3
GIVE: Final = 4

STAGES: Final = {"play": PLAY, "give": GIVE}
_NO_PLAYS: Final = Plays([NO_CARDS])


class Car:
    """A car, with its hand, its shield and the turns that it owes."""

    def __init__(self, progress: int, hand: Hand, shield: bool, skips: int) -> None:
        self.progress = progress
        self.hand = hand
        self.shield = shield
        self.skips = skips
        self.shown_hand: Hand | None = None  # the one that the position's state has

    @property
    def cards(self) -> Cards:
        return self.hand.cards


class RacewayPosition(RoundsPosition):
    """A position of Rolling Raceway."""

    def __init__(self, setup: Any, track: Track, cars: list[Car]) -> None:
        super().__init__(setup, len(cars), track.max_rounds)
        self.track = track
        self.cars = cars
        self.stage = WHO_STARTS
        self.plays = _NO_PLAYS
        self.splits: Sequence[Give] = ()
        # The roll that is due: its dice, what cards add to it and guard it with, and how many
        # rolls of this turn came before it.
        self.dice = 0
        self.added = 0
        self.guard: Guard | None = None
        self.again = 0
        self.owed = 0  # the rolls that the turn has earned, and that are not yet due
        # The theft under way: the cards to take from each opponent, from whom now, and which.
        self.steals = 0
        self.victim = 0
        self.nth = 0

    def begin(self, absent: Sequence[int]) -> None:
        if self.leave(absent):
            racing = self.racing_from(0)
            if len(racing) == 1 or self.track.rules.first == "seat-order":
                self._start_with(racing[0])

    def _start_with(self, seat: int) -> None:
        self.first = self.turn = seat
        if self.watch is not None:
            self.tell(events.Starts(seat))
        self.begin_rounds()

    # A turn, in the order of the rule book.

    def begin_turn(self) -> bool:
        car = self.cars[self.turn]
        if car.skips:
            car.skips -= 1
            if self.watch is not None:
                self.tell(events.Skipped(self.turn))
            return False
        opponents = (1 << self.players) - 1 - self.out - (1 << self.turn)
        self.stage = PLAY
        self.kind = "play"
        self.plays = self.track.sets.plays(car.hand, car.shield, opponents)
        self.choices = len(self.plays.options)
        return True

    def apply_move(self, index: int) -> None:
        if self.stage == GIVE:
            self.give(index)
            return self._roll_again() if self.owed else self.end_turn()
        play = self.plays.options[index]
        self._await_roll(play.dice or self.track.dice, play.add, play.guard, 0)
        if play.count:
            self._play_set(play)
        return None

    def _play_set(self, play: Play) -> None:
        """Spend a set, and carry out what it does before the roll."""
        car = self.cars[self.turn]
        self._add_cards(self.turn, play.card, -play.count)
        if play.shield:
            car.shield = True
        if self.watch is not None:
            self.tell(
                events.Played(self.turn, play.card, play.count, play.move.target, play.effect)
            )
        if play.add_if_shared and self.has_company():
            self.added = play.add_if_shared
        elif play.stun:
            self._stun(play.target, play.stun)
        elif play.push:
            self._push(play.push)
        elif play.steal:
            self.steals = play.steal
            self._await_theft((self.turn + 1) % self.players, 1)

    def has_company(self) -> bool:
        """Whether the mover shares its square, from whichever lap."""
        lap = self.track.lap
        square = self.cars[self.turn].progress % lap
        for seat, car in enumerate(self.cars):
            if seat != self.turn and car.progress % lap == square and not self.is_out(seat):
                return True
        return False

    def _stun(self, target: int, skips: int) -> None:
        if self.cars[target].shield:
            self._spare(target, "shield")
        else:
            self._stall(target, skips)

    def _push(self, distance: int) -> None:
        for seat, car in enumerate(self.cars):
            if self.is_pushed(car) and not self.is_out(seat):
                self._place(seat, max(car.progress - distance, 0), "push")

    def is_pushed(self, car: Car) -> bool:
        """Whether a `push` would send this car back."""
        return car.progress > 0 and self.track.is_plain(car.progress)

    def _await_theft(self, victim: int, nth: int) -> None:
        """Wait for the next card to be stolen, from this victim on, or else for the roll."""
        while victim != self.turn:
            if nth <= self.steals and self.cars[victim].hand.size and not self.is_out(victim):
                self.stage, self.victim, self.nth = STEAL, victim, nth
                return
            victim, nth = (victim + 1) % self.players, 1
        self.stage = ROLL

    def steal(self, kind: str) -> None:
        """Take a card of that kind from the victim."""
        self._add_cards(self.victim, kind, -1)
        self._add_cards(self.turn, kind, 1)
        if self.watch is not None:
            self.tell(events.Stole(self.turn, self.victim, kind))
        self._await_theft(self.victim, self.nth + 1)

    def apply_roll(self, number: int) -> None:
        if self.stage == STEAL:
            return self.steal(self._card_at(number))
        if self.stage == WHO_STARTS:
            return self._start_with(self.racing_from(0)[number])
        track, seat = self.track, self.turn
        car = self.cars[seat]
        pips = _total(number, self.dice, track.sides)
        landing = track.land(car.progress, pips + self.added, self.guard, car.shield)
        if self.watch is not None:
            self._tell_roll(seat, self._purpose(), number, self.dice)
            for cause, progress in landing.hops:
                self._place(seat, progress, cause)
        car.progress = landing.progress
        if car.progress >= track.goal:
            return self.end("finish")
        if landing.again or track.has_again_on:
            self.owed = track.rolls_owed(self.owed, self.again, pips, landing)
        return self._let_square_act(landing)

    def _let_square_act(self, landing: Landing) -> None:
        seat = self.turn
        if landing.draw is not None:
            self._add_cards(seat, landing.draw, 1)
            if self.watch is not None:
                self.tell(events.Drew(seat, landing.draw))
        elif landing.skip:
            self._stall(seat, landing.skip)
        elif landing.spared_by is not None:
            self._spare(seat, landing.spared_by)
        elif landing.rob:
            if self.ask_give():
                return None
            if self.watch is not None:
                leader, last = self.leader_and_last(self.cars[seat].progress)
                self.tell(events.FoundNothing(leader, leader == last))
        return self._roll_again() if self.owed else self.end_turn()

    def _roll_again(self) -> None:
        """An extra roll is an ordinary one, without cards, but the turn's guard still holds."""
        self.owed -= 1
        self.seat = self.turn
        self._await_roll(self.track.dice, 0, self.guard, self.again + 1)

    def ask_give(self) -> bool:
        """Ask the leader which cards the last car gets, if the bandit finds any."""
        leader, last = self.leader_and_last(self.cars[self.turn].progress)
        if leader == last or not self.cars[leader].hand.size:
            return False
        self.stage, self.kind, self.seat = GIVE, "give", leader
        self.splits = gives(self.cars[leader].cards, last)
        self.choices = len(self.splits)
        return True

    def leader_and_last(self, own_progress: int) -> tuple[int, int]:
        """Those seats, with the mover that far. Of level cars, the next to move is ahead."""
        leader = last = most = least = -1
        for seat in self.racing_from(self.turn + 1):
            progress = own_progress if seat == self.turn else self.cars[seat].progress
            if progress > most:
                leader, most = seat, progress
            if progress <= least or last < 0:
                last, least = seat, progress
        return leader, last

    def give(self, index: int) -> None:
        """Let the bandit take the leader's hand, and give this half of it to the last car."""
        move, leader = self.splits[index], self.cars[self.seat]
        lost, leader.hand = leader.cards, self.track.sets.hand(dict.fromkeys(leader.cards, 0))
        for kind, count in move.give.items():
            self._add_cards(move.to, kind, count)
        if self.watch is not None:
            self.tell(events.Robbed(self.seat, lost, move.give, move.to))

    def apply_forfeit(self) -> None:
        if self.seat == self.turn:
            self.owed = 0
        else:
            self.give(0)
        if not self.leave([self.seat]):
            return None
        return self._roll_again() if self.owed else self.end_turn()

    def _add_cards(self, seat: int, kind: str, count: int) -> None:
        car = self.cars[seat]
        car.hand = self.track.sets.with_more(car.hand, kind, count)

    def _place(self, seat: int, progress: int, cause: str) -> None:
        car = self.cars[seat]
        start, car.progress = car.progress, progress
        if self.watch is not None:
            self.tell(events.Moved(seat, cause, start, progress, self.track.where(progress)))

    def _spare(self, seat: int, by: Guard) -> None:
        if by == "shield":
            self.cars[seat].shield = False
        if self.watch is not None:
            self.tell(events.Spared(seat, by))

    def _stall(self, seat: int, skips: int) -> None:
        self.cars[seat].skips += skips
        if self.watch is not None:
            self.tell(events.Stalled(seat, skips))

    def legal_moves(self) -> Sequence[Any]:
        if self.stage == PLAY:
            return self.plays.legal
        return [Give(dict(move.give), move.to) for move in self.splits]  # which copies share

    def score(self, seat: int) -> int:
        return self.cars[seat].progress

    # Chance. The outcomes are the seat that starts, the kind of card stolen, and a roll's total.

    def _await_roll(self, dice: int, added: int, guard: Guard | None, again: int) -> None:
        self.stage = ROLL
        self.dice = dice
        self.added = added
        self.guard = guard
        self.again = again
        self.choices = 0

    def rolls(self) -> int:
        if self.stage == ROLL:
            return self.track.ways[self.dice]
        if self.stage == STEAL:
            return self.cars[self.victim].hand.size
        return len(self.racing_from(0))

    def keyed_roll(self, seed: str) -> int:
        if self.stage == WHO_STARTS:
            return self.racing_from(0).index(self._highest_roller(seed))
        if self.stage == ROLL and not self.again:
            return turn_number(seed, self.turn, self.round) % self.track.ways[self.dice]
        return dice_number(seed, self.turn, self.round, self._purpose()) % self.rolls()

    def _purpose(self) -> str:
        if self.stage == STEAL:
            return f"steal{self.victim}" if self.nth == 1 else f"steal{self.victim}.{self.nth}"
        return f"again{self.again}" if self.again else "roll"

    def _highest_roller(self, seed: str) -> int:
        """Who starts. Those with the highest total roll again among themselves."""
        dice, sides = self.track.dice, self.track.sides
        tied, attempt = self.racing_from(0), 0
        while len(tied) > 1:
            attempt += 1
            totals = []
            for seat in tied:
                number = dice_number(seed, seat, 0, f"order{attempt}") % self.track.ways[dice]
                totals.append(_total(number, dice, sides))
                if self.watch is not None:
                    self._tell_roll(seat, f"order{attempt}", number, dice)
            highest = max(totals)
            tied = [seat for index, seat in enumerate(tied) if totals[index] == highest]
        return tied[0]

    def _tell_roll(self, seat: int, purpose: str, number: int, dice: int) -> None:
        pips = tuple([face + 1 for face in faces(number, dice, self.track.sides)])
        self.tell(events.Rolled(seat, purpose, pips, self.added, self.guard))

    def _card_at(self, number: int) -> str:
        """The victim's card at that place, when the hand is laid out by kind."""
        for kind, held in self.cars[self.victim].cards.items():
            if number < held:
                return kind
            number -= held
        raise AssertionError("the hand has no such card")

    def outcomes(self) -> Iterator[tuple[Hashable, float]]:
        if self.stage == ROLL:
            return distinct_totals(self.dice, self.track.sides)
        rolls = self.rolls()
        if self.stage == STEAL:
            hand = self.cars[self.victim].cards
            return iter([(kind, held / rolls) for kind, held in hand.items() if held])
        return iter([(seat, 1 / rolls) for seat in self.racing_from(0)])

    def outcome_of(self, number: int) -> Hashable:
        if self.stage == ROLL:
            return _total(number, self.dice, self.track.sides)
        return self._card_at(number) if self.stage == STEAL else self.racing_from(0)[number]

    def number_of(self, outcome: Any) -> int | None:
        if self.stage != ROLL:
            numbers = range(self.rolls())
            return next((n for n in numbers if self.outcome_of(n) == outcome), None)
        sides = self.track.sides
        if outcome not in range(self.dice, self.dice * sides + 1):
            return None
        # As many dice as possible show their highest face, and the next shows what is left.
        highest, left = divmod(int(outcome) - self.dice, sides - 1)
        return (left + 1) * self.track.ways[highest] - 1

    # Copies and states.

    def duplicate(self) -> "RacewayPosition":
        cars = [Car(car.progress, car.hand, car.shield, car.skips) for car in self.cars]
        other = RacewayPosition(self.setup, self.track, cars)
        other._await_roll(self.dice, self.added, self.guard, self.again)
        other.owed = self.owed
        other.turn = self.turn
        other.stage = self.stage
        other.plays = self.plays
        other.splits = self.splits
        other.steals = self.steals
        other.victim = self.victim
        other.nth = self.nth
        return other

    def new_state(self) -> RacewayState:
        state = RacewayState(0, 0, 0, [RacewayCar(0, 1, 0, car.cards.copy()) for car in self.cars])
        self.update_state(state)
        return state

    def update_state(self, state: Any) -> None:
        lap = self.track.lap
        state.round = self.round
        state.turn = self.turn
        state.first = self.first
        if self.track.can_loop:
            shows = self.owed and self.choices
            state.owed = OwedRolls(self.owed, self.again, self.guard) if shows else None
        shown_cars: list[Any] = state.cars
        for seat, car in enumerate(self.cars):
            shown = shown_cars[seat]
            shown.progress = car.progress
            shown.lap = car.progress // lap + 1
            shown.square = car.progress % lap
            shown.shield = car.shield
            shown.skips = car.skips
            if car.shown_hand is not car.hand:
                car.shown_hand = car.hand
                cards: Cards = shown.cards
                cards.update(car.hand.cards)
            if self.out:
                shown.out = self.is_out(seat)

    def save_turn(self) -> tuple[Any, ...]:
        roll = self.dice, self.added, self.guard, self.again
        theft = self.steals, self.victim, self.nth
        return ROLL if self.outcome else self.stage, roll, theft, self.owed

    def load(self, state: Any, turn: Any) -> None:
        self.load_rounds(state.round, state.turn, [car.out for car in state.cars])
        self.first = state.first
        kinds, hand = self.track.rules.cards, self.track.sets.hand
        self.cars = [
            Car(
                car.progress, hand({kind: car.cards[kind] for kind in kinds}), car.shield, car.skips
            )
            for car in state.cars
        ]
        stage, roll, theft, self.owed = turn
        self._await_roll(*roll)
        self.stage = stage
        self.steals, self.victim, self.nth = theft
        if stage == PLAY:
            self.begin_turn()
        elif stage == GIVE:
            self.ask_give()


def _total(number: int, dice: int, sides: int) -> int:
    """The pips of the dice in a number."""
    total = dice
    while number:
        total += number % sides
        number //= sides
    return total
