"""Monza judged by a network, which is asked about every way in which the turn in hand may end.

Each legal move is looked at, and dice that are yet to be rolled are left to `turn_rolls`. Chances
are by *place*: the seats, counted from the mover's.
"""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from itertools import islice
from typing import Any, NamedTuple

import numpy as np

from raceway_cli.analysis.arrays import Floats, Ints
from raceway_cli.analysis.cache import TableCache
from raceway_cli.analysis.learning.lookahead import Example, Lookahead
from raceway_cli.analysis.learning.network import Network
from raceway_cli.games.monza.analysis.estimate import HASTE
from raceway_cli.games.monza.analysis.fields import Field, Fields, TurnInHand
from raceway_cli.games.monza.analysis.pace import pace_of
from raceway_cli.games.monza.analysis.rerolls import DiceSets
from raceway_cli.games.monza.analysis.thorough import ThoroughPlanner
from raceway_cli.games.monza.analysis.turn_ends import Ends, TurnEnds
from raceway_cli.games.monza.analysis.turn_rolls import ByRoll, TurnRolls
from raceway_cli.games.monza.features import MonzaFeatures
from raceway_cli.games.monza.position import (
    BONUS,
    MOVE,
    REROLL,
    REROLL_DICE,
    TURBO,
    TURBO_DICE,
    TURN_DICE,
    MonzaPosition,
)
from raceway_cli.games.monza.track import Track

_DRIVES = MOVE, TURBO
_AT_ONCE = 100  # rolls or decisions, whose arrays then stay in the processor's cache


class _Roll(NamedTuple):
    """Dice that fell in a turn. `rolled` numbers all the dice that are then on the table."""

    turn: TurnInHand
    stage: int
    kept: int
    rolled: int


class MonzaLookahead(Lookahead[MonzaPosition]):
    """The evaluator that `master` plays by. Raises Unsolved if its tables would be too large."""

    def __init__(self, track: Track, players: int, cache: TableCache) -> None:
        self._track = track
        self._pace = pace = pace_of(track, cache, ThoroughPlanner)
        self._states = pace.states
        self._fields = Fields(pace.states, pace.turns.tolist())
        self._ends = TurnEnds(MonzaFeatures(track, players), players, pace, self._fields)
        self._sets = DiceSets(track.rules.colors, track.rules.dice)
        self._rolls = TurnRolls(track, pace, self._ends, self._sets)
        self._first_turbo = pace.states.first_turbo * pace.states.hands
        self.inputs = self._ends.inputs

        # Tables, by which hundreds of legal moves are read at once.
        colors = len(track.rules.colors)
        steps = range(track.dice + colors + track.turbo_dice + 1)
        self._tile_counts = np.array([tiles.bit_count() for tiles in range(2**colors)])
        self._earns_turbo = np.array(
            [[int(track.earns_turbo(0, n, tiles)) for tiles in range(colors + 1)] for n in steps]
        )
        spaces, location = range(track.finish + 1), pace.states.location
        self._locations = np.array(
            [[[location(to, n, turbo) for to in spaces] for n in steps] for turbo in (False, True)]
        )

    def load(self, network: Network) -> None:
        self._ends.load(network)
        self._rolls.forget()

    def example(self, position: MonzaPosition, by_dice: bool) -> Example | None:
        if position.stage != TURN_DICE:
            return None
        return self._ends.example(position, position.racing_from(position.turn)[-1])

    def win_chances(self, position: MonzaPosition) -> list[float]:
        [by_roll] = self._rolls.by_roll([self._fields.turn(position)])
        self._rolls.weigh_rerolls([by_roll])
        return _by_seat(position.turn, by_roll.best @ self._states.rolls.chances)

    def luck(self, position: MonzaPosition, outcome: Hashable) -> Sequence[float] | None:
        return self.lucks([(position, outcome)])[0]

    def lucks(self, rolls: Iterable[tuple[MonzaPosition, Any]]) -> list[Sequence[float] | None]:
        lucks: list[Sequence[float] | None] = []
        read = (self._read_roll(position, outcome) for position, outcome in rolls)
        while some := list(islice(read, _AT_ONCE)):
            measured = self._lucks([roll for roll in some if roll])
            lucks += [next(measured) if roll else None for roll in some]
        return lucks

    def _read_roll(self, position: MonzaPosition, outcome: Any) -> _Roll | None:
        states, rolls, stage = self._states, self._track.rolls, position.stage
        if stage == TURBO_DICE and not states.turbo:
            return None
        if stage == REROLL_DICE:
            outcome = rolls.dice_colors(position.kept + rolls.dice_of(outcome))
        index = (states.turbo_rolls if stage == TURBO_DICE else states.rolls).index[outcome]
        return _Roll(self._fields.turn(position), stage, position.kept, index)

    def _lucks(self, rolls: list[_Roll]) -> Iterator[list[float]]:
        states, turns = self._states, self._rolls.by_roll([roll.turn for roll in rolls])
        self._rolls.weigh_rerolls(turns)
        for roll, by_roll in zip(rolls, turns, strict=True):
            if roll.stage == TURN_DICE:
                chances, mean = by_roll.best, by_roll.best.dot(states.rolls.chances)
            elif roll.stage == REROLL_DICE:
                possible, odds = states.rolls.keeping(self._track.rolls.dice_colors(roll.kept))
                chances, mean = by_roll.spent, by_roll.spent.take(possible, axis=1).dot(odds)
            else:
                chances, mean = by_roll.kept, by_roll.kept.dot(states.turbo_rolls.chances)
            yield _by_seat(roll.turn.seat, chances[:, roll.rolled] - mean)

    def move_values(self, position: MonzaPosition) -> Sequence[float]:
        return self.each_move_values([position])[0]

    def each_move_values(self, positions: Sequence[MonzaPosition]) -> list[Sequence[float]]:
        values: list[Sequence[float]] = []
        for start in range(0, len(positions), _AT_ONCE):
            values += self._values(positions[start : start + _AT_ONCE])
        return values

    def _values(self, positions: Sequence[MonzaPosition]) -> Iterator[list[float]]:
        turn = self._fields.turn
        rerolls = [turn(each) for each in positions if each.stage == REROLL]
        drives = [(turn(each), self._reached(each)) for each in positions if each.stage in _DRIVES]
        by_roll = iter(self._rolls.by_roll(rerolls))
        by_drive = zip(drives, self._rolls.by_drive(drives) if drives else [], strict=True)
        for position in positions:
            if position.stage == REROLL:
                yield self._reroll_values(position, next(by_roll))
            elif position.stage == BONUS:
                yield self._bonus_values(position)
            else:
                (_, reached), values = next(by_drive)
                yield self._drive_values(position, reached, values)

    def _drive_values(self, position: MonzaPosition, reached: Ints, values: Floats) -> list[float]:
        # A bonus may move any car, so it is played out.
        if self._track.bonus_move and (
            moves := np.flatnonzero(reached < self._first_turbo).tolist()
        ):
            owns, field_of, fields = self._fields.after_each_move(position)
            ends = [(owns[move], fields[field_of[move]]) for move in moves]
            values[moves] = self._chances(self._fields.turn(position), ends)[:, 0]
        return list((values - HASTE * self._pace.turns.take(reached)).tolist())

    def _reached(self, position: MonzaPosition) -> Ints:
        """The car state after each legal move."""
        moves, states, car = position.moves, self._states, position.cars[position.turn]
        steps = np.array([len(path) for path in moves.paths])
        spent = np.array(moves.tiles or [0])
        turbo = self._earns_turbo[steps, self._tile_counts[spent]] * (position.stage == MOVE)
        locations = self._locations[turbo, steps + position.used, moves.all_ends()]
        reached: Ints = locations * states.hands + (car.tiles - spent if states.tiles else 0)
        return reached

    def _reroll_values(self, position: MonzaPosition, by_roll: ByRoll) -> list[float]:
        rolls, dice = self._track.rolls, position.dice
        sets = [self._sets.index[rolls.dice_colors(dice - p)] for p in rolls.rerolls(dice).picks]
        values = self._sets.means(by_roll.spent[0])[sets]
        values[0] = by_roll.kept[0, self._states.rolls.index[rolls.dice_colors(dice)]]
        return list(values.tolist())

    def _bonus_values(self, position: MonzaPosition) -> list[float]:
        mover, fields = position.turn, self._fields
        steps: list[Any] = [position.copy() for _ in range(position.choices)]
        for index, after in enumerate(steps):
            after.apply_move(index)
        ends = [(fields.own(after, mover), fields.rivals(after, mover)) for after in steps]
        chances = self._chances(fields.turn(position), ends)
        turns = self._pace.turns[[fields.own(after, position.seat) for after in steps]]
        return list((chances[:, position.seat - mover] - HASTE * turns).tolist())

    def _chances(self, turn: TurnInHand, ends: Sequence[tuple[int, Field]]) -> Floats:
        """By end and place, for ends that are each the mover's state and a field of their own."""
        owns: dict[Field, list[int]] = {}
        for own, field in sorted(set(ends)):
            owns.setdefault(field, []).append(own)
        asked = [Ends(turn, np.array(owns[field]), field, [turn.rerolls]) for field in owns]
        judged = [(own, field) for field in owns for own in owns[field]]
        chances = np.concatenate([answer[0].T for answer in self._ends.chances(asked)])
        rows = {end: row for row, end in enumerate(judged)}
        return chances[[rows[end] for end in ends]]


def _by_seat(mover: int, by_place: Floats) -> list[float]:
    values: list[float] = by_place.tolist()
    return values[-mover:] + values[:-mover]
