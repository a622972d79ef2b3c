"""Student's t, which turns a standard error into an interval."""

from functools import lru_cache
from math import cos, pi, sin, sqrt, tan
from statistics import NormalDist


def t_95(degrees: int) -> float:
    return t_within(0.95, degrees)


@lru_cache(maxsize=256)
def t_within(chance: float, degrees: int) -> float:
    """The t for which P(|T| < t) is this chance, with one or more degrees of freedom."""
    if degrees > 200:
        z = NormalDist().inv_cdf((1 + chance) / 2)  # Abramowitz and Stegun, 26.7.5
        return z + (z**3 + z) / (4 * degrees) + (5 * z**5 + 16 * z**3 + 3 * z) / (96 * degrees**2)
    low, high = 0.0, pi / 2
    while high - low > 1e-12:
        angle = (low + high) / 2
        low, high = (angle, high) if _chance_within(angle, degrees) < chance else (low, angle)
    return sqrt(degrees) * tan(low)


def _chance_within(angle: float, degrees: int) -> float:
    """P(|T| < sqrt(degrees) tan(angle)): Abramowitz and Stegun, 26.7.3 and 26.7.4."""
    odd = degrees % 2
    series, term = 0.0, cos(angle) ** odd
    for power in range(odd, degrees - 1, 2):
        series += term
        term *= cos(angle) ** 2 * (power + 1) / (power + 2)
    return (angle + sin(angle) * series) * 2 / pi if odd else sin(angle) * series
