"""The exact distribution of a race's length."""

from collections.abc import Sequence

from msgspec import Struct

PERCENTILES = (1, 5, 10, 25, 50, 75, 90, 95, 99)
_DIGITS = 12


class RaceLength(Struct, frozen=True):
    """How long a race lasts under best play, in rounds. For one car, a round is a turn.

    - `shortest`: the fewest rounds that any dice allow.
    - `percentiles`: by percent, the fewest rounds by which that share of races is over.
    - `distribution`: at index n, the chance of exactly n rounds, until under 1e-9 is left.
    """

    mean: float
    shortest: int
    median: int
    percentiles: dict[int, int]
    distribution: list[float]


def race_length(going_on: Sequence[float], shortest: int) -> RaceLength:
    """The length of a race that goes on after n rounds with the chance `going_on[n]`."""

    def rounds_until(left: float) -> int:
        # A chance of exactly a half must not miss the median by a rounding error.
        return next(n for n, chance in enumerate(going_on) if chance <= left + 1e-12)

    percentiles = {percent: rounds_until(1 - percent / 100) for percent in PERCENTILES}
    ending = [going_on[n] - going_on[n + 1] for n in range(rounds_until(1e-9))]
    return RaceLength(
        mean=round(sum(going_on), 9),
        shortest=shortest,
        median=percentiles[50],
        percentiles=percentiles,
        distribution=[0.0, *(max(0.0, round(chance, _DIGITS)) for chance in ending)],
    )
