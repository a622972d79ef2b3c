"""From Monza's positions to the numbered car states by which the estimate's tables go."""

from math import inf
from typing import NamedTuple

from raceway_cli.games.monza.analysis.car_states import CarStateIndex
from raceway_cli.games.monza.position import BONUS, REROLL_DICE, TURBO_DICE, MonzaPosition

Field = tuple[int, ...]
"""The state of each car, by seat, with 0 for the seat from whose side it is seen."""


class TurnInHand(NamedTuple):
    """All of a position that decides what the ends of the mover's turn are worth."""

    seat: int
    own: int
    rerolls: int
    rivals: Field
    rivals_rerolls: tuple[int | None, ...]
    bumps: tuple[tuple[int, Field], ...]
    """Each space on which the mover would bump a car, with the field after that."""
    last_round: bool


class Fields:
    """Reads positions. `turns` has the mean turns to go for each car state."""

    def __init__(self, states: CarStateIndex, turns: list[float]) -> None:
        self._states = states
        self._turns = turns

    def own(self, position: MonzaPosition, seat: int) -> int:
        """The state of one seat's car."""
        car = position.cars[seat]
        return self._states.of(car.space, car.tiles, car.finished)

    def turn(self, position: MonzaPosition) -> TurnInHand:
        """The turn in hand. An extra-roll tile counts as held until its dice have fallen."""
        seat = position.turn
        car, has_turbo = position.cars[seat], position.stage == TURBO_DICE
        fronts = position.track.fronts
        bumps = [
            (other.space, self.rivals_after_bump(position, victim))
            for victim, other in enumerate(position.cars)
            if position.can_be_bumped(victim) and fronts[other.space] >= fronts[car.space]
        ]
        return TurnInHand(
            seat,
            self._states.of(car.space, car.tiles, position.used or car.finished, has_turbo),
            car.rerolls + int(position.stage == REROLL_DICE),
            self.rivals(position, seat),
            self.rivals_rerolls(position, seat),
            tuple(bumps),
            position.last_round,
        )

    def rivals(self, position: MonzaPosition, seat: int) -> Field:
        """The field as a seat sees it."""
        seats = range(position.players)
        return tuple([0 if other == seat else self.own(position, other) for other in seats])

    def rivals_rerolls(self, position: MonzaPosition, seat: int) -> tuple[int | None, ...]:
        """The extra-roll tiles of each rival that is still racing, and None for other seats."""
        return tuple(
            [
                None if other == seat or position.is_out(other) else car.rerolls
                for other, car in enumerate(position.cars)
            ]
        )

    def rivals_after_bump(self, position: MonzaPosition, victim: int) -> Field:
        """The field as the mover would see it, had it stopped on the victim's space."""
        after = position.duplicate()
        after.out = position.out
        after.cars[after.turn].space = after.cars[victim].space
        after.bump(victim)
        return self.rivals(after, position.turn)

    def after_each_move(self, position: MonzaPosition) -> tuple[list[int], list[int], list[Field]]:
        """Where each move leads, with the best use of its bonus.

        That is, by move, the driver's state and the number of a field; and the distinct fields.
        """
        seat, owns, field_of = position.seat, [], []
        numbers: dict[Field, int] = {}
        for index in range(position.choices):
            after = position.copy()
            assert isinstance(after, MonzaPosition)
            after.apply_move(index)
            car = after.cars[seat]
            if after.stage == TURBO_DICE and self._states.turbo:
                own = self._states.of(car.space, car.tiles, after.used, turbo=True)
            else:
                if after.stage == TURBO_DICE:  # too large a turbo is left out
                    after.stop(after.used)
                if after.stage == BONUS and after.choices:
                    after.apply_move(self._quickest_step(after))
                own = self.own(after, seat)
            owns.append(own)
            field_of.append(numbers.setdefault(self.rivals(after, seat), len(numbers)))
        return owns, field_of, list(numbers)

    def _quickest_step(self, position: MonzaPosition) -> int:
        tiles = position.cars[position.seat].tiles
        quickest, least = 0, inf
        for index in range(position.choices):
            turns = self._turns[self._states.of(position.moves.end(index), tiles)]
            if turns < least:
                quickest, least = index, turns
        return quickest
