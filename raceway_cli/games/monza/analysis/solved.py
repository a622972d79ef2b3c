"""Monza's solutions, as evaluators and as the figures of `solve`."""

from collections.abc import Callable, Hashable
from functools import lru_cache
from typing import Any

from raceway_cli.analysis.arrays import Floats
from raceway_cli.analysis.cache import TableCache
from raceway_cli.engine.evaluator import (
    Evaluator,
    RaceLength,
    SoloGame,
    Solver,
    Unsolved,
    first_best,
)
from raceway_cli.engine.position import Position
from raceway_cli.games.monza.analysis.backward_induction import (
    solve_alone,
    solve_duel,
    turns_within_limit,
    values_after,
)
from raceway_cli.games.monza.analysis.length import length_alone, length_of_duel
from raceway_cli.games.monza.analysis.turn import TurnTable
from raceway_cli.games.monza.position import BONUS, TURBO, TURBO_DICE, MonzaPosition
from raceway_cli.games.monza.routes import Moves
from raceway_cli.games.monza.state import Colors
from raceway_cli.games.monza.track import Track


class MonzaSolver(Solver):
    """The exact figures for one car or two, under rules without tiles."""

    def __init__(self, track: Track, cache: TableCache) -> None:
        self._track, self._cache = track, cache

    def evaluator(self, players: int) -> Evaluator:
        _check_cars(players)
        return (SolvedDuel if players == 2 else SolvedAlone)(self._track, self._cache)

    def opening_chances(self, start: Position) -> list[float]:
        return list(self.evaluator(start.players).win_chances(start))

    def solo_game(self) -> SoloGame:
        turns, past_limit = solve_alone(self._track, self._cache)
        return SoloGame(turns.item(0), past_limit)

    def game_length(self, players: int) -> RaceLength:
        _check_cars(players)
        return (length_of_duel if players == 2 else length_alone)(self._track, self._cache)


def _check_cars(players: int) -> None:
    if players > 2:
        raise Unsolved(f"{players} cars make too many positions; Monza is solved for 1 or 2")


class SolvedAlone(Evaluator[MonzaPosition]):
    """A car alone wins whatever it does, so its best move is the one that saves the most turns."""

    exact = True

    def __init__(self, track: Track, cache: TableCache) -> None:
        self._after = -turns_within_limit(track, cache)
        self._turn = TurnTable(track, 1)
        self._ends = self._turn.ends(0, self._after[:, None])[:, 0]

    def win_chances(self, position: MonzaPosition) -> list[float]:
        return [1.0]

    def luck(self, position: MonzaPosition, outcome: Hashable) -> None:
        return None

    def move_values(self, position: MonzaPosition) -> list[float]:
        return [1.0 for _ in range(position.choices)]

    def best(self, position: MonzaPosition) -> int:
        if position.stage == BONUS:
            return first_best(self._after[position.moves.all_ends()].tolist())
        ends = self._turn.ends_of(position.moves, position.stage == TURBO)
        return first_best(self._ends[ends].tolist())


class SolvedDuel(Evaluator[MonzaPosition]):
    """Reads the solution for two cars."""

    exact = True

    def __init__(self, track: Track, cache: TableCache) -> None:
        self._track = track
        self._chances = solve_duel(track, cache)
        self._turn = TurnTable(track, 2)
        self._values = lru_cache(8)(self._work_out)
        self._ends_of: Callable[[Moves, bool], list[int]] = lru_cache(1 << 14)(self._turn.ends_of)
        self._row = lru_cache(1024)(self._read_row)

    def win_chances(self, position: MonzaPosition) -> list[float]:
        chance = self._own_row(position)[0][position.cars[position.turn].space]
        return [1 - chance, chance] if position.turn else [chance, 1 - chance]

    def luck(self, position: MonzaPosition, outcome: Any) -> tuple[float, float]:
        luck = self._movers_luck(position, outcome)
        return (-luck, luck) if position.turn else (luck, -luck)

    def _movers_luck(self, position: MonzaPosition, dice: Colors) -> float:
        track = position.track
        space, turbo = position.cars[position.turn].space, position.stage == TURBO_DICE
        before_roll, ends = self._own_row(position)
        mean = ends[self._turn.turbo_end(space)] if turbo else before_roll[space]
        moves = track.moves(space, track.rolls.dice_of(dice), 0)
        return max([ends[end] for end in self._ends_of(moves, turbo)]) - mean

    def move_values(self, position: MonzaPosition) -> list[float]:
        if position.stage != BONUS:
            (_, ends), turbo = self._own_row(position), position.stage == TURBO
            return [ends[end] for end in self._ends_of(position.moves, turbo)]
        after, _ = self._values(self._to_come(position), position.turn)
        other = _location(position, 1 - position.seat)
        if position.seat == position.turn:
            return [after.item(to, other) for to in position.moves.all_ends()]
        return [1 - after.item(other, to) for to in position.moves.all_ends()]

    def _own_row(self, position: MonzaPosition) -> tuple[list[float], list[float]]:
        return self._row(
            self._to_come(position), position.turn, _location(position, 1 - position.turn)
        )

    def _read_row(self, to_come: int, seat: int, other: int) -> tuple[list[float], list[float]]:
        """Given the other car's location: the mover's chances by space, and by end of its drive."""
        _, ends = self._values(to_come, seat)
        return self._chances[to_come, seat, :, other].tolist(), ends[:, other].tolist()

    def _work_out(self, to_come: int, seat: int) -> tuple[Floats, Floats]:
        """The mover's chances after its turn, and at each end of its drive."""
        following = self._chances[to_come - seat, 1 - seat] if to_come >= seat else None
        after = values_after(self._track, self._turn, seat, following)
        return after, self._turn.ends(seat, after)

    def _to_come(self, position: MonzaPosition) -> int:
        """The rounds that may follow this one, as an index into the solution."""
        return min(position.max_rounds - position.round, len(self._chances) - 1)


def _location(position: MonzaPosition, seat: int) -> int:
    car = position.cars[seat]
    return car.space + car.finished
