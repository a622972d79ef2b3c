"""The totals that a number of dice can show, and the chance of each."""

from collections import Counter
from functools import lru_cache
from math import sqrt
from statistics import NormalDist

MAX_TOTALS = 256
STAND_INS = 15

Totals = tuple[tuple[int, float], ...]


def countable(dice: int, sides: int) -> bool:
    """Whether `totals` is exact."""
    return dice * (sides - 1) < MAX_TOTALS


@lru_cache(64)
def totals(dice: int, sides: int) -> Totals:
    """Every total with its chance, or if there are too many, a few that stand in for them."""
    if not countable(dice, sides):
        bell = NormalDist(dice * (sides + 1) / 2, sqrt(dice * (sides**2 - 1) / 12))
        points = (round(bell.inv_cdf((nth + 0.5) / STAND_INS)) for nth in range(STAND_INS))
        counts = Counter(min(max(point, dice), dice * sides) for point in points)
        return tuple((total, count / STAND_INS) for total, count in counts.items())
    ways = [1]
    for _ in range(dice):
        ways = [sum(ways[max(end - sides, 0) : end]) for end in range(1, len(ways) + sides)]
    return tuple((total, count / sides**dice) for total, count in enumerate(ways, dice))
