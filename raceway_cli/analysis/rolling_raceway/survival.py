"""How long a car takes to the goal if it never plays a card."""

from functools import partial
from pathlib import Path

import numpy as np

from raceway_cli.analysis.cache import Tables, cached
from raceway_cli.analysis.judge import Floats, Unsolved
from raceway_cli.analysis.rolling_raceway.totals import MAX_TOTALS, countable, totals
from raceway_cli.games.rolling_raceway.setup import RacewaySetup
from raceway_cli.games.rolling_raceway.track import Track

MAX_LANDINGS = 200_000  # the goal, times the totals of a roll
MAX_HOPS = 2_000_000
MAX_VALUES = 8_000_000  # the goal, times the turns
MAX_WORK = 300_000_000  # the landings, times the turns
MAX_TURNS = 20_000
NEGLIGIBLE = 1e-12


def survival(setup: RacewaySetup, cache: Path | None) -> Floats:
    """By progress and by turns from now, the chance that the car has yet to finish.

    The last row is the goal's. The turns end when a car from the start has all but surely
    finished, or else at `max_rounds` or a limit of size. Raises Unsolved.
    """
    rules, goal = setup.rules, setup.track.goal
    if not countable(rules.dice, rules.sides):
        raise Unsolved(f"the dice have more than {MAX_TOTALS} totals")
    if goal * (count := len(totals(rules.dice, rules.sides))) > MAX_LANDINGS:
        raise Unsolved(
            f"{goal:,} squares to the goal times {count} totals are over the limit of "
            f"{MAX_LANDINGS:,}"
        )
    return cached("survival", setup, cache, partial(_tabulate, setup))["survival"]


def _tabulate(setup: RacewaySetup) -> Tables:
    rules, goal = setup.rules, setup.track.goal
    rolled, chances = zip(*totals(rules.dice, rules.sides), strict=True)
    track = Track(rules, setup.board)  # its table of landings is not worth keeping
    ends, hops = [], 0
    for progress in range(goal):
        landings = [track.land(progress, total, None, False) for total in rolled]
        ends.append([(min(each.progress, goal), each.effect.skip or 0) for each in landings])
        hops += sum(len(each.hops) for each in landings)
        if hops > MAX_HOPS:
            raise Unsolved("the board's chains of moves are too long")
    to, skips = np.moveaxis(np.array(ends), 2, 0)

    most = min(rules.max_rounds, MAX_TURNS, MAX_VALUES // goal, MAX_WORK // to.size)
    # A skip looks further back in time, so the table begins that much early.
    now = int(skips.max())
    racing = np.zeros((now + most + 1, goal + 1))
    racing[: now + 1, :goal] = 1
    earlier = (now - skips) * (goal + 1) + to
    turns = 0
    while turns < most and racing[now + turns, 0] > NEGLIGIBLE:
        racing[now + turns + 1, :goal] = racing[turns:].take(earlier) @ np.array(chances)
        turns += 1
    return {"survival": racing[now : now + turns + 1].T.copy()}
