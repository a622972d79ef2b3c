"""A game of Monza.

A turn: roll, reroll, drive, turbo, bump, bonus. When a car finishes the round is played out.
Finishers rank by the steps of their last turn, fewest first, and the rest by progress.
"""

from collections.abc import Collection, Sequence

from raceway_cli.games.dice import chance
from raceway_cli.games.game import Decision, Forfeit, Game, Observer, Play
from raceway_cli.games.monza.events import Bumped, Drove, Finished, Rolled
from raceway_cli.games.monza.rules import MonzaRules
from raceway_cli.games.monza.state import Colors, Drive, MonzaCar, MonzaState
from raceway_cli.games.monza.track import Track


class Monza(Game[MonzaState]):
    def __init__(
        self,
        rules: MonzaRules,
        track: Track,
        players: int,
        seed: str,
        absent: Collection[int],
        watch: Observer | None,
    ) -> None:
        self.rules = rules
        self.track = track
        self._last_round = False
        tiles = rules.colors if rules.accelerators else ()
        cars = [MonzaCar(0, 0, tiles, rules.rerolls) for _ in range(players)]
        super().__init__(MonzaState(0, 0, (), 0, cars), seed, rules.max_rounds, absent, watch)

    def _turn(self, seat: int) -> Play[bool]:
        rules, state, car = self.rules, self.state, self.state.cars[seat]
        try:
            self._roll(seat, "roll", rules.dice)
            if car.rerolls:
                yield from self._reroll(seat)

            legal = self.track.drives(car.space, state.dice, car.tiles, state.cars, seat)
            drive: Drive = yield Decision(seat, "move", state, legal)
            self._drive(seat, "move", drive, legal)
            steps = len(drive.path)

            if rules.turbo_dice and steps - len(drive.tiles) == rules.dice and not drive.finishes:
                state.used = steps
                self._roll(seat, "turbo", rules.turbo_dice)
                legal = self.track.drives(car.space, state.dice, (), state.cars, seat)
                drive = yield Decision(seat, "turbo", state, legal)
                self._drive(seat, "turbo", drive, legal)
                steps += len(drive.path)
        except Forfeit:
            state.dice, state.used = (), 0
            raise
        state.dice, state.used = (), 0

        if drive.bumps is not None:
            self._bump(drive.bumps, by=seat)
        if drive.finishes:
            self._finish(seat, steps)
        elif rules.bonus_move and steps:
            yield from self._bonus(self.track.spaces[car.space].color)
        return False

    def _roll(
        self, seat: int, purpose: str, count: int, kept: Colors = (), picked: Colors = ()
    ) -> None:
        state, track = self.state, self.track
        dice = track.roll(chance(self.seed, seat, state.round, purpose), count)
        state.dice = track.in_order(kept + dice) if kept else dice
        if self._watch:
            self._watch(Rolled(seat, purpose, dice, picked), state)

    def _reroll(self, seat: int) -> Play[None]:
        choice = yield Decision(seat, "reroll", self.state, self.track.rerolls(self.state.dice))
        if choice.reroll:
            self.state.cars[seat].rerolls -= 1
            kept = list(self.state.dice)
            for color in choice.reroll:
                kept.remove(color)
            self._roll(seat, "reroll", len(choice.reroll), tuple(kept), choice.reroll)

    def _drive(self, seat: int, decision: str, drive: Drive, legal: Sequence[Drive]) -> None:
        car = self.state.cars[seat]
        start, car.space, car.progress = car.space, drive.to, drive.progress
        if drive.tiles:
            car.tiles = tuple([tile for tile in car.tiles if tile not in drive.tiles])
        if self._watch:
            spaces = self.track.spaces
            path = tuple(spaces[space] for space in drive.path)
            event = Drove(seat, decision, spaces[start], path, drive.tiles, len(legal) > 1)
            self._watch(event, self.state)

    def _bump(self, seat: int, by: int) -> None:
        car, spaces = self.state.cars[seat], self.track.spaces
        start, to = spaces[car.space], spaces[self.track.bumped_to(car.space, self._occupied())]
        car.space, car.progress = to.id, to.front
        if self._watch:
            self._watch(Bumped(seat, by, start, to), self.state)

    def _finish(self, seat: int, steps: int) -> None:
        self.state.cars[seat].finished = steps
        self._last_round = True
        if self._watch:
            self._watch(Finished(seat, steps), self.state)

    def _bonus(self, color: str) -> Play[None]:
        owner, cars = self.rules.colors.index(color), self.state.cars
        if owner < len(cars) and not cars[owner].out and cars[owner].finished is None:
            legal = self.track.bonus_steps(cars[owner].space, self._occupied())
            self._drive(owner, "bonus", (yield Decision(owner, "bonus", self.state, legal)), legal)

    def _occupied(self) -> list[int]:
        return [car.space for car in self.state.cars if not car.out]

    def _was_last_round(self) -> bool:
        return self._last_round

    def _standing(self, seat: int) -> tuple[int, int]:
        car = self.state.cars[seat]
        return (1, -car.progress) if car.finished is None else (0, car.finished)
