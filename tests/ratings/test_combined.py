import random

import pytest

from raceway_cli.ratings.anchor import Anchor
from raceway_cli.ratings.combined import RatedRace, combine
from raceway_cli.ratings.ledger import Ledger
from raceway_cli.ratings.rate import fit_ratings


def race(elos, deals, rng):
    """A round robin of bots whose true ratings are known."""
    ledger = Ledger()
    for one, other in ((one, other) for one in elos for other in elos if one < other):
        for _ in range(deals):
            wins = rng.random() < 1 / (1 + 10 ** ((elos[other] - elos[one]) / 400))
            ledger.add(None, [one, other], [1, 2] if wins else [2, 1])
    return fit_ratings(ledger, False, None)


def test_the_intervals_cover_the_weighted_mean_of_the_true_ratings():
    rng, covered = random.Random(1), []
    long, short = {"a": 100, "b": 0, "c": -100}, {"a": -60, "b": 0, "c": 60, "visitor": 200}
    for _ in range(150):
        races = [RatedRace(race(long, 90, rng), 1, "x"), RatedRace(race(short, 30, rng), 3, "y")]
        for row in combine(races, "abc", False, None)[0].standings:
            covered.append(abs(row.elo - (long[row.bot] + 3 * short[row.bot]) / 4) <= row.error)
    assert 0.92 < sum(covered) / len(covered) < 0.985


def test_races_on_the_same_dice_do_not_narrow_the_intervals():
    rated = race({"a": 50, "b": 0, "c": -50}, 50, random.Random(2))
    alone = rated.leaderboard.standings[0].error
    for dice, error in ("xx", alone), ("xy", alone / 2**0.5):
        board, _ = combine([RatedRace(rated, 1, each) for each in dice], "abc", False, None)
        assert board.standings[0].error == pytest.approx(error, abs=0.02)


def test_an_anchor_is_fixed_in_every_column():
    rng = random.Random(3)
    races = [RatedRace(race({"a": 90, "b": 0}, 40, rng), 1, dice) for dice in "xy"]
    board, columns = combine(races, "ab", False, Anchor("b", 1000))
    assert {row.bot: (row.elo, row.error) for row in board.standings}["b"] == (1000, 0)
    assert [column["b"].elo for column in columns] == [1000, 1000]
