"""How long a game of Monza lasts under best play: the solutions, played forwards.

`odds` are the chances of the positions in which the game goes on, by the cars' locations.
"""

from collections.abc import Callable, Iterator

import numpy as np

from raceway_cli.analysis.arrays import Floats
from raceway_cli.analysis.cache import TableCache
from raceway_cli.engine.evaluator import RaceLength, game_length
from raceway_cli.games.monza.analysis.backward_induction import (
    choices_of,
    solve_alone,
    solve_duel,
    values_after,
)
from raceway_cli.games.monza.analysis.turn import TurnTable
from raceway_cli.games.monza.track import Track

_NEGLIGIBLE = 1e-12
Round = Callable[[int, Floats], tuple[Floats, bool]]
"""From a round's number and the odds before it, to those after it and whether it can end a game."""


def length_alone(track: Track, cache: TableCache) -> RaceLength:
    """The turns of one car, with no round limit. Raises Unsolved."""
    after = -solve_alone(track, cache)[0][:, None]
    turn = TurnTable(track, 1)
    choices, finish = choices_of(track, turn), turn.finish

    def play_round(_: int, odds: Floats) -> tuple[Floats, bool]:
        odds = turn.play(0, choices, after, odds)
        return odds[:finish], bool(odds[finish:].any())

    return _length(play_round, (finish, 1))


def length_of_duel(track: Track, cache: TableCache) -> RaceLength:
    """The rounds of a game of two cars. Raises Unsolved."""
    chances, limit = solve_duel(track, cache), track.rules.max_rounds
    turn = TurnTable(track, 2)
    choices, finish = choices_of(track, turn), turn.finish

    def play_round(number: int, odds: Floats) -> tuple[Floats, bool]:
        if number == limit:
            return np.zeros_like(odds), True
        to_come = min(limit - number, len(chances) - 1)
        for seat in 0, 1:
            after = values_after(track, turn, seat, chances[max(to_come - seat, 0), 1 - seat])
            odds = turn.play(seat, choices, after, odds[:finish]).T
        ends = odds[finish:].any() or odds[:, finish:].any()
        odds[:, finish:] = 0
        return odds[:finish], bool(ends)

    return _length(play_round, (finish, turn.locations))


def _length(play_round: Round, shape: tuple[int, int]) -> RaceLength:
    start = np.zeros(shape)
    start[0, 0] = 1
    return game_length(list(_going_on(play_round, start)), _shortest(play_round, start))


def _going_on(play_round: Round, odds: Floats) -> Iterator[float]:
    number, left = 0, 1.0
    yield left
    while left > _NEGLIGIBLE:
        number += 1
        odds, _ = play_round(number, odds)
        yield (left := odds.sum().item())


def _shortest(play_round: Round, odds: Floats) -> int:
    number, can_end = 0, False
    while not can_end:
        number += 1
        odds, can_end = play_round(number, np.sign(odds))  # tiny chances must not round to 0
    return number
