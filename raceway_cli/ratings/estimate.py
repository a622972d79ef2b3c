"""The mean of a figure over independent deals, with its 95% interval."""

from collections.abc import Iterable, Iterator, Sequence
from math import sqrt
from operator import add, sub

from msgspec import Struct

from raceway_cli.ratings.luck_weight import LOPSIDED, Regression
from raceway_cli.ratings.student import t_95

DIGITS = 6


class Estimate(Struct, frozen=True):
    """`error` is half a 95% interval: 0 if the value is exact, and null if no two deals differ."""

    value: float
    error: float | None


class Mean:
    """A running mean, by Welford's method."""

    def __init__(self, values: Iterable[float] = ()) -> None:
        self.count = 0
        self._mean = self._squares = 0.0
        for value in values:
            self.add(value)

    def add(self, value: float) -> None:
        self.count += 1
        step = value - self._mean
        self._mean += step / self.count
        self._squares += step * (value - self._mean)

    def estimate(self) -> Estimate:
        count, error = self.count, None
        if self._squares > 1e-12:
            error = round(t_95(count - 1) * sqrt(self._squares / (count - 1) / count), DIGITS)
        return Estimate(round(self._mean, DIGITS) + 0.0, error)


def without_luck(shares: Sequence[float], luck: Sequence[float]) -> Iterator[float]:
    """Each deal's win share, less as much of its luck as narrows the interval most.

    A deal's weight is fitted to all the other deals, so the mean stays unbiased.
    """

    def terms(x: float, y: float) -> tuple[float, ...]:
        return 1.0, x, y, x * x, x * y, y * y

    sums = [0.0] * 6
    for own in map(terms, luck, shares):
        sums = list(map(add, sums, own))
    for lucky, share in zip(luck, shares, strict=True):
        others: Regression[float] = Regression(*map(sub, sums, terms(lucky, share)))
        lopsided = others.y > LOPSIDED * (others.deals - others.y)
        yield share - others.weight(prior=0.0 if lopsided else 1.0) * lucky
