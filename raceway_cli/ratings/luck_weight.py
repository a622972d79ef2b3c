"""How much luck to take out: the b of `win share - b * luck`.

Luck has mean zero, so any b chosen without seeing a deal leaves that deal's mean alone. The b
with the least variance is the slope of win share on luck (a control variate). It is near 1
between good bots, and near 0 in a lopsided match, which values that assume good play misjudge.
"""

from dataclasses import dataclass
from typing import Generic, TypeVar

from raceway_cli.ratings.arrays import Floats

Number = TypeVar("Number", float, Floats)

# What a slope must explain to get half its way, as a sum of squared win shares.
NOISE = 4.0  # so many times the variance about the line: two standard errors,
FLOOR = 1.0  # and this, since a few level deals fit a slope of 0 exactly and prove nothing
TINY = 1e-12

# At longer odds than these (92% of a match of two, or 430 Elo), b starts from 0 instead of 1.
LOPSIDED = 12


@dataclass
class Regression(Generic[Number]):
    """Sums over deals of luck (x) and win share (y): one regression, or an array of them."""

    deals: Number
    x: Number
    y: Number
    xx: Number
    xy: Number
    yy: Number

    def weight(self, prior: Number) -> Number:
        """The slope, shrunk towards `prior`.

        The shrinking is all but total while the deals agree with the prior, and fades fast once
        they do not. A fixed ridge cannot do both: it is either too noisy for an even match of
        10 deals or too stubborn for a lopsided one of 50.
        """
        xx = self.xx - self.x * self.x / (self.deals + TINY)
        xy = self.xy - self.x * self.y / (self.deals + TINY)
        yy = self.yy - self.y * self.y / (self.deals + TINY)
        slope = xy / (abs(xx) + TINY)
        explained = (slope - prior) ** 2 * xx
        # A line fits two deals exactly, so the first few leave much doubt however they fall.
        noise = (yy - slope * xy) / (abs(self.deals - 2) + 0.01)
        doubt = NOISE * noise + FLOOR * (1 + (4 / (self.deals + TINY)) ** 2)
        weight = prior + (slope - prior) * explained**2 / (explained**2 + doubt**2)
        return (weight + abs(weight)) / 2  # not below 0: good luck does no harm
