import math
import random

import numpy as np
import pytest
from scipy.optimize import brentq

from raceway_cli.errors import BadInput
from raceway_cli.ratings.likelihood import Hypothesis, Sample
from raceway_cli.ratings.sequential import SequentialTest, expected_share


def until_verdict(test, deal):
    while test.verdict == "undecided" and test.deals < 5000:
        test.add(*deal())
    return test


def test_the_reference_ratio():
    counts = {0: 223, 0.25: 9863, 0.5: 21279, 0.75: 10037, 1: 246}
    sample = Sample(0, 1)
    for share, count in counts.items():
        for _ in range(count):
            sample.add(share)
    weaker, stronger = (Hypothesis(sample, expected_share(elo, 2)) for elo in (0.5, 2.5))
    assert stronger.log_likelihood() - weaker.log_likelihood() == pytest.approx(-3.0741, abs=1e-4)


@pytest.mark.parametrize("players", [2, 7])
def test_the_ratio_matches_a_plain_solution_after_every_deal(players):
    def log_likelihood(shares, elo):
        mean = expected_share(elo, players)
        gaps, counts = np.array([0, 1, *shares]) - mean, [0.001, 0.001] + [1] * len(shares)
        poles = -1 / (1 - mean) + 1e-12, 1 / mean - 1e-12
        x = brentq(lambda x: np.dot(counts, gaps / (1 + x * gaps)), *poles)
        return -np.dot(counts, np.log1p(x * gaps))

    rng = random.Random(players)
    shares = [1 / players] * 20 + [1, 0] + [rng.random() * 2 / players for _ in range(100)]
    test = SequentialTest(players, -5, 20, False)
    for deals, share in enumerate(shares, start=1):
        test.add(share)
        expected = log_likelihood(shares[:deals], 20) - log_likelihood(shares[:deals], -5)
        assert test.llr == pytest.approx(expected, abs=0.002)


@pytest.mark.parametrize("adjust_luck", [False, True])
@pytest.mark.parametrize("players", [2, 3, 4])
@pytest.mark.parametrize("result", ["wins", "losses", "ties"])
def test_one_result_over_and_over_reaches_a_verdict(result, players, adjust_luck):
    share = {"wins": 1, "losses": 0, "ties": 1 / players}[result]
    test = until_verdict(SequentialTest(players, 0, 10, adjust_luck), lambda: [share])
    assert test.verdict == ("stronger" if result == "wins" else "not-stronger")
    assert abs(test.llr) >= test.bound == math.log(19)
    assert test.share == pytest.approx(share, abs=1e-6)
    assert np.sign(test.elo) == {"wins": 1, "losses": -1, "ties": 0}[result]
    assert abs(test.elo) < 2000 and 0 < test.error < 1000


def test_before_there_is_anything_to_say():
    test = SequentialTest(4, 0, 10, True)
    assert (test.deals, test.llr, test.elo, test.error) == (0, 0, 0, None)
    test.add(1.0, 0.3)
    assert (test.deals, test.verdict, test.error, test.share) == (1, "undecided", None, 1)


def test_the_first_verdict_stands():
    test = until_verdict(SequentialTest(2, 0, 100, False), lambda: [1])
    for _ in range(100):
        test.add(0)
    assert test.verdict == "stronger" and test.llr < -test.bound


def test_elo_and_error_agree_with_fastchess():
    test = SequentialTest(2, 0, 10, False)
    for quarters, count in enumerate([332, 433, 498, 333, 334]):
        for _ in range(count):
            test.add(quarters / 4)
    assert (test.elo, test.error) == (-8.64, 10.34)


def plain(rng, mean, players):
    return [sum(rng.random() < mean for _ in range(players)) / players]


def mostly_level(rng, mean, players):
    lost = 0.02
    won = (mean - (1 - lost) / players) / (1 - 1 / players)
    return rng.choices([1, 0, 1 / players], [won, lost, 1 - won - lost])


def telling_luck(rng, mean, players):
    [share] = plain(rng, mean, players)
    return share, share - mean + rng.gauss(0, 0.045)


def useless_luck(rng, mean, players):
    return *plain(rng, mean, players), rng.gauss(0, 0.3)


@pytest.mark.parametrize(
    ("deal", "players", "elo1", "adjust_luck"),
    [
        (plain, 2, 120, False),
        (mostly_level, 2, 60, False),
        (mostly_level, 4, 80, False),
        (telling_luck, 2, 120, True),
        (useless_luck, 2, 160, True),
    ],
)
def test_wrong_verdicts_are_rare(deal, players, elo1, adjust_luck):
    rng = random.Random(elo1)
    for truth, right in (0, "not-stronger"), (elo1, "stronger"):
        mean = expected_share(truth, players)
        tests = (SequentialTest(players, 0, elo1, adjust_luck) for _ in range(150))
        done = (until_verdict(test, lambda m=mean: deal(rng, m, players)) for test in tests)
        assert sum(test.verdict != right for test in done) <= 13  # 5%, and two standard errors


def raw_and_adjusted(deal, mean, deals):
    rng = random.Random(deals)
    tests = [SequentialTest(2, 0, 10, adjust_luck) for adjust_luck in (False, True)]
    for _ in range(deals):
        share, luck = deal(rng, mean, 2)
        for test in tests:
            test.add(share, luck)
    return tests


def test_telling_luck_sharpens_the_estimate():
    raw, adjusted = raw_and_adjusted(telling_luck, expected_share(30, 2), 400)
    assert adjusted.share == raw.share
    assert adjusted.error < raw.error / 6
    assert adjusted.elo == pytest.approx(30, abs=adjusted.error)
    assert (raw.verdict, adjusted.verdict) == ("undecided", "stronger")


def test_useless_luck_is_soon_ignored_in_a_lopsided_match():
    raw, adjusted = raw_and_adjusted(useless_luck, 0.98, 1000)
    assert adjusted.error < 1.1 * raw.error


def test_what_falls_outside_the_range_counts_in_the_next_deal():
    spilling, within = SequentialTest(2, 0, 10, True), SequentialTest(2, 0, 10, True)
    spilling.add(0.5, 1.25)  # -0.75 once its luck is out
    spilling.add(0.5)
    within.add(0.5, 1.0)
    within.add(0.25)
    assert spilling.llr == within.llr < 0


@pytest.mark.parametrize(
    ("players", "elo0", "elo1", "flag"),
    [
        (2, 10, 10, "--elo1.*--elo0"),
        (2, 10, 0, "--elo1.*--elo0"),
        (2, 0, 1e-300, "--elo1.*--elo0"),
        (2, math.nan, 10, "--elo0"),
        (2, -1e9, 10, "--elo0"),
        (2, 0, math.inf, "--elo1"),
        (1, 0, 10, "--players"),
    ],
)
def test_a_test_that_makes_no_sense_is_refused(players, elo0, elo1, flag):
    with pytest.raises(BadInput, match=flag):
        SequentialTest(players, elo0, elo1, False)
