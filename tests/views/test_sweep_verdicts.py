"""Naming a sweep's fairest and shortest variant."""

import pytest

from raceway_cli.experiments.sweep import Figure, Sweep, VariantReport
from raceway_cli.ratings.estimate import Estimate
from raceway_cli.views.sweep import render
from raceway_cli.views.sweep_verdicts import verdicts


def variant(name, starter=0.0, seat=0.0, rounds=9.0, error=0.01, difference=None):
    values = {"starter": starter, "seat_0": seat, "seat_1": -seat, "unfinished": 0}
    figures = {key: Figure(value, error, error == 0, None) for key, value in values.items()}
    figures["rounds"] = Figure(rounds, error and 20 * error, error == 0, difference)
    return VariantReport({"n": name}, "game", "title", name, 2, "greedy", figures)


def said(*variants, deals=1000):
    return [verdict.text for verdict in verdicts(Sweep("1", deals, 2, list(variants)))]


@pytest.mark.parametrize("format", ["table", "markdown", "html"])
def test_clear_winners_are_named(format):
    variants = [variant("a", 0.01, seat=-0.1, rounds=5), variant("b", starter=-0.04)]
    text = render(Sweep("1", 1000, 2, variants), format, []).replace("</strong>", "")
    assert "Fairest: n=b. Its largest edge is -4.0 " in text
    assert "Shortest: n=a. A game takes 5.0 " in text


def test_overlapping_intervals_name_only_those_still_in_the_running():
    variants = variant("a", 0.03), variant("b", 0.04, rounds=9.3), variant("c", 0.1, rounds=12)
    assert said(*variants) == ["too close to call between n=a and n=b."] * 2


def test_a_difference_on_the_same_dice_can_settle_it():
    longer = variant("b", rounds=9.3, difference=Estimate(0.3, 0.1))
    assert said(variant("a"), longer)[1].startswith("n=a. ")


def test_exact_figures_can_be_level_and_a_few_equal_games_prove_nothing():
    assert said(variant("a", error=0), variant("b", error=0)) == ["n=a and n=b are level."] * 2
    few = said(variant("a", error=None), variant("b", 0.5, rounds=3, error=None), deals=2)
    assert few == ["too close to call between n=a and n=b."] * 2
    assert said(variant("a")) == []


def test_a_close_call_suggests_the_same_sweep_with_more_games(user):
    flags = ("--rules", "rolling-raceway", "--set", "laps=1", "--bot", "greedy", "--deals", 3)
    first = user.run("sweep", *flags, "--vary", "again_on=[],[12]", "--seed", 1)
    again = user.shell(first.stderr.splitlines()[-1].partition(": ")[2])
    assert again.stdout.splitlines()[0] == first.stdout.splitlines()[0].replace("3 g", "12 g")
    assert "Played by the bot greedy. --seed 1 " in again.stdout
