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
    rivals = [other for other in range(len(rerolls)) if other != seat]
    times = pace.times.take(np.array(fields)[:, rivals], axis=0, mode="clip")
    for place, other in enumerate(rivals):
        if (held := rerolls[other]) is None:
            times[:, place] = 0
        elif held:
            times[:, place] = sooner(times[:, place], held)
        if other > turn:  # its next turn is in this round
            times[:, place, :-1] = times[:, place, 1:]
            times[:, place, -1] = 0
    return chances_among(times).take([*range(1, seat + 1), 0, *range(seat + 1, len(rerolls))], 1)


def chances_among(rivals_times: Floats) -> Floats:
    """A car's chance and then each rival's, for each time at which that car may finish.

    The times are by field and rival. The axes of the result are field, car and time.
    """
    fields, rivals, turns, steps = rivals_times.shape
    finishes = rivals_times.reshape(fields, rivals, turns * steps)
    # Counting half of a tie as later is exact for two cars, and close for more.
    later = np.maximum(1 - finishes.cumsum(axis=2) + finishes / 2, 1e-15)
    all_later = later.prod(axis=1, keepdims=True)
    leads = finishes / later * all_later
    chances: Floats = np.concatenate([all_later, leads.cumsum(axis=2) - leads / 2], axis=1)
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
