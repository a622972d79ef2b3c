"""Winning chances from the cars' times, as if no car ever met another."""

from collections.abc import Sequence

import numpy as np

from raceway_cli.analysis.judge import Floats
from raceway_cli.analysis.monza.pace import Pace
from raceway_cli.games.monza.state import MonzaState

REROLL = 0.45  # the chance that an extra-roll tile, kept for later, saves a turn


def stakes(pace: Pace, state: MonzaState, seat: int, fields: Sequence[Sequence[int]]) -> Floats:
    """Every seat's chance, for each time at which `seat` may finish, from this round on.

    A field lists the cars' footings, and `seat`'s own does not matter. The axes are field, seat
    and time, so the product with a car's flattened times gives the chances.
    """
    times = pace.times.take(fields, axis=0, mode="clip")
    for other, car in enumerate(state.cars):
        if other == seat or car.out:
            times[:, other] = 0
        elif car.rerolls:
            times[:, other] = sooner(times[:, other], car.rerolls)
    # The seats after the mover have their next turn in this round.
    to_move = times[:, state.turn + 1 :]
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
    """A car's times, given the extra-roll tiles that it holds. None saves the last turn."""
    if not rerolls:
        return times
    saved = times[..., 2:, :] * (1 - (1 - REROLL) ** rerolls)
    times = times.copy()
    times[..., 2:, :] -= saved
    times[..., 1:-1, :] += saved
    return times
