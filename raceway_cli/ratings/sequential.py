"""Is the candidate stronger? A generalised sequential probability ratio test, as in fishtest.

One sample is one deal: the candidate's mean win share over the seatings, among copies of the
baseline. The test weighs an Elo gap of `elo1` against one of `elo0` after every deal, and is
wrong at most about 5% of the time when either is the truth.
"""

from math import log, sqrt
from typing import Literal, TypeAlias

from raceway_cli.errors import BadInput
from raceway_cli.ratings.bradley_terry import ELO, GHOST
from raceway_cli.ratings.likelihood import Hypothesis, Sample
from raceway_cli.ratings.luck_weight import LOPSIDED, Regression
from raceway_cli.ratings.rounding import ELO_DIGITS, rounded, rounded_error
from raceway_cli.ratings.student import t_95

Verdict: TypeAlias = Literal["stronger", "not-stronger", "undecided"]

MAX_ELO = 1000
MIN_ELO_GAP = 0.01
RAW_RANGE = 0.0, 1.0
ADJUSTED_RANGE = -0.5, 1.5  # no wider than need be: the test's length grows with the range


def expected_share(elo: float, players: int) -> float:
    """The mean win share of a bot that is `elo` stronger than each of the others."""
    odds: float = 10 ** (elo / 400)
    return odds / (odds + players - 1)


class SequentialTest:
    """Feed it deals in schedule order until `verdict` is no longer "undecided".

    The first verdict stands. Deals added after it still count towards the other figures.
    """

    def __init__(self, players: int, elo0: float, elo1: float, adjust_luck: bool) -> None:
        _check(players, elo0, elo1)
        self._players = players
        self._adjust_luck = adjust_luck
        self._sample = Sample(*(ADJUSTED_RANGE if adjust_luck else RAW_RANGE))
        self._weaker = Hypothesis(self._sample, expected_share(elo0, players))
        self._stronger = Hypothesis(self._sample, expected_share(elo1, players))
        self._earlier = Regression(0.0, 0.0, 0.0, 0.0, 0.0, 0.0)
        self._verdict: Verdict = "undecided"
        self._deals = 0
        self._shares = 0.0
        self._values = self._squares = 0.0  # sums of the shares as tested, adjusted or not
        self._overflow = 0.0

    def add(self, share: float, luck: float = 0.0) -> None:
        """Count a deal: the candidate's mean win share and mean luck over its seatings."""
        value = self._without_luck(share, luck) if self._adjust_luck else share
        self._deals += 1
        self._shares += share
        self._values += value
        self._squares += value**2

        # Cutting a value down to the range would bias the mean, so the next deal gets the rest.
        value += self._overflow
        within = min(max(value, self._sample.low), self._sample.high)
        self._overflow = value - within
        self._sample.add(within)

        if self._verdict == "undecided" and abs(llr := self.llr) >= self.bound:
            self._verdict = "stronger" if llr > 0 else "not-stronger"

    @property
    def deals(self) -> int:
        return self._deals

    @property
    def verdict(self) -> Verdict:
        return self._verdict

    @property
    def llr(self) -> float:
        """The log-likelihood ratio of `elo1` to `elo0`."""
        if not self._deals:
            return 0.0
        return rounded(self._stronger.log_likelihood() - self._weaker.log_likelihood(), 4)

    @property
    def bound(self) -> float:
        """The test stops when `llr` reaches plus or minus this: Wald's ln(0.95 / 0.05)."""
        return log(19)

    @property
    def share(self) -> float:
        """The candidate's actual mean win share; before any deal, an equal bot's."""
        return rounded(self._shares / self._deals if self._deals else 1 / self._players)

    @property
    def elo(self) -> float:
        """How much stronger the candidate seems. Stopping at a verdict exaggerates it a little."""
        return rounded(ELO * log(self._odds()), ELO_DIGITS)

    @property
    def error(self) -> float | None:
        """Half the 95% interval of `elo`, or None before the second deal."""
        deals, mean = self._deals, self._mean()
        if deals < 2:
            return None
        spread = max(self._squares - self._values**2 / deals, 0) * deals / (deals - 1)
        spread += (GHOST / self._players) ** 2  # level deals, or a sweep, still leave doubt
        elo_per_share = ELO / (mean * (1 - mean))
        return rounded_error(t_95(deals - 1) * sqrt(spread) / deals * elo_per_share)

    def _mean(self) -> float:
        """The mean of the tested shares, with half a level deal that keeps it off 0 and 1."""
        total = min(max(self._values, 0), self._deals)
        return (total + GHOST / self._players) / (self._deals + GHOST)

    def _odds(self) -> float:
        """The candidate's odds against one copy of the baseline."""
        mean = self._mean()
        return mean * (self._players - 1) / (1 - mean)

    def _without_luck(self, share: float, luck: float) -> float:
        """`share - b * luck`, with b from the deals before this one."""
        earlier = self._earlier
        prior = 1.0 if 1 / LOPSIDED < self._odds() < LOPSIDED else 0.0
        adjusted = share - earlier.weight(prior) * luck
        # The regression expects a deal's sums, and a deal has at least a game for each seat.
        x, y = luck * self._players, share * self._players
        earlier.deals += 1
        earlier.x += x
        earlier.y += y
        earlier.xx += x * x
        earlier.xy += x * y
        earlier.yy += y * y
        return adjusted


def _check(players: int, elo0: float, elo1: float) -> None:
    if players < 2:
        raise BadInput(f"--players is {players}, but a comparison needs at least 2")
    for flag, elo in ("--elo0", elo0), ("--elo1", elo1):
        if not abs(elo) <= MAX_ELO:  # written so as to catch NaN
            raise BadInput(f"{flag} is {elo:g}, but must be from -{MAX_ELO} to {MAX_ELO}")
    if round(elo1 - elo0, 9) < MIN_ELO_GAP:
        raise BadInput(
            f"--elo1 ({elo1:g}) must be greater than --elo0 ({elo0:g}), by at least {MIN_ELO_GAP}"
        )
