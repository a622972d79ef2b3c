import math
import random
from itertools import product

import numpy as np
import pytest

from raceway_cli.errors import BadInput
from raceway_cli.ratings.betting import Bettor
from raceway_cli.ratings.lead import Score, expected_share
from raceway_cli.ratings.sequential import Hypotheses, SequentialTest


def new_test(players=2, elo1=10, adjust_luck=False, **rates):
    return SequentialTest(players, Hypotheses(0, elo1, **rates), adjust_luck)


def until_verdict(test, deal):
    while test.verdict == "undecided" and test.lead.deals < 5000:
        test.add([Score(*deal())])
    return test


def mean_capital(claim, chances):
    """The exact mean over all runs of three deals, in which table i wins with `chances[i]`."""
    total = 0
    for deals in product(product([0, 1], repeat=len(chances)), repeat=3):
        bettor, chance = Bettor(*claim), 1
        for values in deals:
            bettor.bet(values)
            chance *= math.prod(p if won else 1 - p for won, p in zip(values, chances, strict=True))
        total += chance * bettor.capital
    return total


@pytest.mark.parametrize("claim", [(0.3, 0.4, 0), (0.3, 0.2, 1), (0.3, 0.31, -0.5)])
def test_a_bet_against_a_true_claim_is_at_best_fair(claim):
    assert mean_capital(claim, [0.3]) == pytest.approx(1)
    assert mean_capital(claim, [0.05, 0.55]) < 1
    assert mean_capital(claim, [claim[1]]) > 1


@pytest.mark.parametrize("adjust_luck", [False, True])
@pytest.mark.parametrize("players", [2, 3, 4])
@pytest.mark.parametrize("result", ["wins", "losses", "ties"])
def test_one_result_over_and_over_reaches_a_verdict(result, players, adjust_luck):
    share = {"wins": 1, "losses": 0, "ties": 1 / players}[result]
    test = until_verdict(new_test(players, 10, adjust_luck), lambda: [share])
    assert test.verdict == ("stronger" if result == "wins" else "not-stronger")
    assert abs(test.llr) >= round(math.log(20), 4) and (test.llr > 0) == (result == "wins")
    assert test.lead.share == pytest.approx(share, abs=1e-6)
    assert np.sign(test.lead.elo) == {"wins": 1, "losses": -1, "ties": 0}[result]
    assert abs(test.lead.elo) < 2000 and 0 < test.lead.error < 1000


def test_before_there_is_anything_to_say():
    test = new_test(4, adjust_luck=True)
    assert (test.lead.deals, test.llr, test.lead.elo, test.lead.error) == (0, 0, 0, None)
    test.add([Score(1.0, 0.3)])
    assert (test.lead.deals, test.verdict, test.lead.error, test.lead.share) == (
        1,
        "undecided",
        None,
        1,
    )


def test_the_first_verdict_stands():
    test = until_verdict(new_test(elo1=100), lambda: [1])
    for _ in range(100):
        test.add([Score(0)])
    assert test.verdict == "stronger" and test.llr > 0 > test.lead.elo


def test_elo_and_error_agree_with_fastchess():
    test = new_test()
    for quarters, count in enumerate([332, 433, 498, 333, 334]):
        for _ in range(count):
            test.add([Score(quarters / 4)])
    assert (test.lead.elo, test.lead.error) == (-8.64, 10.34)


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
        tests = (new_test(players, elo1, adjust_luck) for _ in range(150))
        done = (until_verdict(test, lambda m=mean: deal(rng, m, players)) for test in tests)
        assert sum(test.verdict != right for test in done) <= 13  # 5%, and two standard errors


def raw_and_adjusted(deal, mean, deals):
    rng = random.Random(deals)
    tests = [new_test(adjust_luck=adjust_luck) for adjust_luck in (False, True)]
    for _ in range(deals):
        share, luck = deal(rng, mean, 2)
        for test in tests:
            test.add([Score(share, luck)])
    return tests


def test_telling_luck_sharpens_the_estimate():
    raw, adjusted = raw_and_adjusted(telling_luck, expected_share(30, 2), 400)
    assert adjusted.lead.share == raw.lead.share
    assert adjusted.lead.error < raw.lead.error / 6
    assert adjusted.lead.elo == pytest.approx(30, abs=adjusted.lead.error)
    assert (raw.verdict, adjusted.verdict) == ("undecided", "stronger")


def test_useless_luck_is_soon_ignored_in_a_lopsided_match():
    raw, adjusted = raw_and_adjusted(useless_luck, 0.98, 1000)
    assert adjusted.lead.error < 1.1 * raw.lead.error


@pytest.mark.parametrize("adjust_luck", [False, True])
def test_a_rout_is_settled_in_a_few_deals(adjust_luck):
    rng = random.Random(99)
    tests = [new_test(adjust_luck=adjust_luck) for _ in range(50)]
    for test in tests:
        assert until_verdict(test, lambda: useless_luck(rng, 0.99, 2)).verdict == "stronger"
    assert np.mean([test.lead.deals for test in tests]) < 20


@pytest.mark.parametrize(("share", "rate", "other"), [(1, "alpha", "beta"), (0, "beta", "alpha")])
def test_each_error_rate_sets_its_own_bound(share, rate, other):
    usual, strict, same = (
        until_verdict(new_test(**rates), lambda: [share])
        for rates in ({}, {rate: 1e-4}, {other: 1e-4})
    )
    assert abs(strict.llr) >= math.log(1e4) > abs(usual.llr)
    assert strict.lead.deals > usual.lead.deals == same.lead.deals


def test_wrong_verdicts_are_rare_against_a_pool_that_suits_each_bot_in_part():
    rng = random.Random(1)
    for truth, right in (0, "not-stronger"), (150, "stronger"):
        lead, wrong = expected_share(truth, 2) - 0.5, 0
        for _ in range(150):
            test = SequentialTest(2, Hypotheses(0, 150), True, relative=True)
            while test.verdict == "undecided":
                candidate = [Score(*telling_luck(rng, mean + lead, 2)) for mean in (0.7, 0.1)]
                baseline = [Score(*telling_luck(rng, mean, 2)) for mean in (0.2, 0.6)]
                test.add([a.relative_to(b, 2) for a, b in zip(candidate, baseline, strict=True)])
            wrong += test.verdict != right
        assert wrong <= 13


def test_what_falls_outside_the_range_is_not_forgiven():
    def after(share, luck):
        test = new_test(adjust_luck=True, beta=1e-9)
        for score in Score(share, luck), Score(0.5):
            test.add([score])
        return test.llr

    assert after(0.5, 1.5) < after(0.5, 1.0) < 0  # -1 and -0.5, once their luck is out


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
        SequentialTest(players, Hypotheses(elo0, elo1), False)


@pytest.mark.parametrize("rate", ["alpha", "beta"])
@pytest.mark.parametrize("value", [0, -1, 0.95, 5, math.nan])
def test_an_error_rate_that_is_no_small_chance_is_refused(rate, value):
    with pytest.raises(BadInput, match=f"--{rate}"):
        Hypotheses(**{rate: value})
