"""How long a car takes to the goal if it never plays a card."""

from functools import partial

import numpy as np

from raceway_cli.analysis.arrays import Floats
from raceway_cli.analysis.cache import TableCache, Tables
from raceway_cli.games.rolling_raceway.analysis.turns import all_turns, check_size
from raceway_cli.games.rolling_raceway.track import Track

MAX_VALUES = 8_000_000  # the goal, times the turns
MAX_WORK = 300_000_000  # the ends of all turns, times the turns
MAX_TURNS = 20_000
NEGLIGIBLE = 1e-12


def survival(track: Track, cache: TableCache, most_turns: int) -> Floats:
    """By progress and by turns from now, the chance that the car has yet to finish.

    The last row is the goal's. The turns end when a car from the start has all but surely
    finished, or else at `most_turns` or a limit of size. Raises Unsolved.
    """
    check_size(track)
    tabulate = partial(_tabulate, track, most_turns)
    return cache.tables(f"survival-{most_turns}", tabulate)["survival"]


def _tabulate(track: Track, most_turns: int) -> Tables:
    goal, ends = track.goal, all_turns(track)
    shape = goal, max(map(len, ends))  # shorter rows are filled with ends that have no chance
    to, skips, chances = np.zeros(shape, int), np.zeros(shape, int), np.zeros(shape)
    for progress, own in enumerate(ends):
        to[progress, : len(own)], skips[progress, : len(own)] = zip(*own, strict=True)
        chances[progress, : len(own)] = list(own.values())

    most = min(most_turns, MAX_TURNS, MAX_VALUES // goal, MAX_WORK // to.size)
    # A skip looks further back in time, so the table begins that much early.
    now = int(skips.max())
    racing = np.zeros((now + most + 1, goal + 1))
    racing[: now + 1, :goal] = 1
    earlier = (now - skips) * (goal + 1) + to
    turns = 0
    while turns < most and racing[now + turns, 0] > NEGLIGIBLE:
        racing[now + turns + 1, :goal] = np.einsum(
            "pe,pe->p", racing[turns:].take(earlier), chances
        )
        turns += 1
    return {"survival": racing[now : now + turns + 1].T.copy()}
