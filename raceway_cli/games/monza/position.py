"""The rules of Monza, as a position that is stepped.

A turn: roll, reroll, drive, turbo, bump, bonus. When a car finishes the round is played out.
Finishers rank by the steps of their last turn, fewest first, and the rest by progress.
"""

from collections.abc import Hashable, Iterator, Sequence
from typing import Any, Final

from raceway_cli.engine.dice import dice_number, distinct_rolls, number_showing, turn_number
from raceway_cli.engine.outcome import Ending
from raceway_cli.engine.rounds import RoundsPosition
from raceway_cli.games.monza.events import Bumped, Drove, Finished, Rolled, TieBreak
from raceway_cli.games.monza.rolls import count_tiles
from raceway_cli.games.monza.routes import Moves, Path
from raceway_cli.games.monza.state import Drive, MonzaCar, MonzaState
from raceway_cli.games.monza.track import Track

# The stages of a turn. Those that end in DICE wait for dice, and the others for a decision.
TURN_DICE: Final = 0
REROLL: Final = 1
REROLL_DICE: Final = 2
MOVE: Final = 3
TURBO_DICE: Final = 4
TURBO: Final = 5
BONUS: Final = 6

STAGES: Final = {"reroll": REROLL, "move": MOVE, "turbo": TURBO, "bonus": BONUS}
_PURPOSES: Final = ["roll", "", "reroll", "", "turbo"]  # of the dice, by stage
_NO_MOVES: Final = Moves(0, (), ())
_FINISHED: Final = 1 << 30  # a score beyond any progress


class Car:
    """A car. `tiles` is a set, and `finished` the steps of its last turn, or 0 while it races."""

    def __init__(self, space: int, tiles: int, rerolls: int, finished: int) -> None:
        self.space = space
        self.tiles = tiles
        self.rerolls = rerolls
        self.finished = finished


class MonzaPosition(RoundsPosition):
    """A position of Monza. Dice and tiles are sets, as `rolls` has them."""

    def __init__(self, setup: Any, track: Track, cars: list[Car]) -> None:
        super().__init__(setup, len(cars), track.max_rounds)
        self.track = track
        self.cars = cars
        self.stage = TURN_DICE
        self.dice = 0  # those on the table
        self.kept = 0  # those of them that the next roll leaves there
        self.rolling = 0  # how many dice are due
        self.used = 0  # the steps driven before the turbo
        self.moves = _NO_MOVES

    def begin(self, absent: Sequence[int]) -> None:
        if self.leave(absent):
            self.begin_rounds()

    # A turn, in the order of the rule book.

    def begin_turn(self) -> bool:
        self.stage = TURN_DICE
        self.rolling = self.track.dice
        self.kept = self.choices = 0
        return True

    def apply_roll(self, number: int) -> None:
        rolled, before = self.track.rolls.read(number, self.rolling), self.dice
        self.dice = self.kept + rolled
        if self.watch is not None:
            self._tell_roll(rolled, before - self.kept if self.stage == REROLL_DICE else 0)
        if self.stage == TURBO_DICE:
            self._ask_drive(TURBO, "turbo")
        elif self.stage == TURN_DICE and self.cars[self.turn].rerolls:
            self._ask_reroll()
        else:
            self._ask_drive(MOVE, "move")

    def apply_move(self, index: int) -> None:
        if self.stage == REROLL:
            return self._reroll(index)
        track, moves, car = self.track, self.moves, self.cars[self.seat]
        path, tiles = moves.paths[index], moves.tiles[index] if moves.tiles else 0
        if path:
            car.space = path[-1]
            car.tiles -= tiles
        if self.watch is not None:
            self._tell_drive(path, tiles)
        if self.stage == BONUS:
            return self.end_turn()
        if (
            track.turbo_dice
            and self.stage == MOVE
            and track.earns_turbo(car.space, len(path), count_tiles(tiles))
        ):
            self.used = len(path)
            self.dice = 0
            return self._await_dice(TURBO_DICE, track.turbo_dice, 0)
        return self.stop(self.used + len(path))

    def _reroll(self, index: int) -> None:
        if not index:
            return self._ask_drive(MOVE, "move")
        choices = self.track.rolls.rerolls(self.dice)
        self.cars[self.turn].rerolls -= 1
        return self._await_dice(REROLL_DICE, choices.sizes[index], self.dice - choices.picks[index])

    def stop(self, steps: int) -> None:
        """End the mover's drive of so many steps: with a bump, a finish or a bonus."""
        track, mover = self.track, self.cars[self.turn]
        self.dice = self.used = 0
        if mover.space == track.finish:
            mover.finished = steps
            self.last_round = True
            if self.watch is not None:
                self.tell(Finished(self.turn, steps))
            return self.end_turn()
        for car in self.cars:
            if car.space == mover.space and car is not mover:
                seat = self.cars.index(car)
                if self.can_be_bumped(seat):
                    self.bump(seat)
        if track.bonus_move and steps and self.bonus_seat() >= 0:
            return self._ask_bonus()
        return self.end_turn()

    def can_be_bumped(self, seat: int) -> bool:
        """Whether the mover would bump this seat's car by stopping on its space."""
        space = self.cars[seat].space
        return seat != self.turn and 0 < space < self.track.finish and not self.is_out(seat)

    def bump(self, seat: int) -> None:
        """Send a car back along its lane."""
        car, spaces = self.cars[seat], self.track.spaces
        start = car.space
        car.space = self.track.bumped_to(start, self.occupied())
        if self.watch is not None:
            self.tell(Bumped(seat, self.turn, spaces[start], spaces[car.space]))

    def bonus_seat(self) -> int:
        """The seat whose car has the color of the mover's space and may take a step, or -1."""
        owner = self.track.bonus_owner(self.cars[self.turn].space)
        racing = 0 <= owner < self.players and not self.is_out(owner)
        return owner if racing and not self.cars[owner].finished else -1

    def apply_forfeit(self) -> None:
        self.dice = self.used = 0
        if self.leave([self.seat]):
            self.end_turn()

    def end(self, ending: Ending) -> None:
        super().end(ending)
        if self.watch:
            self._tell_tie_break()

    def score(self, seat: int) -> int:
        car = self.cars[seat]
        return _FINISHED - car.finished if car.finished else self.track.fronts[car.space]

    def occupied(self) -> list[int]:
        """The spaces of the cars that are on the track."""
        return [car.space for seat, car in enumerate(self.cars) if not self.is_out(seat)]

    # Decisions.

    def _ask_reroll(self) -> None:
        self.stage, self.kind = REROLL, "reroll"
        self.choices = len(self.track.rolls.rerolls(self.dice).picks)

    def _ask_drive(self, stage: int, kind: str) -> None:
        car = self.cars[self.turn]
        self.stage, self.kind = stage, kind
        self.moves = self.track.moves(car.space, self.dice, car.tiles if stage == MOVE else 0)
        self.choices = len(self.moves.paths)

    def _ask_bonus(self) -> None:
        self.stage, self.kind, self.seat = BONUS, "bonus", self.bonus_seat()
        self.moves = self.track.bonus_steps(self.cars[self.seat].space, self.occupied())
        self.choices = len(self.moves.paths)

    def legal_moves(self) -> Sequence[Any]:
        if self.stage == REROLL:
            return self.track.rolls.rerolls(self.dice).legal
        moves, driver = self.moves, self.cars[self.seat]
        drives = moves.drives or self.track.as_drives(moves)
        for car in self.cars:
            if car is not driver and car.space in moves.ends and self.stage != BONUS:
                drives = self._marking_bumps(drives, self.cars.index(car))
        return drives if isinstance(drives, tuple) else list(drives)  # copies share the list

    def _marking_bumps(self, drives: Sequence[Drive], victim: int) -> Sequence[Drive]:
        if not self.can_be_bumped(victim):
            return drives
        marked, space = list(drives), self.cars[victim].space
        for index, end in enumerate(self.moves.ends):
            if end == space:
                old = marked[index]
                marked[index] = Drive(end, old.progress, old.path, old.tiles, victim, False)
        return marked

    # Dice.

    def _await_dice(self, stage: int, count: int, kept: int) -> None:
        self.stage = stage
        self.rolling = count
        self.kept = kept
        self.choices = 0

    def rolls(self) -> int:
        return self.track.rolls.ways[self.rolling]

    def keyed_roll(self, seed: str) -> int:
        if self.stage == TURN_DICE:
            number = turn_number(seed, self.turn, self.round)
        else:
            number = dice_number(seed, self.turn, self.round, _PURPOSES[self.stage])
        return number % self.track.rolls.ways[self.rolling]

    def outcomes(self) -> Iterator[tuple[Hashable, float]]:
        return _color_rolls(self.track.colors, self.rolling)

    def outcome_of(self, number: int) -> Hashable:
        rolls = self.track.rolls
        return rolls.dice_colors(rolls.read(number, self.rolling))

    def number_of(self, outcome: Any) -> int | None:
        colors = self.track.colors
        try:
            rolled = [colors.index(color) for color in outcome]
        except (TypeError, ValueError):
            return None
        return number_showing(rolled, len(colors)) if len(rolled) == self.rolling else None

    # Events.

    def _tell_roll(self, rolled: int, picked: int) -> None:
        colors = self.track.rolls.dice_colors
        self.tell(Rolled(self.turn, _PURPOSES[self.stage], colors(rolled), colors(picked)))

    def _tell_drive(self, path: Path, tiles: int) -> None:
        spaces, spent = self.track.spaces, self.track.rolls.tile_colors(tiles)
        start, entered = spaces[self.moves.start], tuple([spaces[space] for space in path])
        dice = self._dice_spent(path)
        self.tell(Drove(self.seat, self.kind, start, entered, dice, spent, self.choices > 1))

    def _dice_spent(self, path: Path) -> tuple[str, ...]:
        """The dice that pay for a path, in its order. The finish takes the first that is left."""
        track = self.track
        left = list(track.rolls.dice_colors(self.dice))
        spent = []
        for space in path:
            color = left[0] if left and space == track.finish else track.spaces[space].color
            if color in left:
                left.remove(color)
                spent.append(color)
        return tuple(spent)

    def _tell_tie_break(self) -> None:
        steps = {seat: car.finished for seat, car in enumerate(self.cars) if car.finished}
        if len(steps) > 1:
            self.tell(TieBreak(min(steps, key=lambda seat: steps[seat]), steps))

    # Copies and states.

    def duplicate(self) -> "MonzaPosition":
        cars = [Car(car.space, car.tiles, car.rerolls, car.finished) for car in self.cars]
        other = MonzaPosition(self.setup, self.track, cars)
        other.turn = self.turn
        other.last_round = self.last_round
        other.stage = self.stage
        other.dice = self.dice
        other.kept = self.kept
        other.rolling = self.rolling
        other.used = self.used
        other.moves = self.moves
        return other

    def new_state(self) -> MonzaState:
        state = MonzaState(0, 0, (), 0, [MonzaCar(0, 0, (), 0) for _ in self.cars])
        self.update_state(state)
        return state

    def update_state(self, state: Any) -> None:
        track = self.track
        state.round = self.round
        state.turn = self.turn
        state.dice = track.rolls.dice_colors(self.dice)
        state.used = self.used
        shown_cars: list[Any] = state.cars
        for seat, car in enumerate(self.cars):
            shown = shown_cars[seat]
            shown.space = car.space
            shown.progress = track.fronts[car.space]
            if track.has_tiles:
                shown.tiles = track.rolls.tile_colors(car.tiles)
                shown.rerolls = car.rerolls
            if car.finished:
                shown.finished = car.finished
            if self.out:
                shown.out = self.is_out(seat)

    def save_turn(self) -> tuple[int, int, int]:
        return TURN_DICE if self.outcome else self.stage, self.rolling, self.kept

    def load(self, state: Any, turn: Any) -> None:
        rolls = self.track.rolls
        self.load_rounds(state.round, state.turn, [car.out for car in state.cars])
        self.cars = [
            Car(car.space, rolls.tiles_of(car.tiles), car.rerolls, car.finished or 0)
            for car in state.cars
        ]
        self.last_round = any(car.finished for car in self.cars)
        self.dice, self.used = rolls.dice_of(state.dice), state.used
        self._await_dice(*turn)
        if self.stage == REROLL:
            self._ask_reroll()
        elif self.stage == BONUS:
            self._ask_bonus()
        elif self.stage in (MOVE, TURBO):
            self._ask_drive(self.stage, "move" if self.stage == MOVE else "turbo")


def _color_rolls(colors: tuple[str, ...], dice: int) -> Iterator[tuple[Hashable, float]]:
    for roll, chance in distinct_rolls(dice, len(colors)):
        yield tuple([colors[face] for face in roll]), chance
