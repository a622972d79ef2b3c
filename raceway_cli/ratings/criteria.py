"""The statistics of a mark's criteria. Each takes win shares by deal, with luck taken out."""

from collections.abc import Sequence
from math import log, sqrt
from typing import NamedTuple

from raceway_cli.ratings.bradley_terry import ELO
from raceway_cli.ratings.lead import PRIOR_DEALS, Lead
from raceway_cli.ratings.student import t_95

Shares = Sequence[float]
_LEVEL = 1e-4  # a lead below this is the rounding of luck


class Earned(NamedTuple):
    """A share of a criterion's points, and how far from it other dice may put that, at 95%."""

    share: float
    error: float


def beats(lead: Lead, players: int) -> Earned:
    """All or nothing. Within one interval of the line, other dice could decide either way."""
    ahead, error = lead.mean - 1 / players, lead.mean_error or 1.0
    return Earned(float(ahead > error), float(_LEVEL < ahead < 2 * error))


class AgainstBoth(NamedTuple):
    """One bot's shares against the weaker and against the stronger of two yardsticks."""

    weaker: Shares
    stronger: Shares


class Between(NamedTuple):
    """A bot's Elo above the weaker yardstick, and the stronger one's."""

    elo: float
    span: float
    earned: Earned


def between(bot: AgainstBoth, weaker: AgainstBoth, stronger: AgainstBoth, players: int) -> Between:
    """Where a bot stands between two yardsticks, which have played its games in its place.

    All three are rated alike on the same dice. So what luck is left mostly cancels, and a bot that
    plays as a yardstick does stands exactly there. The error is the jackknife's, over deals."""
    series, deals = [*bot, *weaker, *stronger], len(bot.weaker)
    totals = [sum(shares) for shares in series]
    elo, span = _ratings(totals, deals, players)
    if span <= 0:
        return Between(elo, span, Earned(0.0, 1.0))
    without_one = []
    for deal in zip(*series, strict=True):
        rest = [total - share for total, share in zip(totals, deal, strict=True)]
        its_elo, its_span = _ratings(rest, deals - 1, players)
        without_one.append(its_elo / its_span if its_span > 0 else 0.0)
    mean = sum(without_one) / deals
    spread = sqrt(sum((each - mean) ** 2 for each in without_one) * (deals - 1) / deals)
    error = t_95(deals - 1) * spread
    low, share, high = (min(max(elo / span + step, 0.0), 1.0) for step in (-error, 0, error))
    return Between(elo, span, Earned(share, max(share - low, high - share)))


def _ratings(totals: Sequence[float], deals: int, players: int) -> tuple[float, float]:
    """The Elo of the bot and of the stronger yardstick, above the weaker.

    `totals` are the sums of the three bots' shares, each against the weaker and the stronger."""
    others = players - 1
    of_bot, of_weaker, of_stronger = (totals[start : start + 2] for start in (0, 2, 4))

    def mean(*sums: float) -> float:
        """Half a level deal keeps it off 0 and 1."""
        total = min(max(sum(sums) / len(sums), 0), deals)
        return (total + PRIOR_DEALS / players) / (deals + PRIOR_DEALS)

    def odds(share: float) -> float:
        return share * others / (1 - share)

    gap = sqrt(odds(mean(of_stronger[0])) / odds(mean(of_weaker[1])))  # from their games together
    bot, weaker, stronger = (
        _strength(mean(*sums), gap, others) for sums in (of_bot, of_weaker, of_stronger)
    )
    return ELO * log(bot / weaker), ELO * log(stronger / weaker)


def _strength(share: float, gap: float, others: int) -> float:
    """The x at which x/(x + a) and x/(x + b) have the mean `share`: Bradley-Terry's best fit.

    a and b are the strengths of a table's other seats, where a yardstick's is 1 or `gap`."""
    a, b = others, others * gap
    square, linear, constant = 2 - 2 * share, (1 - 2 * share) * (a + b), -2 * share * a * b
    return (sqrt(linear**2 - 4 * square * constant) - linear) / (2 * square)
