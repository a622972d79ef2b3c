"""The statistics behind a mark, on deals whose truth is known."""

from random import Random
from statistics import fmean

import pytest

from raceway_cli.ratings.criteria import AgainstBoth, between
from raceway_cli.ratings.lead import expected_share


def against_both(random, elo, span, players, deals=200):
    def shares(opponent):
        chance = expected_share(elo - opponent, players)
        return [fmean(random.random() < chance for _ in range(players)) for _ in range(deals)]

    return AgainstBoth(shares(0), shares(span))


@pytest.mark.parametrize(
    ("players", "span", "share"), [(2, 400, 0.3), (2, 600, 0.8), (3, 300, 0.5)]
)
def test_between_is_in_proportion_to_elo_and_its_error_holds(players, span, share):
    random, found = Random(1), []
    for _ in range(200):
        bots = [against_both(random, elo, span, players, 100) for elo in (share * span, 0, span)]
        found.append(between(*bots, players).earned)
    assert fmean(each.share for each in found) == pytest.approx(share, abs=0.015)
    assert 0.91 <= fmean(abs(each.share - share) <= each.error for each in found) <= 0.99


def test_a_bot_that_plays_as_a_yardstick_stands_exactly_there():
    ends = [against_both(Random(elo), elo, 300, 2) for elo in (0, 300)]
    for bot, share in zip(ends, (0, 1), strict=True):
        assert between(bot, *ends, 2).earned == pytest.approx((share, 0), abs=1e-9)
