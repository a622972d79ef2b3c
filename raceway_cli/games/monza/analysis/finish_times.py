"""Winning chances from the cars' times, as if no car ever met another."""

from collections.abc import Sequence

import numpy as np

from raceway_cli.analysis.arrays import Floats
from raceway_cli.games.monza.analysis.pace import Pace

TILE_SAVES_A_TURN = 0.45  # the chance, for an extra-roll tile that is kept for later


def win_chance_by_finish_time(
    pace: Pace, turn: int, seat: int, rerolls: Sequence[int | None], fields: Sequence[Sequence[int]]
) -> Floats:
    """Every seat's chance, for each time at which `seat` may finish, from this round on.

    A field lists the cars' states. `rerolls` has the rivals' extra-roll tiles, and None for `seat`
    and for cars that are out. The axes of the result are field, seat and time, so the product with
    a car's flattened times gives the chances.
    """
    times = pace.times.take(fields, axis=0, mode="clip")
    for other, held in enumerate(rerolls):
        if held is None:
            times[:, other] = 0
        elif held:
            times[:, other] = sooner(times[:, other], held)
    # The seats after the mover have their next turn in this round.
    to_move = times[:, turn + 1 :]
    to_move[:, :, :-1] = to_move[:, :, 1:]
    to_move[:, :, -1] = 0

    finishes = times.reshape(*times.shape[:2], -1)
    # Counting half of a tie as later is exact for two cars, and close for more.
    later = np.maximum(1 - finishes.cumsum(axis=2) + finishes / 2, 1e-15)
    all_later = later.prod(axis=1)
    leads = finishes / later * all_later[:, None]
    chances: Floats = leads.cumsum(axis=2) - leads / 2
    chances[:, seat] = all_later
    chances /= chances.sum(axis=1, keepdims=True)
    return chances


def sooner(times: Floats, rerolls: int) -> Floats:
    """A car's times, given its extra-roll tiles. They may save a turn, but never its last."""
    if not rerolls:
        return times
    saved = times[..., 2:, :] * _saves_a_turn(rerolls)
    times = times.copy()
    times[..., 2:, :] -= saved
    times[..., 1:-1, :] += saved
    return times


def with_rerolls(by_time: Floats, rerolls: int, steps: int) -> Floats:
    """Chances by finish time that allow for extra-roll tiles, as `sooner` would in the times."""
    if not rerolls:
        return by_time
    better = by_time.copy()
    later = better[..., 2 * steps :]
    later += _saves_a_turn(rerolls) * (by_time[..., steps:-steps] - later)
    return better


def _saves_a_turn(rerolls: int) -> float:
    return 1 - (1 - TILE_SAVES_A_TURN) ** rerolls
