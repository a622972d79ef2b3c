"""How likely a sample is under a given mean, assuming nothing else but its range.

This is the empirical likelihood that fishtest's generalised SPRT uses. With values a_k seen n_k
times, for the mean s:

    x(s) solves  sum_k n_k (a_k - s) / (1 + x (a_k - s)) = 0
    l(s) = -sum_k n_k ln(1 + x(s) (a_k - s))

The usual quadratic shortcut will not do: checked after every deal, it stops on the first few.
"""

import numpy as np

STEPS = 240  # to a unit of win share; halves, thirds and twelfths fall on the grid
END_COUNT = 0.001  # both ends of the range stay possible even if they were never seen
TOLERANCE = 1e-5
MAX_TRIES = 100


class Sample:
    """Values in a fixed range, counted on a grid so that the work does not grow with them."""

    def __init__(self, low: float, high: float) -> None:
        self.low, self.high = low, high
        self.values = np.linspace(low, high, round((high - low) * STEPS) + 1)
        self.counts = np.zeros(len(self.values))
        self.counts[[0, -1]] = END_COUNT

    def add(self, value: float) -> None:
        """Count a value. One between grid points is split between them, which keeps the mean."""
        position = (value - self.low) * STEPS
        below = min(int(position), len(self.values) - 2)
        self.counts[below] += below + 1 - position
        self.counts[below + 1] += position - below


class Hypothesis:
    """The claim that a growing sample has a given mean, strictly inside its range."""

    def __init__(self, sample: Sample, mean: float) -> None:
        self._counts = sample.counts
        self._gaps = sample.values - mean
        self._poles = -1 / (sample.high - mean), 1 / (mean - sample.low)
        self._x = 0.0

    def log_likelihood(self) -> float:
        """l(s), for the sample as it is now."""
        # One more value moves x very little, so Newton's method starts from the last x.
        # The sum falls as x rises: its sign gives a bracket, to bisect if a step overshoots.
        (low, high), x = self._poles, self._x
        for _ in range(MAX_TRIES):
            stretch = 1 + x * self._gaps
            terms = self._gaps / stretch
            total = float(self._counts.dot(terms))
            step = total / float(self._counts.dot(terms * terms))
            if total * step < TOLERANCE:  # twice what l(s) could still change
                break
            low, high = (x, high) if total > 0 else (low, x)
            x = x + step if low < x + step < high else (low + high) / 2
        self._x = x
        return -float(self._counts.dot(np.log(stretch))) - total * step / 2
