"""Deciding whether a candidate is stronger, as soon as its deals show it.

One capital bets against "its lead is at most `elo0`", and another against "at least `elo1`". The
verdict is "stronger" when the first reaches 1/alpha, and "not-stronger" when the second reaches
1/beta. `betting` says why those bound the chances of a wrong verdict.

With luck taken out, a share can fall outside 0 to 1, and a bet needs a known range. So adjusted
shares are held within `LUCK_MARGIN` of the raw range, and what falls outside is added to the next
deal. That keeps the mean, but makes the bound on the errors approximate.
"""

from collections.abc import Sequence
from math import log
from typing import Literal, TypeAlias

from msgspec import Struct

from raceway_cli.errors import BadInput
from raceway_cli.ratings.betting import Bettor
from raceway_cli.ratings.lead import Lead, Score, expected_share
from raceway_cli.ratings.leaderboard import rounded

Verdict: TypeAlias = Literal["stronger", "not-stronger", "undecided"]

MAX_ELO = 1000
MIN_ELO_GAP = 0.01
MIN_ERROR_RATE, MAX_ERROR_RATE = 1e-9, 0.5
LUCK_MARGIN = 0.5
"""How far an adjusted share may lie outside the raw range. The test's length grows with it."""
RAW_PART = 0.15
"""The part of the capital that bets on raw shares, whose narrower range settles a rout sooner."""


class Hypotheses(Struct, frozen=True):
    """The two leads to tell apart, and the chances of a wrong verdict at each."""

    elo0: float = 0
    elo1: float = 10
    alpha: float = 0.05
    beta: float = 0.05

    def __post_init__(self) -> None:
        # The comparisons are written so as to catch NaN.
        for flag, elo in ("--elo0", self.elo0), ("--elo1", self.elo1):
            if not abs(elo) <= MAX_ELO:
                raise BadInput(f"{flag} is {elo:g}, but must be from -{MAX_ELO} to {MAX_ELO}")
        if round(self.elo1 - self.elo0, 9) < MIN_ELO_GAP:
            raise BadInput(
                f"--elo1 ({self.elo1:g}) must be greater than --elo0 ({self.elo0:g}), "
                f"by at least {MIN_ELO_GAP}"
            )
        for flag, rate in ("--alpha", self.alpha), ("--beta", self.beta):
            if not MIN_ERROR_RATE <= rate <= MAX_ERROR_RATE:
                raise BadInput(
                    f"{flag} is {rate:g}, but must be a chance from {MIN_ERROR_RATE:g} to "
                    f"{MAX_ERROR_RATE}, such as 0.05"
                )


class _Bets:
    """The bets against both hypotheses, on one kind of share that lies from `low` to `high`."""

    def __init__(self, share0: float, share1: float, low: float, high: float) -> None:
        self.against_elo0 = Bettor(share0, share1, low)
        self.against_elo1 = Bettor(share1, share0, high)
        self._low, self._high = low, high
        self._excess = 0.0

    def bet(self, shares: Sequence[float]) -> None:
        within = [self._within_range(share) for share in shares]
        self.against_elo0.bet(within)
        self.against_elo1.bet(within)

    def _within_range(self, share: float) -> float:
        # Cutting a share down to the range would bias the mean, so the next one gets the rest.
        share += self._excess
        within = min(max(share, self._low), self._high)
        self._excess = share - within
        return within


class SequentialTest:
    """Feed it deals in schedule order until `verdict` is no longer "undecided".

    With `relative`, its scores come from `Score.relative_to`. The first verdict stands, with its
    `llr`; deals added after it still count towards `lead`.
    """

    def __init__(
        self, players: int, hypotheses: Hypotheses, adjust_luck: bool, relative: bool = False
    ) -> None:
        if players < 2:
            raise BadInput(f"--players is {players}, but a comparison needs at least 2")
        self.lead = Lead(players, adjust_luck)
        self.verdict: Verdict = "undecided"
        self._hypotheses = hypotheses
        shares = expected_share(hypotheses.elo0, players), expected_share(hypotheses.elo1, players)
        low, high = (1 / players - 1, 1 / players + 1) if relative else (0, 1)
        self._raw = _Bets(*shares, low, high)
        self._adjusted = (
            _Bets(*shares, low - LUCK_MARGIN, high + LUCK_MARGIN) if adjust_luck else None
        )

    def add(self, scores: Sequence[Score]) -> None:
        """Count a deal, given the candidate's score at each of its tables."""
        adjusted = self.lead.add(scores)
        if self.verdict != "undecided":
            return
        self._raw.bet([score.share for score in scores])
        if self._adjusted:
            self._adjusted.bet(adjusted)
        against_elo0, against_elo1 = self._capitals()
        stronger, weaker = (
            against_elo0 * self._hypotheses.alpha,
            against_elo1 * self._hypotheses.beta,
        )
        if max(stronger, weaker) >= 1:
            self.verdict = "stronger" if stronger > weaker else "not-stronger"

    @property
    def llr(self) -> float:
        """The log of the capital that gave the verdict, or until then of the larger one. It is
        negative for the capital against `elo1`, and 0 while neither has grown."""
        against_elo0, against_elo1 = self._capitals()
        leading = self.verdict == "undecided" and against_elo0 > against_elo1
        if leading or self.verdict == "stronger":
            return rounded(log(max(against_elo0, 1)), 4)
        return rounded(-log(max(against_elo1, 1)), 4)

    def _capitals(self) -> tuple[float, float]:
        raw, adjusted = self._raw, self._adjusted or self._raw
        return (
            RAW_PART * raw.against_elo0.capital + (1 - RAW_PART) * adjusted.against_elo0.capital,
            RAW_PART * raw.against_elo1.capital + (1 - RAW_PART) * adjusted.against_elo1.capital,
        )
