"""Ratings where bots have not had the seats equally."""

import json
from itertools import permutations

import numpy as np
import pytest
import statsmodels.api as sm

import raceway_cli as raceway
from raceway_cli.ratings.bradley_terry import ELO
from tests.user import ROOT

SEATS = np.array([0.6, 0.0, -0.3])


def lopsided_games(rng, strengths, players, count):
    """Games in which bots with low numbers tend to get the first seats."""
    games = []
    for _ in range(count):
        table = rng.choice(len(strengths), players, replace=False)
        table = np.sort(table) if rng.random() < 0.8 else table
        odds = np.exp(strengths[table] + SEATS[:players])
        winner = rng.choice(players, p=odds / odds.sum())
        ranks = [1 if seat == winner else 2 for seat in range(players)]
        games.append({"bots": [f"b{bot}" for bot in table], "ranks": ranks})
    return games


def by_name(board):
    rows = sorted(board.standings, key=lambda row: row.bot)
    return np.array([row.elo for row in rows]), np.array([row.error for row in rows])


def test_equal_bots_are_level_though_one_mostly_has_the_better_seat(user):
    file = ROOT / "tests/reports/cases/uneven-seats.jsonl"
    first, _ = user.json("leaderboard", file, "--format", "json")["standings"]
    assert abs(first["elo"]) < 1 and first["close_to_next"]
    assert "allows for the seats' advantage" in user.run("leaderboard", file).stdout


def test_ratings_and_errors_are_those_of_a_logistic_regression_with_a_term_for_the_seat():
    games = lopsided_games(np.random.default_rng(1), np.array([0, 0.5, -0.4, 0.2]), 2, 6000)
    design = [
        [1, *((first == bot) - (second == bot) for bot in ("b1", "b2", "b3"))]
        for first, second in (game["bots"] for game in games)
    ]
    fitted = sm.Logit([game["ranks"][0] == 1 for game in games], design).fit(disp=0, cov_type="HC0")
    elo, errors = by_name(raceway.rate(games, anchor="b0"))
    assert elo[1:] == pytest.approx(ELO * fitted.params[1:], abs=0.3)
    assert errors[1:] == pytest.approx(1.96 * ELO * fitted.bse[1:], rel=0.01)


def test_intervals_cover_the_truth_at_three_seats():
    rng, strengths = np.random.default_rng(2), np.array([-0.3, 0.1, 0.0, 0.2])
    covered = []
    for _ in range(100):
        elo, errors = by_name(raceway.rate(lopsided_games(rng, strengths, 3, 200)))
        covered += list(np.abs(elo - ELO * strengths) <= errors)
    assert 0.92 < np.mean(covered) < 0.98


def test_bots_that_never_change_seats_are_not_told_from_them_and_the_table_says_so(user):
    games = [{"bots": ["a", "b"], "ranks": [1, 2] if n % 5 < 3 else [2, 1]} for n in range(500)]
    user.write("games.jsonl", "\n".join(map(json.dumps, games)))
    for format in ("table", "markdown", "latex", "html", "csv", "json"):
        done = user.run("leaderboard", "games.jsonl", "--format", format)
        assert "never changed seats" in done.stdout + done.stderr
    with pytest.warns(UserWarning, match="never changed seats"):
        board = raceway.rate(games)
    assert board.seats == "confounded"
    assert board.standings[0].elo == pytest.approx(ELO * np.log(300.5 / 200.5) / 2, abs=0.01)


def test_others_who_do_change_seats_tell_what_the_seat_is_worth():
    def games(bots):
        return [{"bots": bots, "ranks": [1, 2] if n % 5 < 3 else [2, 1]} for n in range(500)]

    board = raceway.rate(games(["a", "b"]) + games(["c", "d"]) + games(["d", "c"]))
    assert board.seats == "allowed-for"
    assert [row.elo for row in board.standings] == pytest.approx([0] * 4, abs=0.2)


def test_tables_of_several_sizes_are_equal_if_each_is():
    tables = [*permutations("abc"), *permutations("ab"), ("c",)]
    games = [{"bots": list(bots), "ranks": [1, 2, 3][: len(bots)]} for bots in tables]
    assert raceway.rate(games).seats == "equal"
    assert raceway.rate(games[1:]).seats == "allowed-for"
