"""The ratings against published figures and against other people's implementations."""

from itertools import combinations, permutations

import choix
import numpy as np
import pytest
import statsmodels.api as sm
from scipy import optimize, special, stats
from scipy.sparse import csgraph

from raceway_cli.ratings.bradley_terry import ELO, Fit
from raceway_cli.ratings.components import components
from raceway_cli.ratings.ledger import Ledger
from raceway_cli.ratings.rate import fit_ratings
from raceway_cli.ratings.student import t_95, t_within


@pytest.mark.parametrize("degrees", [1, 2, 3, 4, 5, 10, 49, 199, 200, 201, 1929, 10**7])
def test_students_t_agrees_with_scipy(degrees):
    assert t_95(degrees) == pytest.approx(stats.t.ppf(0.975, degrees), abs=1e-6)
    assert t_within(0.9999, degrees) == pytest.approx(stats.t.ppf(0.99995, degrees), rel=1e-5)


def test_firths_strengths_for_five_games():
    wins = np.zeros((4, 4))
    for winner, loser in "AB", "CA", "AD", "BA", "BC":
        wins["ABCD".index(winner), "ABCD".index(loser)] += 1
    strengths = Fit(wins).strengths
    assert strengths[1:] - strengths[0] == pytest.approx([0.5690888, 0.2845444, -1.0986123])


def test_the_paired_games_of_fastchess():
    win, tie, loss = [1, 2], [1, 1], [2, 1]
    deals = [(loss, loss)] * 332 + [(loss, tie)] * 433 + [(loss, win)] * 498
    deals += [(win, tie)] * 333 + [(win, win)] * 334
    ledger = Ledger()
    for deal, (first, second) in enumerate(deals):
        ledger.add(str(deal), ["a", "b"], first)
        ledger.add(str(deal), ["b", "a"], second[::-1])
    b, a = fit_ratings(ledger).leaderboard.standings
    assert (a.bot, a.elo - b.elo, a.error + b.error) == ("a", -8.64, 10.34)
    assert b.close_to_next


def test_strengths_maximize_the_likelihood_with_jeffreys_prior():
    wins = np.random.default_rng(2).integers(0, 3, (6, 6)) * (1.0 - np.eye(6))
    wins[:, 0] = 0

    def loss(others):
        strengths = np.append(0, others)
        p = special.expit(strengths[:, None] - strengths)
        information = csgraph.laplacian((wins + wins.T) * p * p.T)[1:, 1:]
        return -(wins * np.log(p)).sum() - np.linalg.slogdet(information)[1] / 2

    strengths = Fit(wins).strengths
    best = optimize.minimize(loss, np.zeros(5)).x
    assert strengths[1:] - strengths[0] == pytest.approx(best, abs=1e-4)


@pytest.mark.parametrize("density", [0.02, 0.05, 0.1])
def test_components_agree_with_scipy(density):
    edges = np.random.default_rng(3).random((40, 40)) < density
    ours, theirs = components(edges), csgraph.connected_components(edges, connection="strong")[1]
    assert np.array_equal(ours[:, None] == ours, theirs[:, None] == theirs)


def test_strengths_agree_with_choix():
    wins = np.random.default_rng(1).integers(1, 30, (7, 7)) * (1.0 - np.eye(7))
    wins *= 1e7  # beside which the penalty is nothing
    expected = choix.ilsr_pairwise_dense(wins, tol=1e-12, max_iter=1000)
    assert Fit(wins).elo() / ELO == pytest.approx(expected, abs=1e-6)


@pytest.mark.parametrize("seats", [2, 3])
def test_ratings_and_errors_agree_with_clustered_logistic_regression(seats):
    rng = np.random.default_rng(seats)
    strengths = np.array([0.6, 0.1, -0.2, -0.5])
    ledger, rows, deals = Ledger(), [], []
    for deal, table in enumerate([*combinations(range(4), seats)] * 250):
        form = strengths + 2 * rng.normal(size=4)  # what makes a deal's games alike
        for seating in permutations(table):
            winner = max(seating, key=lambda bot: form[bot] + rng.gumbel())
            ledger.add(str(deal), [*map(str, seating)], [1 + (bot != winner) for bot in seating])
            for loser in set(seating) - {winner}:
                rows.append(np.eye(4)[winner] - np.eye(4)[loser])
                deals.append(deal)

    signs = rng.choice([-1, 1], len(rows))  # or every outcome would be a success
    design = (np.array(rows) * signs[:, None])[:, 1:]  # bot 0 is held at 0
    model = sm.Logit(signs > 0, design).fit(
        disp=False, cov_type="cluster", cov_kwds={"groups": np.array(deals)}
    )
    to_elo = ELO * (np.eye(4) - 1 / 4)[:, 1:]
    errors = stats.t.ppf(0.975, deal) * np.sqrt(np.diag(to_elo @ model.cov_params() @ to_elo.T))

    standings = sorted(fit_ratings(ledger).leaderboard.standings, key=lambda row: row.bot)
    assert [row.elo for row in standings] == pytest.approx(to_elo @ model.params, abs=0.1)
    assert [row.error for row in standings] == pytest.approx(errors, rel=0.002)
