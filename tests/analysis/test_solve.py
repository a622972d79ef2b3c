import subprocess
import sys
from math import sqrt
from statistics import fmean, stdev

import pytest

from raceway_cli.analysis.solve import solve
from raceway_cli.engine.decision import to_json
from raceway_cli.engine.loading import load_rules
from raceway_cli.engine.outcome import win_shares
from raceway_cli.errors import BadInput
from tests.analysis.setups import CHUTES, monza, play, raceway
from tests.user import ROOT


@pytest.mark.parametrize(
    ("path", "turns", "chance"),
    [("free", 8.141140539, 0.484147307), ("longest", 8.307692923, 0.484022721)],
)
def test_oval(path, turns, chance):
    solution = solve(load_rules("monza", overrides={"path": path}), 2, None)
    assert solution.expected_turns == pytest.approx(turns, abs=1e-6)
    assert solution.win_chance == pytest.approx([chance, 1 - chance], abs=1e-6)
    assert solution.unsolved is None


def test_chutes_and_ladders():
    assert solve(load_rules(CHUTES), 4, None).expected_turns == pytest.approx(
        39.225122308, abs=1e-6
    )


def expectimax(start):
    """Each seat's chance, by trying every roll and move. It knows no game, only the public API."""
    known = {}

    def value(position):
        if position.outcome:
            return position.win_shares()
        decision = position.decision
        key = to_json(position.state), decision and decision.kind
        if key not in known:
            if decision:
                values = [after(position, "play", index) for index in range(len(decision.legal))]
                known[key] = max(values, key=lambda shares: shares[decision.seat])
            else:
                rolls = [(after(position, "roll", dice), p) for dice, p in position.chances()]
                seats = range(position.players)
                known[key] = [sum(shares[seat] * p for shares, p in rolls) for seat in seats]
        return known[key]

    def after(position, step, argument):
        child = position.copy()
        getattr(child, step)(argument)
        return value(child)

    return value(start)


@pytest.mark.parametrize("path", ["free", "longest"])
@pytest.mark.parametrize("bonus", [False, True])
@pytest.mark.parametrize(("turbo", "rounds"), [(0, 1), (0, 3), (1, 4), (1, 40)])
def test_two_cars_agree_with_a_search_of_every_game(path, bonus, turbo, rounds):
    setup = monza(path=path, bonus_move=bonus, turbo_dice=turbo, max_rounds=rounds)
    assert solve(setup, 2, None).win_chance == pytest.approx(expectimax(setup.start(2)), abs=1e-7)


@pytest.mark.parametrize("first", ["highest-roll", "seat-order"])
@pytest.mark.parametrize(("players", "finish"), [(2, "stay"), (2, "pass"), (3, "pass")])
def test_rolling_raceway_agrees_with_a_search_of_every_game(first, players, finish):
    squares = ["blank", "miss", {"move": 2}, "blank", "back", "blank"]
    setup = raceway(squares, laps=1, sides=3, first=first, finish=finish, max_rounds=50)
    searched = expectimax(setup.start(players))
    assert solve(setup, players, None).win_chance == pytest.approx(searched, abs=1e-7)


def assert_mean(values, mean):
    assert abs(fmean(values) - mean) < 3.5 * stdev(values) / sqrt(len(values))


@pytest.mark.parametrize(
    ("setup", "players"),
    [
        (monza(bonus_move=True, turbo_dice=1), 2),
        (monza(bonus_move=True, path="longest", colors=5), 2),
        (raceway(first="seat-order", finish="stay"), 3),
        (raceway(["blank", "nitrous", "miss", "blank", "nitrous", "bandit", "back"]), 5),
    ],
)
def test_real_games_agree_with_the_solution(setup, players):
    solution = solve(setup, players, None)
    alone = [play(setup, ["perfect"], seed).outcome.rounds for seed in range(2000)]
    assert_mean(alone, solution.expected_turns)
    games = [play(setup, ["perfect"] * players, seed) for seed in range(2000)]
    for seat, chance in enumerate(solution.win_chance):
        assert_mean([win_shares(game.outcome.ranks)[seat] for game in games], chance)


def test_a_race_of_one_coin_worked_by_hand():
    # Each turn finishes with chance 1/2, so the first car wins 1/2 + 1/8 + ... = 2/3.
    solution = solve(
        raceway(["blank"], laps=1, sides=2, finish="stay", first="seat-order"), 2, None
    )
    assert solution.expected_turns == pytest.approx(2)
    assert solution.win_chance == pytest.approx([2 / 3, 1 / 3])


@pytest.mark.parametrize(
    ("setup", "players", "known", "why"),
    [
        (load_rules("monza-pro"), 2, (False, False), "tiles"),
        (monza(rerolls=1), 2, (False, False), "tiles"),
        (monza(), 3, (True, False), "3 cars"),
        (raceway(max_rounds=3), 2, (True, False), "after 3 rounds (max_rounds)"),
        (monza([["red", "blue"] * 150]), 2, (True, False), "300 spaces are over"),
        (monza([["red"] * 200], colors=12, dice=1, max_rounds=9000), 2, (True, False), "can last"),
        (load_rules("monza", overrides={"dice": 12}), 2, (False, False), "6,188 distinct rolls"),
        (load_rules("rolling-raceway"), 2, (False, False), "cards in play"),
        (raceway(sides=1000), 2, (False, False), "totals"),
        (raceway(["blank"] * 2000, laps=1000), 2, (False, False), "2,000,000 squares"),
        # Two dice cannot roll the 1 that the last square asks for.
        (raceway(["blank"] * 9, dice=2, finish="stay"), 2, (False, False), "still be racing"),
    ],
)
def test_it_says_what_it_cannot_solve(setup, players, known, why):
    solution = solve(setup, players, None)
    assert (solution.expected_turns is not None, solution.win_chance is not None) == known
    assert why in solution.unsolved
    assert "raceway stats" in solution.unsolved


def test_a_tiny_chance_of_passing_the_round_limit_stands_beside_the_figure(user):
    flags = ("solve", "--rules", ROOT / CHUTES, "--set", "sides=3")
    solution = user.json(*flags, "--json")
    assert solution["expected_turns"] == pytest.approx(65.9008, abs=5e-5)
    assert 0 < solution["past_round_limit"] < 1e-6
    assert solution["unsolved"] is None
    assert f"chance of {solution['past_round_limit']}" in " ".join(user.run(*flags).stdout.split())


@pytest.mark.parametrize("game", [monza, raceway])
def test_the_chance_of_passing_the_round_limit_is_that_of_real_games(game):
    short, long = game(max_rounds=5), game()
    solution = solve(short, 1, None)
    assert solution.expected_turns == pytest.approx(solve(long, 1, None).expected_turns)
    passed = [play(long, ["perfect"], seed).outcome.rounds > 5 for seed in range(2000)]
    assert_mean(passed, solution.past_round_limit)


def test_one_car_may_always_be_asked_about_but_not_too_many():
    assert solve(load_rules("monza"), 1, None).win_chance == [1]
    with pytest.raises(BadInput, match="not 5"):
        solve(load_rules("monza"), 5, None)


def test_the_registry_and_the_views_do_not_import_numpy():
    modules = "raceway_cli.players.builtin, raceway_cli.views.analysis"
    code = f"import sys, {modules}; sys.exit('numpy' in sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)
