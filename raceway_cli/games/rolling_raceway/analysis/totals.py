"""The totals that a number of dice can show, and the chance of each."""

from collections import Counter
from functools import lru_cache
from math import sqrt
from statistics import NormalDist

from raceway_cli.engine.dice import distinct_totals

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
    return tuple(distinct_totals(dice, sides))
