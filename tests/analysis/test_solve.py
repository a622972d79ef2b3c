import subprocess
import sys
from functools import cache
from itertools import product
from math import sqrt
from statistics import fmean, stdev

import pytest

from raceway_cli.analysis.solve import solve
from raceway_cli.errors import BadInput
from raceway_cli.games.loading import load_rules
from raceway_cli.ratings.shares import win_shares
from tests.analysis.setups import CHUTES, monza, play, raceway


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


def expectimax(setup):
    """Seat 0's chance, by trying every roll and move forwards. A car is (space, steps)."""
    rules, track = setup.rules, setup.track

    def put(cars, seat, space, steps=0):
        return tuple((space, steps) if i == seat else car for i, car in enumerate(cars))

    @cache
    def roll(round, seat, cars, dice, used):
        values = []
        for faces in product(rules.colors, repeat=dice):
            options = []
            for drive in track.drives(cars[seat][0], track.in_order(faces), ()):
                steps = used + len(drive.path)
                moved = put(cars, seat, drive.to, steps * drive.finishes)
                if rules.turbo_dice and not used and steps == dice and not drive.finishes:
                    options.append(roll(round, seat, moved, rules.turbo_dice, steps))
                else:
                    options.append(settle(round, seat, moved, steps and not drive.finishes))
            values.append((max, min)[seat](options))
        return fmean(values)

    def settle(round, seat, cars, arrived):
        space = cars[seat][0]
        if arrived and space == cars[1 - seat][0]:
            cars = put(cars, 1 - seat, track.bumped_to(space, [space]))
        if arrived and rules.bonus_move:
            owner = rules.colors.index(track.spaces[space].color)
            if owner < 2 and not cars[owner][1]:
                steps = track.bonus_steps(cars[owner][0], [car[0] for car in cars])
                return (max, min)[owner](go_on(round, seat, put(cars, owner, s.to)) for s in steps)
        return go_on(round, seat, cars)

    def go_on(round, seat, cars):
        if seat == 1 and (round == rules.max_rounds or cars[0][1] or cars[1][1]):
            first, second = ((track.spaces[space].front, -steps) for space, steps in cars)
            return (first > second) + (first == second) / 2
        return roll(round + seat, 1 - seat, cars, rules.dice, 0)

    return roll(1, 0, ((0, 0), (0, 0)), rules.dice, 0)


@pytest.mark.parametrize("path", ["free", "longest"])
@pytest.mark.parametrize("bonus", [False, True])
@pytest.mark.parametrize(("turbo", "rounds"), [(0, 1), (0, 3), (1, 4), (1, 40)])
def test_two_cars_agree_with_a_search_of_every_game(path, bonus, turbo, rounds):
    setup = monza(path=path, bonus_move=bonus, turbo_dice=turbo, max_rounds=rounds)
    assert solve(setup, 2, None).win_chance[0] == pytest.approx(expectimax(setup), abs=1e-7)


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
        (monza(max_rounds=3), 2, (False, True), "after 3 rounds (max_rounds)"),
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


def test_one_car_may_always_be_asked_about_but_not_too_many():
    assert solve(load_rules("monza"), 1, None).win_chance == [1]
    with pytest.raises(BadInput, match="not 5"):
        solve(load_rules("monza"), 5, None)


def test_the_registry_and_the_views_do_not_import_numpy():
    modules = "raceway_cli.players.builtin.registry, raceway_cli.views.analysis"
    code = f"import sys, {modules}; sys.exit('numpy' in sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)
