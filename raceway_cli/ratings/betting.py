"""Testing a claim about a mean by betting against it.

Take values that are never below `worst`, and the claim that their mean is at most m. Staking the
part f of a capital on the next value x multiplies the capital by

    1 + f (x - m) / (m - worst)

If the claim holds, the bet is at best fair. So by Ville's inequality, a capital of 1 ever reaches
1/alpha with a chance of at most alpha, whenever one looks and however the stakes are chosen from
earlier values. The claim "at least m" is the mirror image, with `worst` above all the values.
See Waudby-Smith and Ramdas, "Estimating means of bounded random variables by betting".
"""

from collections.abc import Sequence

HIGHEST_STAKE = 0.95
FIXED_STAKES = HIGHEST_STAKE, 0.5, 0.2
"""These settle a lead far beyond the bounds in a few deals."""
FIXED_PART = 0.08
"""The part of the capital that each fixed stake starts with. The fitted stake has the rest."""
PRIOR_SQUARES = 0.05
"""Keeps the fitted stake low until a few values have shown their spread."""


class Bettor:
    """Bets against the mean `claimed`, in the belief that the mean is `believed` or beyond it."""

    def __init__(self, claimed: float, believed: float, worst: float) -> None:
        self._claimed, self._believed, self._worst = claimed, believed, worst
        self._purses = [FIXED_PART] * len(FIXED_STAKES) + [1 - FIXED_PART * len(FIXED_STAKES)]
        self._count = 0
        self._sum = self._squares = 0.0

    @property
    def capital(self) -> float:
        return sum(self._purses)

    def bet(self, values: Sequence[float]) -> None:
        """Bet on each of some independent values, with the same stakes.

        The claim need only hold for the average of their means: for a given sum, a product is
        greatest when its factors are equal."""
        stakes = (*FIXED_STAKES, self._fitted_stake())
        for value in values:
            gain = (value - self._claimed) / (self._claimed - self._worst)
            self._purses = [
                purse * (1 + stake * gain)
                for purse, stake in zip(self._purses, stakes, strict=True)
            ]
            self._count += 1
            self._sum += value
            self._squares += value * value

    def _fitted_stake(self) -> float:
        """The stake that grows fastest at the believed mean (Kelly's), given the spread so far.

        Unless it is cut short, it makes the capital about Wald's likelihood ratio."""
        spread = self._squares - self._sum**2 / max(self._count, 1)
        variance = (spread + PRIOR_SQUARES) / (self._count + 1)
        edge = self._believed - self._claimed
        return min(edge * (self._claimed - self._worst) / (variance + edge**2), HIGHEST_STAKE)
