"""`sweep`, and the figures that `stats` shares with it."""

import csv
from collections import Counter
from types import SimpleNamespace

import pytest

from raceway_cli.analysis.course import Course
from raceway_cli.analysis.solve import solve
from raceway_cli.bots.finding import find_bot
from raceway_cli.bots.home import Home
from raceway_cli.engine.dice import bot_seed
from raceway_cli.experiments import sweep_games, unstored_games
from raceway_cli.experiments.sweep import Variant, sweep
from raceway_cli.experiments.sweep_games import Contender
from raceway_cli.players.builtin import make_builtin
from raceway_cli.results.deals import deal_seed
from raceway_cli.views.sweep import render
from tests.analysis.setups import monza, raceway
from tests.games.scenes import set_up
from tests.user import bots, starts_in, unruly

SHORT = ("--rules", "rolling-raceway", "--set", "laps=1", "--seed", 1, "--deals", 20)


def swept(*setups, deals=200, seed="1", bot=None, players=2):
    variants = [Variant({"n": str(n)}, setup, players) for n, setup in enumerate(setups)]
    return sweep(variants, deals, seed, Contender(bot and find_bot(bot, Home()), Home()), 1)


def test_every_combination_is_a_variant_and_workers_change_nothing(user):
    flags = (*SHORT, "--vary", "again_on=[],[11,12]", "--vary", "players=2,3", "--format=json")
    report = user.json("sweep", *flags, "--workers", 2)
    assert report == user.json("sweep", *flags, "--workers", 1)
    values = [tuple(variant["values"].values()) for variant in report["variants"]]
    assert values == [("[]", "2"), ("[]", "3"), ("[11,12]", "2"), ("[11,12]", "3")]
    first, second = (variant["figures"] for variant in report["variants"][:2])
    assert second["seat_2"]["difference"] is None
    change = second["rounds"]["value"] - first["rounds"]["value"]
    assert second["rounds"]["difference"]["value"] == pytest.approx(change)


@pytest.mark.parametrize("setup", [monza(bonus_move=True), raceway(finish="bounce", again_on=[4])])
def test_exact_figures_are_those_of_solve(setup):
    figures, solution = swept(setup, deals=10).variants[0].figures, solve(setup, 2, None)
    assert figures["seat_0"].value == pytest.approx(solution.win_chance[0] - 0.5, abs=1e-6)
    assert figures["rounds"].value == pytest.approx(solution.rounds.mean, abs=1e-6)
    assert [name for name in figures if figures[name].exact] == [
        *("starter", "seat_0", "seat_1", "rounds")
    ]


def test_the_starters_edge_keeps_the_luck_of_starting():
    in_order = solve(raceway(first="seat-order"), 2, None).win_chance[0] - 0.5
    for bot in "perfect", "greedy":
        figures = swept(raceway(), bot=bot, deals=20).variants[0].figures
        assert (figures["starter"].value, figures["seat_0"].value) == pytest.approx(
            (in_order, 0), abs=1e-6
        )


def test_intervals_cover_the_exact_values():
    short, long = raceway(), raceway(laps=3)
    means = [solve(setup, 2, None).rounds.mean for setup in (short, long)]
    covered = Counter()
    for seed in range(40):
        rounds = swept(short, long, deals=25, seed=str(seed), bot="random")
        figure = rounds.variants[1].figures["rounds"]
        change = figure.difference
        covered["value"] += abs(figure.value - means[1]) < figure.error
        covered["change"] += abs(change.value - means[1] + means[0]) < change.error
    assert min(covered.values()) >= 34


def test_shared_dice_narrow_a_difference():
    squares = ["blank", "miss", *["blank"] * 20]
    report = swept(raceway(squares), raceway([*squares, "blank"]), bot="random")
    rounds = report.variants[1].figures["rounds"]
    assert rounds.difference.error < 0.7 * rounds.error


def test_no_game_is_played_twice(monkeypatch):
    played, play, names = Counter(), unstored_games.play_out, {}

    def naming(name, evaluators):
        names[player := make_builtin(name, evaluators)] = name
        return player

    def counting(setup, players, seed, judge):
        played[tuple(sorted(names[player] for player in players)), seed] += 1
        return play(setup, players, seed, judge)

    monkeypatch.setattr(sweep_games, "make_builtin", naming)
    for module in sweep_games, unstored_games:
        monkeypatch.setattr(module, "play_out", counting)
    report = swept(raceway(), raceway(), deals=10)
    assert set(played.values()) == {1}
    assert report.variants[1].figures["against_random"].value == 0.5


def test_skill_shows_where_there_are_choices():
    figures = swept(monza(), deals=100).variants[0].figures
    assert figures["against_random"].value - figures["against_random"].error > 0.6


def test_luck_does_not_widen_the_interval_of_a_lopsided_match():
    lanes = [["red", "blue", "green"] * 8]
    figure = swept(monza(lanes, dice=4), deals=500).variants[0].figures["against_random"]
    plain = 2 * (figure.value * (1 - figure.value) / 200) ** 0.5
    assert figure.value > 0.9
    assert figure.error < 1.3 * plain


def test_games_that_hit_the_round_limit_are_shown():
    assert "Unfinished" not in render(swept(raceway(), deals=5), "table", [])
    assert "Unfinished" in render(swept(raceway(), raceway(max_rounds=2), deals=5), "table", [])


@pytest.mark.parametrize(
    ("rounds", "figures"),
    [
        ([(3, 1), (4, 4), (5, 6), (9, 7)], (2, False, 2)),
        ([(3, 1), (5, 4), (6, 6), (7, 10)], (1, True, 3)),
        ([(1, 2)], (0, False, 1)),
    ],
)
def test_the_course_of_a_game(rounds, figures):
    position = set_up("rolling-raceway", {"squares": ["blank"] * 9}).line_up(2)
    course = Course()
    for number, progress in enumerate(rounds, 1):
        position.round = number
        course.see(position)
        for car, far in zip(position.cars, progress, strict=True):
            car.progress = far
    position.end("finish")
    assert tuple(course.figures(position).values()) == figures


def test_a_users_text_stays_text_in_every_format():
    values = {"board": "=<b>|x"}
    report = sweep([Variant(values, raceway(), 2)] * 2, 5, "1", Contender(None, Home()), 1)
    [header, row, _] = csv.reader(render(report, "csv", []).splitlines())
    assert (header[0], row[0], len(row)) == ("board", "'=<b>|x", len(header))
    assert "=&lt;b&gt;\\|x" in render(report, "markdown", [])
    assert "<b>" not in render(report, "html", []) + render(report, "latex", [])
    assert "exact" in render(report, "table", [])


@pytest.mark.parametrize(
    ("flags", "why"),
    [
        (["--vary", "laps"], "expected KEY=A,B,C"),
        (["--vary", "lapz=1,2"], "did you mean 'laps'"),
        (["--vary", "players=2,9"], "the variant 'players=9'"),
        (["--vary", "dice=1", "--vary", "Dice=2"], "given twice"),
        (["--vary", "laps=" + "1," * 100 + "1"], "limit of 100"),
        (["--bot", "perfect", "--workers", 2], "needs an exact solution"),
    ],
)
def test_mistakes_are_refused(user, flags, why):
    assert why in user.run("sweep", *SHORT, *flags, status=2).stderr


def test_stats_has_the_same_figures_and_names_its_overrides(user):
    changes = ("--set", "again_on=[12]", "--set", "squares.back.move=-3")
    user.run("tournament", *bots("greedy", "random"), *SHORT, *changes, "--out", "r.db")
    stats, games = SimpleNamespace(**user.json("stats", "r.db", "--json")), user.games()
    assert stats.overrides == {"laps": 1, "squares.back": {"move": -3}, "again_on": [12]}
    won = sum(game["ranks"][game["bots"].index("greedy")] == 1 for game in games) / len(games)
    assert [each["win_share"] for each in stats.skill if each["bot"] == "greedy"] == [won]
    assert all(figure["error"] for figure in (stats.lead_changes, stats.comebacks, stats.margin))
    assert "rolling-raceway, with laps=1" in user.run("stats", "r.db").stdout


def test_an_external_bot_gives_the_figures_of_its_like_and_sees_no_deal_twice(user):
    flags = ("--deals", 10, "--seed", 1, "--vary", "dice=5,6", "--format=json", "--workers", 2)
    spy = unruly("--log", user.folder / "log", name="perfect")  # it plays as `greedy` does
    external, builtin = (user.json("sweep", *flags, "--bot", bot) for bot in (spy, "greedy"))
    for ours, theirs in zip(external["variants"], builtin["variants"], strict=True):
        assert ours["figures"].pop("against_greedy")["value"] == 0.5
        assert ours["figures"] == theirs["figures"]
    starts = starts_in(user.folder / "log")
    assert len(starts) == 2 * 2 * (10 + 2 + 2)
    deals = {bot_seed(deal_seed("1", "sweep", n), seat): n for n in range(1, 11) for seat in (0, 1)}
    assert len({(process, deals[seed]) for process, seed in starts}) == len(starts)
    assert user.processes("unruly") == []


def test_a_fault_ends_a_sweep_rather_than_distort_it(user):
    complaint = user.refused("sweep", "--bot", unruly("raise", "--turn", 9), status=1)
    assert "unruly forfeits a game of monza on oval" in complaint and "`crash`" in complaint


def test_master_sweeps_where_it_has_weights(user):
    flags = ("--rules", "rolling-raceway", "--bot", "master", "--deals", 2, "--format=json")
    assert user.json("sweep", *flags)["variants"][0]["bot"] == "master"
    advice = user.refused("sweep", *flags, "--vary", "laps=4,3,1")
    assert "raceway train --rules rolling-raceway --set laps=3" in advice
