"""Ratings with luck taken out, on simulated matches whose true strengths are known."""

from itertools import combinations

import numpy as np
import pytest

from raceway_cli.ratings import luck_adjustment as adjusting
from raceway_cli.ratings.bradley_terry import ELO
from raceway_cli.ratings.deals import Deals
from raceway_cli.ratings.ledger import Ledger
from raceway_cli.ratings.luck_adjustment import AdjustedShares
from raceway_cli.ratings.rate import fit_ratings

UNEXPLAINED = 0.06  # leaves about a sixtieth of a game's variance


def play(ledger, rng, first, second, chance, deals, telling=True):
    """A match whose deals mostly come out level. Its luck tells who won, or is only noise."""
    for _ in range(deals):
        seed, dice = str(rng.random()), rng.random()
        swapped = 1 - dice if rng.random() < 0.75 else rng.random()
        for order, won in (1, dice < chance), (-1, swapped < chance):
            luck = won - chance + rng.normal(0, UNEXPLAINED) if telling else rng.normal(0, 0.35)
            ranks = [1, 2] if won else [2, 1]
            ledger.add(seed, [first, second][::order], ranks[::order], (), [luck, -luck][::order])


def round_robin(rng, strengths, deals):
    ledger = Ledger()
    for first, second in combinations(range(len(strengths)), 2):
        gap = strengths[first] - strengths[second]
        play(ledger, rng, str(first), str(second), 1 / (1 + np.exp(-gap)), deals, abs(gap) < 3)
    return ledger


def ratings(ledger, adjust_luck):
    """Elo and errors, in the order of the bots' names."""
    rows = sorted(
        fit_ratings(ledger, adjust_luck=adjust_luck).leaderboard.standings, key=lambda row: row.bot
    )
    return np.array([[row.elo for row in rows], [row.error for row in rows]])


def test_the_actual_figures_stay_beside_the_adjusted_ones():
    ledger = Ledger()
    play(ledger, np.random.default_rng(1), "a", "b", 0.55, 100)
    raw, adjusted = (
        fit_ratings(ledger).leaderboard,
        fit_ratings(ledger, adjust_luck=True).leaderboard,
    )
    assert adjusted.luck_adjusted and not raw.luck_adjusted
    assert adjusted.head_to_head == raw.head_to_head
    assert adjusted.standings[0].win_share == raw.standings[0].win_share
    assert adjusted.standings[0].adjusted_win_share == pytest.approx(0.55, abs=0.01)


def test_a_deal_has_no_say_in_its_own_weight():
    def weight(ranks, luck):
        ledger = Ledger()
        play(ledger, np.random.default_rng(2), "a", "b", 0.7, 12)
        ledger.add("probe", "ab", ranks, (), [luck, -luck])
        [(batch, shares)] = AdjustedShares(Deals(ledger))
        [seat] = np.flatnonzero(batch.luck == luck)
        return (batch.share[seat] - shares[seat]) / luck

    assert 0.5 < weight([1, 2], 0.5) == pytest.approx(weight([2, 1], 3.0), abs=1e-12)


def test_many_short_tables_keep_the_gain_and_honest_intervals():
    rng = np.random.default_rng(3)
    strengths = np.linspace(0.4, -0.4, 8)
    runs = [ratings(round_robin(rng, strengths, 10), True) for _ in range(60)]
    elo, error = np.stack(runs, axis=1)
    misses = elo - ELO * strengths
    # With b = 1, each of a bot's 140 games would leave only the unexplained noise.
    best = ELO * 4 * UNEXPLAINED / np.sqrt(140) * 7 / 8
    assert misses.std() < 1.15 * best
    assert np.abs(misses.mean(axis=0)).max() < 1.5
    assert 0.93 <= np.mean(np.abs(misses) <= error) <= 0.97


@pytest.mark.parametrize("deals", [50, 100])
@pytest.mark.parametrize("chance", [0.85, 0.98])
def test_useless_luck_does_not_widen_a_lopsided_match(chance, deals):
    rng = np.random.default_rng(deals)
    widening = []
    for _ in range(20):
        ledger = Ledger()
        play(ledger, rng, "a", "b", chance, deals, telling=False)
        widening.append(ratings(ledger, True)[1, 0] / ratings(ledger, False)[1, 0])
    assert np.mean(widening) < 1.02
    assert np.quantile(widening, 0.9) < 1.07


def test_even_and_lopsided_tables_do_not_spoil_each_other():
    rng = np.random.default_rng(4)
    leads, widening = [], []
    for _ in range(30):
        ledger = round_robin(rng, [0.3, 0.2, 0.1, 0, -3.8], 20)
        raw, adjusted = ratings(ledger, False), ratings(ledger, True)
        leads.append([raw[0, 0] - raw[0, 1], adjusted[0, 0] - adjusted[0, 1]])
        widening.append(adjusted[1, 4] / raw[1, 4])
    raw_variance, adjusted_variance = np.var(leads, axis=0)
    assert adjusted_variance < raw_variance / 6
    assert np.mean(widening) < 1.02


def test_a_table_departs_from_its_pool_when_its_luck_is_useless():
    rng = np.random.default_rng(5)
    ledger = Ledger()
    for first, second in "ab", "cd", "ef":
        play(ledger, rng, first, second, 0.55, 300, telling=first != "e")
    [(batch, shares)] = AdjustedShares(Deals(ledger))
    weights = (batch.share - shares) / batch.luck
    assert weights[batch.bot < 4] == pytest.approx(0.95, abs=0.08)
    assert weights[batch.bot >= 4] == pytest.approx(0, abs=0.1)


def test_a_hopeless_bot_at_a_table_of_four_costs_the_others_nothing():
    rng = np.random.default_rng(6)
    chances = np.array([0.4, 0.3, 0.29, 0.01])
    ledger = Ledger()
    for game in range(1200):
        won = rng.multinomial(1, chances)
        luck = won - chances + rng.normal(0, [UNEXPLAINED] * 4)
        luck[3] = rng.normal(0, 0.3)
        order = np.roll(range(4), game)
        ledger.add(str(game // 4), [*map(str, order)], (2 - won)[order], (), luck[order])
    rows = fit_ratings(ledger, adjust_luck=True).leaderboard.standings
    assert [row.adjusted_win_share for row in rows[:3]] == pytest.approx(chances[:3], abs=0.005)
    assert rows[3].adjusted_win_share == pytest.approx(rows[3].win_share, abs=0.0005)


def test_with_too_many_tables_a_sample_of_them_is_fitted(monkeypatch):
    ledger = round_robin(np.random.default_rng(5), np.linspace(0, 0.5, 24), 8)
    (raw, raw_errors), (whole, _) = ratings(ledger, False), ratings(ledger, True)
    monkeypatch.setattr(adjusting, "MAX_CELLS", 500)
    assert 100 < len(adjusting._gather(Deals(ledger)).bot) <= 500
    sampled, errors = ratings(ledger, True)
    assert abs(sampled - whole).max() < abs(raw - whole).max() / 10
    assert errors.mean() < raw_errors.mean() / 3
