from collections import Counter
from itertools import accumulate

import pytest

from raceway_cli.analysis.solve import solve
from raceway_cli.engine.loading import load_rules
from tests.analysis.setups import CHUTES, monza, play, raceway
from tests.user import ROOT


def test_chutes_and_ladders_has_its_published_lengths(user):
    turns = solve(load_rules(CHUTES), 1, None).turns
    assert (turns.shortest, turns.median) == (7, 32)
    assert turns.distribution.index(max(turns.distribution)) == 22
    assert "Shortest" in user.run("solve", "--rules", ROOT / CHUTES).stdout


def test_a_race_of_one_coin_worked_by_hand():
    solution = solve(raceway(["blank"], laps=1, sides=2, finish="stay"), 2, None)
    assert solution.turns.distribution[:4] == [0, 1 / 2, 1 / 4, 1 / 8]
    assert (solution.turns.median, solution.turns.percentiles[99]) == (1, 7)
    assert solution.rounds.distribution[:3] == [0, 3 / 4, 3 / 16]
    assert solution.rounds.mean == pytest.approx(4 / 3)


def test_the_shortest_race_may_be_too_unlikely_for_a_float():
    assert solve(raceway(["blank"] * 1800, sides=6), 1, None).turns.shortest == 600
    lane = ["red"] * 500
    assert solve(monza([lane], colors=6, dice=1, max_rounds=9000), 1, None).turns.shortest == 501


@pytest.mark.parametrize("players", [1, 2])
@pytest.mark.parametrize(
    "setup",
    [monza(), monza(bonus_move=True, turbo_dice=1), monza(path="longest"), raceway(finish="stay")],
)
def test_real_games_have_the_distribution(setup, players):
    solution = solve(setup, players, None)
    length = solution.rounds or solution.turns
    assert solution.turns.mean == pytest.approx(solution.expected_turns, abs=1e-7)
    games = 2000
    rounds = Counter(play(setup, ["perfect"] * players, n).outcome.rounds for n in range(games))
    gaps = accumulate(rounds[n] / games - p for n, p in enumerate(length.distribution))
    assert max(map(abs, gaps)) < 1.95 / games**0.5  # Kolmogorov's bound, at 0.1%
    assert min(rounds) >= length.shortest == next(n for n, p in enumerate(length.distribution) if p)


def test_the_round_limit_ends_a_game_of_two():
    distribution = solve(monza(max_rounds=3), 2, None).rounds.distribution
    assert (len(distribution), sum(distribution)) == (4, pytest.approx(1))
